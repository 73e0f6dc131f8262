-- Any value can name a partition, and reads back as itself.
CREATE TABLE t (n INT) PARTITIONED BY (k STRING);
INSERT INTO t PARTITION (k) VALUES (1, '../../up'), (2, 'a b.c'), (3, '北京'), (4, NULL), (5, ''), (6, '100%'),
                                   (7, '__HIVE_DEFAULT_PARTITION__'), (8, 'x=y\tz'), (9, '北京');
SHOW PARTITIONS t;
--> k=__HIVE_DEFAULT_PARTITION__
--> k=
--> k=..%2F..%2Fup
--> k=100%25
--> k=%5F_HIVE_DEFAULT_PARTITION__
--> k=a b.c
--> k=x%3Dy%09z
--> k=北京
SELECT n, replace(k, '\t', '~') FROM t;
--> 4	NULL
--> 5	
--> 1	../../up
--> 6	100%
--> 7	__HIVE_DEFAULT_PARTITION__
--> 2	a b.c
--> 8	x=y~z
--> 3	北京
--> 9	北京

-- These are too long for a folder's name, and differ only at the end.
INSERT INTO t PARTITION (k) SELECT n + 10, concat(repeat('长', 200), n) FROM t WHERE n < 3;
SELECT n, length(k), substr(k, -1) FROM t WHERE n > 10;
--> 11	201	1
--> 12	201	2

CREATE TABLE typed (n INT) PARTITIONED BY (day DATE, price DECIMAL(30,2), ratio DOUBLE);
INSERT INTO typed PARTITION (day = '2017-11-25', price, ratio) VALUES (1, -100000000000000000000.25, 0.1), (2, 3, NULL);
SELECT * FROM typed;
--> 1	2017-11-25	-100000000000000000000.25	0.1
--> 2	2017-11-25	3.00	NULL

-- A dynamic overwrite replaces the partitions that get rows; a static one empties its partition in any case.
CREATE TABLE o (n INT) PARTITIONED BY (p INT);
INSERT INTO o PARTITION (p) VALUES (1, 1), (2, 2), (3, 10);
INSERT OVERWRITE TABLE o PARTITION (p) SELECT n + 10, p FROM o WHERE p = 2 UNION ALL SELECT n + 20, p FROM o WHERE p = 2;
INSERT OVERWRITE TABLE o PARTITION (p = 1) SELECT n FROM o WHERE n < 0;
SELECT * FROM o;
--> 12	2
--> 22	2
--> 3	10
SHOW PARTITIONS o;
--> p=1
--> p=2
--> p=10
