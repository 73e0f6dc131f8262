--file log/year=2017/month=01/a.csv
--| 1
--file log/year=2017/month=2/a.csv
--| 2
--file log/year=2018/month=1/a.csv
--| not a number
--file log/year=later/month=1/a.csv
--| 4
CREATE EXTERNAL TABLE log (id INT) PARTITIONED BY (year INT, month INT) LOCATION 'log';
SELECT count(*) FROM log;
--~ MSCK REPAIR
--> 0
MSCK REPAIR TABLE log;
--~ passed over .*year=later
--~ added 3 partitions
SHOW PARTITIONS log;
--> year=2017/month=1
--> year=2017/month=2
--> year=2018/month=1

-- A partition that the filter rules out is not read, and may even be missing.
ALTER TABLE log ADD PARTITION (year = 2016, month = 1) LOCATION '${dir}/old';
SELECT * FROM log WHERE year = 2017;
--> 1	2017	1
--> 2	2017	2
SELECT sum(id) FROM log WHERE year = 2016;
--! /old
SELECT sum(id) FROM log WHERE year = 2018;
--! not a number
MSCK TABLE log;
--> year=2016/month=1	missing from the file system
MSCK REPAIR TABLE log SYNC PARTITIONS;
--~ added 0 partitions and dropped 1
ALTER TABLE log DROP PARTITION (year = 2018);
ALTER TABLE log ADD PARTITION (year = 2019, month = 1);
INSERT INTO log PARTITION (year = 2017, month) VALUES (10, 1), (11, 3), (12, 1), (13, NULL), (14, 3);
SELECT * FROM log;
--> 13	2017	NULL
--> 10	2017	1
--> 12	2017	1
--> 1	2017	1
--> 2	2017	2
--> 11	2017	3
--> 14	2017	3
INSERT OVERWRITE TABLE log PARTITION (year, month) VALUES (15, 2017, 3), (16, 2017, 2), (17, 2020, 1);
--! refusing to overwrite .*month=2
INSERT OVERWRITE TABLE log PARTITION (year, month) VALUES (15, 2017, 3);
SELECT id FROM log WHERE month = 3 OR year = 2020;
--> 15
ALTER TABLE log PARTITION (year = 2017, month = 3) RENAME TO PARTITION (year = 2021, month = 3);
MSCK REPAIR TABLE log;
SELECT * FROM log WHERE month = 3;
--> 15	2021	3

-- A table may be declared first and be told of its files later.
CREATE EXTERNAL TABLE late (id INT) PARTITIONED BY (source STRING);
ALTER TABLE late ADD PARTITION (source = 'a') LOCATION 'log/year=2017/month=2'
                     PARTITION (source = 'b') LOCATION 'log/year=later/*/a.csv';
SELECT * FROM late;
--> 2	a
--> 4	b
ALTER TABLE late PARTITION (source = 'a') SET LOCATION 'log/year=2017/month=3';
SELECT id FROM late WHERE source = 'a';
--> 15
INSERT INTO late VALUES (1, 'c');
--! no LOCATION for new partitions

CREATE TABLE own (id INT) PARTITIONED BY (k STRING) LOCATION 'own';
INSERT INTO own VALUES (1, '../x'), (2, 'y');
ALTER TABLE own DROP PARTITION (k = 'y');
MSCK REPAIR TABLE own;
SELECT * FROM own;
--> 1	../x
