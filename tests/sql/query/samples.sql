-- TABLESAMPLE.
CREATE TABLE t AS SELECT n, 1 AS same FROM explode(sequence(1, 2000)) s (n);

SELECT n FROM t TABLESAMPLE (2 ROWS);
--> 1
--> 2
SELECT count(*), min(n) FROM t TABLESAMPLE (BUCKET 3 OUT OF 4 ON n) s;
--> 500	2
SELECT count(*), min(n) FROM t TABLESAMPLE (BUCKET 3 OUT OF 4) s;
--> 500	3

-- Equal rows are drawn one by one, and a filter does not change the draw.
SELECT count(same) BETWEEN 140 AND 260 FROM t TABLESAMPLE (10 PERCENT);
--> true
SELECT (SELECT count(*) FROM t TABLESAMPLE (10 PERCENT) WHERE n > 1000)
     = (SELECT count_if(n > 1000) FROM t TABLESAMPLE (10 PERCENT));
--> true
SELECT (SELECT sum(n) FROM t TABLESAMPLE (50 PERCENT) REPEATABLE (1))
     = (SELECT sum(n) FROM t TABLESAMPLE (50 PERCENT) REPEATABLE (2));
--> false
SELECT (SELECT count(*) FROM t TABLESAMPLE (0 PERCENT)), (SELECT count(*) FROM t TABLESAMPLE (100 PERCENT));
--> 0	2000
SELECT count(*) FROM t TABLESAMPLE (1K);
--> 64
