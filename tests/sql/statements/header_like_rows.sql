-- A row that skep inserted is a row, even if it is first in its file and looks like a header.
CREATE EXTERNAL TABLE t (id STRING, name STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION 'rows';
INSERT INTO t VALUES ('id', 'name'), ('1', '2');
INSERT INTO t VALUES ('first', 'second'), ('3', '4');
SELECT * FROM t;
--> id	name
--> 1	2
--> first	second
--> 3	4
