-- Every type, in the spellings that files have.
--file scalars.txt
--| TRUE|-128|-9223372036854775808|0.1|1e-4|12.345|abcdef|aGk=|2020-02-29|2020-02-29 23:59:58.25
--| 0| +5 |1,234,567|-2.5|1,000.5|-7|ab |not base64|2020/3/1|2020-03-01T08:05
--| NA|-|null|NULL||\N|\N|\N| |
CREATE EXTERNAL TABLE scalars (b BOOLEAN, t TINYINT, l BIGINT, f FLOAT, d DOUBLE, m DECIMAL(5,2), v VARCHAR(2), y BINARY,
    day DATE, moment TIMESTAMP)
ROW FORMAT DELIMITED FIELDS TERMINATED BY '|' LOCATION '${dir}/scalars.txt';
SELECT * FROM scalars;
--> true	-128	-9223372036854775808	0.1	1.0E-4	12.35	ab	hi	2020-02-29	2020-02-29 23:59:58.25
--> false	5	1234567	-2.5	1000.5	-7.00	ab	not base64	2020-03-01	2020-03-01 08:05:00
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL

--append scalars.txt
--| maybe|128|9223372036854775808|1,5|x|1000|a|a|2021-02-29|31/12/2020
SELECT count(b) FROM scalars;
--! scalars.txt:4: 'maybe' in column b is not of type boolean
SELECT count(t) FROM scalars;
--! '128' in column t is out of range for tinyint
SELECT count(l) FROM scalars;
--! DECIMAL\(38,0\)
SELECT count(f) FROM scalars;
--! skep.decimal
SELECT count(m) FROM scalars;
--! out of range for decimal\(5,2\)
SELECT count(day) FROM scalars;
--! '2021-02-29' in column day
SELECT count(moment) FROM scalars;
--! skep.date.order
SELECT count(v) FROM scalars;
--> 3
SET skep.bad.values=null;
SELECT count(b), count(t), count(d) FROM scalars;
--> 2	2	2
--~ read 3 bad values as NULL
SET skep.bad.values=error;

--file nested.txt
--| 1&\N&3;a:1&b&a:2;7&x;p:q&r
--| ;;8;
--| \N;\N;\N;\N
CREATE EXTERNAL TABLE nested (a ARRAY<INT>, m MAP<STRING,INT>, s STRUCT<n:INT,t:STRING>, aa ARRAY<ARRAY<STRING>>)
ROW FORMAT DELIMITED FIELDS TERMINATED BY '\;' COLLECTION ITEMS TERMINATED BY '&' MAP KEYS TERMINATED BY ':'
LOCATION '${dir}/nested.txt';
SELECT * FROM nested;
--> [1,null,3]	{"a":1,"b":null}	{"n":7,"t":"x"}	[["p","q"],["r"]]
--> []	{}	{"n":8,"t":null}	[]
--> NULL	NULL	NULL	NULL

--append nested.txt
--| 1&two;;;
SELECT a FROM nested;
--! nested.txt:4: 'two' in column a is not of type int

--file marker.csv
--| -1,-1,-1.0
--| -10,\N,2
CREATE EXTERNAL TABLE marker (n INT, s STRING, d DOUBLE)
ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' NULL DEFINED AS '-1' LOCATION '${dir}/marker.csv';
SELECT * FROM marker;
--> NULL	NULL	-1.0
--> -10	\N	2.0
