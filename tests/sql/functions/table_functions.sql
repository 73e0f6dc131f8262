SELECT explode(map('a', 1, 'b', NULL));
--> a	1
--> b	NULL
SELECT pos, val FROM (SELECT posexplode(array('x', NULL))) t;
--> 0	x
--> 1	NULL
SELECT posexplode(map('k', 2.5));
--> 0	k	2.5
SELECT count(*) FROM (SELECT explode(NULL)) t;
--> 0
SELECT explode('a,b');
--! an array or a map
SELECT inline(array(struct(1, 'a'), NULL, struct(3, CAST(NULL AS STRING))));
--> 1	a
--> NULL	NULL
--> 3	NULL
SELECT inline(array(1));
--! an array of structs
SELECT n, col0, col1 FROM (SELECT explode(array(1, 2)) n) t LATERAL VIEW stack(2, 'a', n * 10, 'b') s AS col0, col1;
--> 1	a	10
--> 1	b	NULL
--> 2	a	20
--> 2	b	NULL
SELECT stack(0, 1);
--! from 1 to 10000

-- A stored column of few distinct arrays comes coded.
CREATE TABLE tagged AS SELECT n, CASE n % 4 WHEN 0 THEN array('a', NULL, 'b', 'c', 'a', '') WHEN 1 THEN array('b') WHEN 2 THEN array() END AS tags FROM (SELECT explode(sequence(1, 400)) n) t;
SELECT tag, count(*), sum(pos), min(n) FROM tagged LATERAL VIEW posexplode(tags) t AS pos, tag GROUP BY tag ORDER BY tag;
--> NULL	100	100	4
--> 	100	500	4
--> a	200	400	4
--> b	200	200	1
--> c	100	300	4
