--file people.csv
--| ,Zip,Card,Height,Member,Joined,Seen,Note,note
--| 0,01234,12345678901234567890123,1.5,true,2020-01-31,2020-01-31,,a
--| 1,98765,1,2,FALSE,2020/2/1,2020-02-01 10:00:00,"",b
SELECT _c0 + 1, zip, card, height, member, joined, seen, length(note), note_8 FROM '${dir}/people.csv';
--> 1	01234	12345678901234567890123	1.5	true	2020-01-31	2020-01-31 00:00:00	NULL	a
--> 2	98765	1	2.0	false	2020-02-01	2020-02-01 10:00:00	0	b
SELECT zip FROM read_csv('${dir}/people.csv', types = 'zip int');
--> 1234
--> 98765
SELECT count(*), max(_c1) FROM read_csv('${dir}/people.csv', header = false);
--> 3	Zip
SELECT b FROM read_csv('${dir}/people.csv', columns = 'a int, b double');
--> 1234.0
--> 98765.0
SELECT * FROM read_csv('${dir}/people.csv', seperator = ',');
--! Did you mean separator

--file europe.csv
--| Umsatz 2020
--| Tag;Betrag;Anzahl
--| 01.02.2020;1.234,5;1.000
--| 03.02.2020;-0,25;7
SELECT tag, betrag, anzahl FROM '${dir}/europe.csv';
--> 2020-02-01	1234.5	1000
--> 2020-02-03	-0.25	7

--file points.csv
--| a;1.234
SELECT _c1 FROM '${dir}/points.csv';
--! '1.234' in column _c1 is ambiguous
SELECT _c1 FROM read_csv('${dir}/points.csv', decimal = ',');
--> 1234

--file days.txt
--| 1|01/02/2020
--| 2|03/04/2020
SELECT _c1 FROM '${dir}/days.txt';
--! '01/02/2020' in column _c1 is ambiguous
SELECT max(_c1) FROM read_csv('${dir}/days.txt', date_order = 'mdy');
--> 2020-03-04
--append days.txt
--| 3|25/04/2020
SELECT min(_c1) FROM '${dir}/days.txt';
--> 2020-02-01

-- Text alone: a first line that comes up again is a row.
--file names.csv
--| city,land
--| Oslo,NO
SELECT city FROM '${dir}/names.csv';
--> Oslo
--file pairs.csv
--| Oslo,NO
--| Bergen,NO
SELECT count(_c0) FROM '${dir}/pairs.csv';
--> 2

-- Needless quotes mark text, unless the header has them too.
--file marked.csv
--| a,b
--| "1",2
--| "10",10
--| "9",9
SELECT max(a), max(b) FROM '${dir}/marked.csv';
--> 9	10
--file quoted.csv
--| "a","b"
--| "10","x"
--| "9","y"
SELECT max(a) FROM '${dir}/quoted.csv';
--> 10

--file parts/1.tsv
--| id	n
--| 1	1
--file parts/2.tsv
--| id	n
--| 2	2.5
SELECT sum(n) FROM '${dir}/parts/*.tsv';
--> 3.5
--file parts/3.tsv
--| id	m
--| 3	3
SELECT sum(n) FROM '${dir}/parts';
--! 3.tsv:1: the header has 'm' as field 2
SELECT * FROM '${dir}/parts/*.csv';
--! no file matches

--file stray.txt
--| "shop"|"units"
--| "a|b"|1 200
--| c|2
--| d|3
--| e|4
SELECT min(shop), sum(units) FROM '${dir}/stray.txt';
--> a|b	1209
--append stray.txt
--| f|n/a
SELECT count(units) FROM '${dir}/stray.txt';
--> 5
--~ column units is read as text because of 'n/a'
SELECT count(units) FROM read_csv('${dir}/stray.txt', `null` = 'n/a');
--> 4

--file ids.csv
--| a94a8fe5cc,ann
--| b19ba61c4c,bob
--| c0873d391e,cy
--| d987982fbb,di
SELECT count(_c0) FROM '${dir}/ids.csv';
--> 4

-- Lines of JSON or of a log are one column, and the first is no header.
--file events.json
--| {"user":1,"kind":"view"}
--| {"user":2,"kind":"buy"}
SELECT get_json_object(_c0, '$.kind') FROM 'events.json';
--> view
--> buy
--file system.log
--| Jan 2 17:00:01 node7 job started
--| Jan 2 17:00:09 node7 job ended
SELECT count(*) FROM 'system.log';
--> 2
SELECT * FROM system.log;
--! put it in quotes: FROM 'system.log'
