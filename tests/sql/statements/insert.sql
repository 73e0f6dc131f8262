CREATE TABLE t (id INT, name STRING, score DOUBLE);
INSERT INTO t VALUES (1, 'a', 1.5), (2, 'b', NULL);
INSERT INTO TABLE t (name, id) VALUES ('c', 3);
INSERT INTO t SELECT id + 3, upper(name), '7' FROM t ORDER BY id DESC;
SELECT * FROM t;
--> 1	a	1.5
--> 2	b	NULL
--> 3	c	NULL
--> 6	C	7.0
--> 5	B	7.0
--> 4	A	7.0
INSERT INTO t VALUES (1, 'a');
--! gives 2 columns.*needs 3
INSERT INTO t (id, nmae) VALUES (1, 'a');
--! has no column nmae.*Did you mean name
INSERT INTO t (id, id) VALUES (1, 2);
--! listed twice
INSERT INTO t PARTITION (id = 1) VALUES ('a', 1);
--! not partitioned
INSERT OVERWRITE TABLE t SELECT * FROM t WHERE id % 2 = 0;
SELECT id FROM t;
--> 2
--> 6
--> 4

CREATE TABLE p (id INT) PARTITIONED BY (year INT, city STRING);
INSERT INTO p PARTITION (city = 'a/b', year = '2017') VALUES (1);
INSERT INTO p PARTITION (year = 2018, city) SELECT id, if(id = 6, NULL, name) FROM t;
INSERT INTO p VALUES (7, 2019, 'x');
INSERT INTO p PARTITION (year = 2019, city) (city, id) VALUES ('y', 8);
INSERT INTO p PARTITION (year, city) (id) VALUES (9, 2019, 'y');
SHOW PARTITIONS p;
--> year=2017/city=a%2Fb
--> year=2018/city=__HIVE_DEFAULT_PARTITION__
--> year=2018/city=A
--> year=2018/city=b
--> year=2019/city=x
--> year=2019/city=y
SHOW PARTITIONS p PARTITION (city = 'y');
--> year=2019/city=y
SELECT id FROM p WHERE city IS NULL OR year + 1 = 2018 ORDER BY id;
--> 1
--> 6
INSERT INTO p PARTITION (year, city = 'x') VALUES (1, 2017);
--! year before it needs one too
INSERT INTO p PARTITION (year = 'soon', city = 'x') VALUES (1);
--! soon
INSERT INTO p PARTITION (yaer = 1, city = 'x') VALUES (1);
--! Did you mean year

-- An overwrite replaces only the partitions that it names or that get rows.
INSERT OVERWRITE TABLE p PARTITION (year = 2019, city) VALUES (10, 'y');
INSERT OVERWRITE TABLE p PARTITION (year = 2018, city = 'A') SELECT id FROM t WHERE false;
INSERT OVERWRITE TABLE p PARTITION (year = 2018, city = 'b') IF NOT EXISTS SELECT 0;
SELECT * FROM p WHERE year > 2017 ORDER BY id;
--> 2	2018	b
--> 6	2018	NULL
--> 7	2019	x
--> 10	2019	y

-- The inserts of one statement all see the old rows, and land together or not at all.
CREATE TABLE low (id TINYINT);
FROM t
INSERT OVERWRITE TABLE t SELECT id * 100, name, score WHERE id > 2
INSERT INTO low SELECT id WHERE id < 5
INSERT INTO low SELECT count(*)
INSERT OVERWRITE DIRECTORY 'names' SELECT name;
SELECT * FROM low;
--> 2
--> 4
--> 3
FROM t
INSERT OVERWRITE TABLE t SELECT 0, name, score
INSERT OVERWRITE DIRECTORY 'names' SELECT 'lost'
INSERT INTO low SELECT id;
--! tinyint
SELECT id FROM t;
--> 600
--> 400
CREATE EXTERNAL TABLE names (name STRING) LOCATION 'names';
SELECT * FROM names;
--> b
--> C
--> A
