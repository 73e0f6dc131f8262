CREATE TABLE t (id INT COMMENT 'key', tags ARRAY<STRING>, price DECIMAL(8, 2)) COMMENT "it's ours"
PARTITIONED BY (day STRING) CLUSTERED BY (id) SORTED BY (id) INTO 4 BUCKETS
ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' STORED AS ORC TBLPROPERTIES ('orc.compress' = 'SNAPPY');
DESCRIBE t;
--> id	int	key
--> tags	array<string>	
--> price	decimal(8,2)	
--> day	string	
--> 		
--> # Partition Information		
--> # col_name	data_type	comment
--> day	string	
DESCRIBE t price;
--> price	decimal(8,2)	
SHOW COLUMNS IN t;
--> id
--> tags
--> price
--> day
SHOW TBLPROPERTIES t;
--> comment	it's ours
--> orc.compress	SNAPPY
SHOW TBLPROPERTIES t ('orc.compress');
--> SNAPPY
CREATE TABLE t (id INT);
--! table t exists already
CREATE TABLE IF NOT EXISTS t (id INT);
CREATE TABLE u (a INT, A STRING);
--! two columns called a
CREATE TABLE u (a INT) PARTITIONED BY (a INT);
--! PARTITIONED BY alone
CREATE TABLE u (a INT) CLUSTERED BY (b) INTO 2 BUCKETS;
--! has no column b

CREATE TABLE same LIKE t;
INSERT INTO same PARTITION (day = 'mon') SELECT 1, array('x'), 2.5;
SELECT * FROM same;
--> 1	["x"]	2.50	mon
SELECT count(*) FROM t;
--> 0

CREATE TABLE copy AS SELECT id + 1 AS next, NULL AS nothing, day, id * 2 FROM same;
DESCRIBE copy;
--> next	int	
--> nothing	string	
--> day	string	
--> _c3	int	
SELECT * FROM copy;
--> 2	NULL	mon	2
CREATE TABLE IF NOT EXISTS copy AS SELECT 5;
CREATE TABLE twice AS SELECT id, id FROM same;
--! two columns called id
CREATE TABLE keyed PARTITIONED BY (day) AS SELECT day, id FROM same;
SELECT * FROM keyed;
--> 1	mon
SHOW PARTITIONS keyed;
--> day=mon

-- A query that fails leaves no table.
CREATE TABLE broken AS SELECT id + 9223372036854775807 AS n FROM same;
--! overflow
SHOW TABLES;
--> copy
--> keyed
--> same
--> t
DROP TABLE same;
DROP TABLE same;
--~ no same to drop
DROP TABLE IF EXISTS same;
CREATE TABLE same (other STRING);
SELECT count(*) FROM same;
--> 0

-- A temporary table hides a lasting one until it is dropped.
CREATE TEMPORARY TABLE copy AS SELECT 'temporary' AS kind;
INSERT INTO copy VALUES ('too');
SELECT * FROM copy;
--> temporary
--> too
DROP TABLE copy;
SELECT next FROM copy;
--> 2

CREATE TABLE pairs (key INT, value STRING);
DESCRIBE pairs key;
--> key	int	
DESCRIBE default.pairs value;
--> value	string	
