--file in/a.csv
--| 1,a
--| 2,b
--file in/b.csv
--| 3,c
CREATE TABLE t (id INT, name STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',';
LOAD DATA INPATH 'in/a.csv' INTO TABLE t;
LOAD DATA INPATH 'in' INTO TABLE t;
--~ skipped .*a.csv: t holds it already
--~ loaded 1 row from 1 file
LOAD DATA LOCAL INPATH 'in/b.*' INTO TABLE t;
SELECT id FROM t;
--> 1
--> 2
--> 3
--> 3
LOAD DATA INPATH 'in/a.csv' OVERWRITE INTO TABLE t;
LOAD DATA INPATH 'in/b.csv' INTO TABLE t;
SELECT id FROM t;
--> 1
--> 2
--> 3
TRUNCATE TABLE t;
LOAD DATA INPATH 'in/b.csv' INTO TABLE t;
--file in/b.csv
--| 4,d
LOAD DATA INPATH 'in/b.csv' INTO TABLE t;
--file bad.csv
--| 5,e
--| six,f
LOAD DATA INPATH 'bad.csv' OVERWRITE INTO TABLE t;
--! bad.csv:2
LOAD DATA INPATH 'missing' INTO TABLE t;
--! missing
--file empty/_SUCCESS
LOAD DATA INPATH 'empty' OVERWRITE INTO TABLE t;
--! no file to load
SELECT id FROM t;
--> 3
--> 4

-- Without a value, a partition column comes from the last field.
CREATE TABLE p (id INT) PARTITIONED BY (name STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',';
LOAD DATA INPATH 'in/a.csv' INTO TABLE p;
--file ids.txt
--| 9
LOAD DATA LOCAL INPATH 'ids.txt' OVERWRITE INTO TABLE p PARTITION (name = 'b');
SELECT * FROM p;
--> 1	a
--> 9	b

-- A text table gets a copy of the file.
CREATE EXTERNAL TABLE text (id INT, name STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION 'text';
LOAD DATA INPATH 'in' INTO TABLE text;
LOAD DATA INPATH 'in' INTO TABLE text;
--~ holds it already
--file text/theirs.csv
--| 7,g
LOAD DATA LOCAL INPATH 'text/theirs.csv' INTO TABLE text;
--~ inside the LOCATION
SHOW FILES text;
--> ${dir}/text/000000_a.csv
--> ${dir}/text/000001_b.csv
--> ${dir}/text/theirs.csv
LOAD DATA INPATH 'in/b.csv' OVERWRITE INTO TABLE text;
--! refusing to overwrite
--remove text/theirs.csv
LOAD DATA INPATH 'in/b.csv' OVERWRITE INTO TABLE text;
SELECT * FROM text;
--> 4	d
SELECT count(*) FROM 'in';
--> 3
