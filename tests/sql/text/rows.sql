-- Blank, short and wide rows.
--file ragged.csv
--| 1,a,x
--|
--| ,,
--| 2,b
--| 3
--| 4,d,y,,
--| "",,
CREATE EXTERNAL TABLE ragged (n INT, s STRING, t STRING)
ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '${dir}/ragged.csv';
SELECT n, length(s), length(t) FROM ragged;
--> 1	1	1
--> 2	1	NULL
--> 3	NULL	NULL
--> 4	1	1
--> NULL	0	0
--~ too few fields in 2 rows

--append ragged.csv
--| 5,"two
--| lines",z
--| 6,Doe, Jr.,w
SELECT count(*) FROM ragged;
--! ragged.csv:10: the row has 4 fields, the last being 'w'
SET skep.bad.values=null;
SELECT t FROM ragged WHERE n = 6;
-->  Jr.
--~ too many fields in 1 row
SET skep.bad.values=error;

--file words.txt
--| one
--|
--| two, three
CREATE EXTERNAL TABLE words (line STRING) LOCATION '${dir}/words.txt';
SELECT length(line) FROM words;
--> 3
--> 0
--> 10

--file rest.txt
--| 1|a|b|c
--| 2|d
CREATE EXTERNAL TABLE rest (n INT, s STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY '|' LOCATION '${dir}/rest.txt'
TBLPROPERTIES ('serialization.last.column.takes.rest'='true');
SELECT * FROM rest;
--> 1	a|b|c
--> 2	d

-- Quotes are text unless they enclose a whole field.
--file quotes.csv
--| 1,"Big" Jim
--| 2,"a" or "b"
--| 3,7" single
--| 4,"say ""hi"", then go"
--| 5,"\N"
--| 6,\N
CREATE EXTERNAL TABLE quotes (n INT, s STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '${dir}/quotes.csv';
SELECT s FROM quotes;
--> "Big" Jim
--> "a" or "b"
--> 7" single
--> say "hi", then go
--> \N
--> NULL

--append quotes.csv
--| 7,"open
--| 8,"closed"
SELECT count(*) FROM quotes;
--! quotes.csv:7: a quote is not closed on its line

CREATE EXTERNAL TABLE no_quotes (n INT, s STRING, t STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','
LOCATION '${dir}/quotes.csv' TBLPROPERTIES ('quoteChar'='');
SELECT s FROM no_quotes WHERE n > 6;
--> "open
--> "closed"

--file stray.csv
--| "123,x"y
CREATE EXTERNAL TABLE stray (n INT, s STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '${dir}/stray.csv';
SELECT n FROM stray;
--! '"123' in column n

-- Of several faults the earliest is reported, and one past the last row of a LIMIT is none, at any number of ranks.
--file faults.csv
--| 1,10
--| 2,20
--| 3,x
--| y,40
--| 5,50,500
--| 6,z
CREATE EXTERNAL TABLE faults (a INT, b INT) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION 'faults.csv';
SELECT sum(a), sum(b) FROM faults;
--! faults.csv:3: .*'x'
SELECT a + b FROM faults LIMIT 2;
--> 11
--> 22
SELECT a FROM faults WHERE a > 1 LIMIT 1, 1;
--> 3
SELECT count(b) FROM (SELECT b FROM faults LIMIT 3) t;
--! faults.csv:3:
