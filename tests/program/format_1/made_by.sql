-- The script that release 0.1 ran to make the `warehouse` beside it, with tiny buffers so that it has several blocks to
-- a file and a checkpoint. The warehouse is never made again: every later release must read it as it is.
CREATE DATABASE old COMMENT 'format 1';
USE old;
CREATE TABLE plain (
    b BOOLEAN, t TINYINT, s SMALLINT, i INT COMMENT 'a\ttab', l BIGINT, f FLOAT, d DOUBLE, narrow DECIMAL(5,2),
    wide DECIMAL(38,3), text STRING, v VARCHAR(4), c CHAR(3), raw BINARY, day DATE, moment TIMESTAMP, a ARRAY<STRING>,
    m MAP<INT,ARRAY<DOUBLE>>, r STRUCT<x:DECIMAL(4,1),y:DATE>);
INSERT INTO plain
SELECT true, -128, 32767, -70000, 9223372036854775807, 1.5, -0.25, -999.99,
       CAST('-12345678901234567890123456789.125' AS DECIMAL(38,3)), '北京', 'abcd', 'ab', unhex('00FF'),
       DATE '1969-12-31', TIMESTAMP '2017-11-25 08:05:09.123456', array('x', NULL, ''),
       map(7, array(CAST(0.5 AS DOUBLE))), named_struct('x', CAST(-1.5 AS DECIMAL(4,1)), 'y', DATE '2000-01-01')
UNION ALL
SELECT NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL;
CREATE TABLE deflated TBLPROPERTIES ('orc.compress' = 'ZLIB') AS SELECT * FROM plain;

CREATE TABLE numbers AS SELECT n, concat('s', n) AS s FROM (SELECT explode(sequence(1, 20)) AS n) t;
CREATE TABLE packed AS SELECT n * 9 AS n, if(n % 2 = 0, 'a', 'b') AS s FROM (SELECT explode(sequence(1, 35)) AS n) t;
CREATE TABLE repeats (near INT, far BIGINT);
ALTER TABLE repeats SET TBLPROPERTIES ('orc.compress' = 'ZLIB');
INSERT INTO repeats SELECT n * 300, n % 3 * 1234567891234567 FROM numbers;
CREATE VIEW large AS SELECT n FROM numbers WHERE n > 18;
CREATE EXTERNAL TABLE outside (line STRING) LOCATION '/nowhere';

CREATE TABLE parts (n INT) PARTITIONED BY (k STRING, price DECIMAL(30,1), ratio DOUBLE);
INSERT INTO parts PARTITION (k, price, ratio) VALUES (1, 'a/b', -1.5, 0.5), (2, NULL, NULL, NULL), (3, 'gone', 0, 0);

CREATE TABLE loaded (n INT);
LOAD DATA LOCAL INPATH 'rows.txt' INTO TABLE loaded;
INSERT INTO loaded VALUES (3);
ALTER TABLE loaded CONCATENATE;
ALTER TABLE loaded ADD COLUMNS (later STRING);
ALTER TABLE parts DROP PARTITION (k = 'gone');
ALTER TABLE parts PARTITION (k = 'a/b', price = -1.5, ratio = 0.5) RENAME TO PARTITION (k = 'c/d', price = -1.5, ratio = 0.5);
CREATE DATABASE dropped;
CREATE TABLE dropped.t (n INT);
LOAD DATA LOCAL INPATH 'rows.txt' INTO TABLE dropped.t;
TRUNCATE TABLE dropped.t;
DROP DATABASE dropped CASCADE;
