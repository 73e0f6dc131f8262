-- VALUES, WITH and the set operations.
CREATE TABLE a AS SELECT * FROM (VALUES (1), (1), (1), (2), (NULL), (NULL)) v (x);
CREATE TABLE b AS SELECT * FROM (VALUES (1), (1), (3), (NULL)) v (y);

SELECT col2, col1 FROM (VALUES (1, 'a'), (2.5, NULL)) v;
--> a	1.0
--> NULL	2.5
SELECT x FROM a UNION SELECT y FROM b ORDER BY x DESC LIMIT 3;
--> 3
--> 2
--> 1
SELECT count(*) FROM (SELECT x FROM a UNION SELECT y FROM b UNION ALL SELECT y FROM b) u;
--> 8
SELECT count(*) FROM (SELECT x FROM a UNION ALL SELECT y FROM b UNION SELECT y FROM b) u;
--> 4
SELECT x FROM a INTERSECT SELECT y FROM b ORDER BY 1;
--> NULL
--> 1
SELECT x FROM a INTERSECT ALL SELECT y FROM b ORDER BY 1;
--> NULL
--> 1
--> 1
SELECT x FROM a EXCEPT SELECT y FROM b;
--> 2
SELECT x FROM a EXCEPT ALL SELECT y FROM b ORDER BY 1;
--> NULL
--> 1
--> 2
SELECT array(1), NULL INTERSECT SELECT array(1), NULL;
--> [1]	NULL
(SELECT x FROM a ORDER BY x DESC LIMIT 1) UNION ALL (SELECT y FROM b ORDER BY y DESC LIMIT 1);
--> 2
--> 3

-- A WITH query hides a table from the queries after it, but not from itself or from a view.
CREATE VIEW top AS SELECT max(x) AS x FROM a;
WITH a AS (SELECT x * 10 AS x FROM a), c (m) AS (SELECT max(x) FROM a) SELECT m, top.x FROM c, top;
--> 20	2
WITH d AS (SELECT DISTINCT y FROM b) SELECT p.y, q.y FROM d p JOIN d q ON p.y < q.y;
--> 1	3

-- Every use of a WITH query sees the same draw, in the same order, through its own filter.
WITH r AS (SELECT n, rand() AS draw FROM explode(sequence(1, 50)) t (n)) SELECT count(*) FROM r p JOIN r q USING (draw);
--> 50
WITH r AS (SELECT x, count(*) AS n FROM a GROUP BY x ORDER BY x DESC)
SELECT x FROM r WHERE x = 1 UNION ALL SELECT x FROM r WHERE x >= 1;
--> 1
--> 2
--> 1

-- An INSERT converts each item of VALUES by itself.
CREATE TABLE texts (s STRING);
INSERT INTO texts VALUES (1), (2.50), (true), ('x');
SELECT lower(s) FROM texts WHERE s NOT LIKE '2%';
--> 1
--> true
--> x
