CREATE EXTERNAL TABLE log (id INT, name STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION 'log';
SELECT * FROM log;
--! table log: .*/log
--file log/theirs.csv
--| 1,a
--file log/_SUCCESS
INSERT INTO log VALUES (2, 'b');
INSERT INTO log VALUES (3, NULL);
SHOW FILES log;
--> ${dir}/log/000000_0
--> ${dir}/log/000001_0
--> ${dir}/log/theirs.csv
SELECT * FROM log;
--> 2	b
--> 3	NULL
--> 1	a
INSERT OVERWRITE TABLE log VALUES (9, 'z');
--! refusing to overwrite .*theirs.csv
INSERT OVERWRITE LOCAL DIRECTORY 'log' SELECT 1;
--! refusing to overwrite
INSERT OVERWRITE DIRECTORY '.' SELECT 1;
--! refusing to overwrite
TRUNCATE TABLE log;
--! EXTERNAL
COPY INTO log FROM 'log';
--! read in place

-- Dropping an EXTERNAL table removes nothing, and dropping another removes only what skep wrote.
DROP TABLE log;
CREATE TABLE log (id INT, name STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION 'log';
--append log/000001_0
--| 4,added by hand
TRUNCATE TABLE log;
--! refusing to overwrite
DROP TABLE log;
CREATE TABLE log (id INT, name STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION 'log';
SELECT id FROM log;
--> 3
--> 4
--> 1
--remove log/theirs.csv
--remove log/000001_0
INSERT INTO log VALUES (5, 'e'), (6, 'f'), (7, 'g'), (8, 'h');
INSERT OVERWRITE TABLE log SELECT id, upper(name) FROM log WHERE id > 5 UNION ALL SELECT 1, 'one';
SELECT * FROM log;
--> 6	F
--> 7	G
--> 8	H
--> 1	one
TRUNCATE TABLE log;
SHOW FILES log;

--file one.csv
--| 1;x
CREATE EXTERNAL TABLE one (id INT, name STRING) LOCATION 'one.csv';
ALTER TABLE one SET SERDEPROPERTIES ('field.delim' = ';');
SELECT * FROM one;
--> 1	x
INSERT INTO one VALUES (2, 'y');
--! not a folder
SHOW CREATE TABLE one;
--> CREATE EXTERNAL TABLE one (
-->   id int,
-->   name string)
--> ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe'
--> WITH SERDEPROPERTIES (
-->   'field.delim'=';')
--> LOCATION 'file://${dir}/one.csv'

-- Lines that the table skips are written too.
CREATE TABLE framed (id INT, name STRING) LOCATION 'framed'
TBLPROPERTIES ('skip.header.line.count' = '1', 'skip.footer.line.count' = '1');
INSERT INTO framed VALUES (1, 'a'), (2, 'b');
SELECT * FROM framed;
--> 1	a
--> 2	b

CREATE TABLE export ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION 'export' AS SELECT * FROM framed;
SELECT sum(_c0), max(_c1) FROM 'export';
--> 3	b

--file lake/part-0.orc
--| ORC
CREATE EXTERNAL TABLE lake (id INT) STORED AS ORC LOCATION 'lake';
--! cannot read ORC files in place
CREATE TABLE fresh (id INT) STORED AS PARQUET LOCATION 'fresh';
--~ stored as HDF5
INSERT INTO fresh VALUES (1);
SELECT * FROM fresh;
--> 1
INSERT OVERWRITE DIRECTORY 'out' STORED AS ORC SELECT 1;
--! only text
CREATE TABLE remote (id INT) LOCATION 'hdfs://namenode:8020/data';
--! --fs-root
SELECT * FROM 's3://bucket/key.csv';
--! cannot reach s3
