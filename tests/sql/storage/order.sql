-- Rows keep their order through inserts, partitions and merges.
--file numbers.txt
--| 1,5
--| 2,3
--| 3,1
--| 4,6
--| 5,4
--| 6,2
--| 7,0
--| 8,5
--| 9,3
--| 10,1
--| 11,6
--| 12,4
--| 13,2
--| 14,0
--| 15,5
--| 16,3
--| 17,1
--| 18,6
--| 19,4
--| 20,2
CREATE EXTERNAL TABLE numbers (n INT, p INT) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '${dir}/numbers.txt';
CREATE TABLE t (n INT) PARTITIONED BY (p INT);
INSERT INTO t PARTITION (p) SELECT n, p FROM numbers ORDER BY n DESC;
INSERT INTO t PARTITION (p) SELECT n + 100, p FROM numbers UNION ALL SELECT n + 200, p FROM numbers WHERE n < 8;
ALTER TABLE t PARTITION (p = 5) CONCATENATE;
SELECT p, n FROM t WHERE p IN (0, 5);
--> 0	14
--> 0	7
--> 0	107
--> 0	114
--> 0	207
--> 5	15
--> 5	8
--> 5	1
--> 5	101
--> 5	108
--> 5	115
--> 5	201
SELECT count(*), sum(n) FROM t;
--> 47	3848
