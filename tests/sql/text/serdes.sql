--file escaped.csv
--| a\,b,c\\,\N
--| \\N,\"d,e\&f&g
CREATE EXTERNAL TABLE escaped (x STRING, y STRING, z ARRAY<STRING>)
ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' ESCAPED BY '\\' COLLECTION ITEMS TERMINATED BY '&'
LOCATION '${dir}/escaped.csv';
SELECT * FROM escaped;
--> a,b	c\	NULL
--> \N	"d	["e&f","g"]

--file open.txt
--| 'it\'s|here'|C:\temp|'1'
--| 'it''s'|''|2
CREATE EXTERNAL TABLE opened (x STRING, y STRING, n INT)
ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'
WITH SERDEPROPERTIES ('separatorChar'='|', 'quoteChar'="'") LOCATION '${dir}/open.txt';
SELECT * FROM opened;
--> it's|here	C:\temp	1
--> it's		2

--file lazy.txt
--| 1	x
CREATE EXTERNAL TABLE lazy (n INT, s STRING) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe'
WITH SERDEPROPERTIES ('serialization.format'='9') LOCATION '${dir}/lazy.txt';
SELECT s, n FROM lazy;
--> x	1

--file access.log
--| 192.0.2.1 "GET /a b" 200 512 café
--| 192.0.2.2 "get /" 304 -
CREATE EXTERNAL TABLE access (host STRING, path STRING, status INT, size BIGINT, note STRING)
ROW FORMAT SERDE 'org.apache.hadoop.hive.contrib.serde2.RegexSerDe'
WITH SERDEPROPERTIES ('input.regex'='(\\S+) "GET ([^"]*)" (\\d+) (\\S+)(?: (.*))?', 'input.regex.case.insensitive'='true')
LOCATION '${dir}/access.log';
SELECT * FROM access;
--> 192.0.2.1	/a b	200	512	café
--> 192.0.2.2	/	304	NULL	NULL

--append access.log
--| restarted
SELECT count(*) FROM access;
--! access.log:3: the line 'restarted' does not match input.regex
SET skep.bad.values=null;
SELECT count(*), count(host) FROM access;
--> 3	2
--~ input.regex did not match 1 line
