--file visits.csv
--| user,page,seconds
--| ann,home,3
--| ann,cart,5
--| bob,home,
--| eve,home,10
--| "",help,4
PROFILE '${dir}/visits.csv';
--> user	string		5	0	1	4	ann		eve	ann (2), bob (1), eve (1)	
--> page	string		5	0	0	3	cart		home	home (3), cart (1), help (1)	
--> seconds	bigint		5	1	0	4	3	4	10	3 (1), 4 (1), 5 (1)	

CREATE TABLE visits AS SELECT `user`, seconds FROM '${dir}/visits.csv';
CREATE TABLE users AS SELECT explode(array('bob', NULL)) AS name;
PROFILE TABLE visits WHERE seconds > 3 REFERENCES `user` = users.name;
--> user	string		3	0	1	3	ann		eve	ann (1), eve (1)	1. user has 2 values that users.name lacks, in 2 rows (66.7%). The most frequent is 'ann', with 1 row.
--> seconds	bigint		3	0	0	3	4	5	10	4 (1), 5 (1), 10 (1)	
PROFILE visits WHERE false;
--> user	string		0	0	0	0					
--> seconds	bigint		0	0	0	0					

CREATE VIEW odd AS SELECT array(seconds > 3) a, CAST('é' AS binary) b, INTERVAL '1-2' YEAR TO MONTH c FROM visits;
PROFILE odd;
--> a	array<boolean>		5	0	0	3				[true] (3), [false] (1), [null] (1)	
--> b	binary		5	0	0	1	C3A9		C3A9	C3A9 (5)	
--> c	interval_year_month		5	0	0	1	1-2		1-2	1-2 (5)	

PROFILE visits REFERENCES usr = users.name;
--! unknown column usr
PROFILE visits REFERENCES `user` = users.id;
--! unknown column.*id
PROFILE nothing;
--! nothing
