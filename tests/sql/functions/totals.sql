CREATE TABLE t AS SELECT * FROM (SELECT stack(5,
    'a', 1, 1.5D, 1.25, 'pear',
    'a', 4, NULL, 2.50, 'apple',
    'b', NULL, -2D, NULL, NULL,
    'a', 4, 0.5D, -0.01, 'pineapple, ripe',
    'c', NULL, NULL, NULL, NULL) AS (g, i, d, m, s)) v;
SELECT g, count(*), count(i), count(i, d), count_if(d > 0), sum(i), sum(d), sum(m), avg(i), avg(d), avg(m) FROM t GROUP BY g ORDER BY g;
--> a	3	3	2	2	9	2.0	3.74	3.0	1.0	1.246667
--> b	1	0	0	0	NULL	-2.0	NULL	NULL	-2.0	NULL
--> c	1	0	0	0	NULL	NULL	NULL	NULL	NULL	NULL
SELECT count(*), count_if(i > 0), sum(i), avg(m), min(s), max(d), max_by(s, i) FROM t WHERE g = 'z';
--> 0	0	NULL	NULL	NULL	NULL	NULL
SELECT sum(x), avg(x), sum(NULL), count(NULL) FROM (SELECT explode(array('1', '2.5', 'x')) x) v;
--> 3.5	1.75	NULL	0
SELECT sum(i > 0) FROM t;
--! must be a number

SELECT min(i), max(i), min(d), max(d), min(m), max(m), min(s), max(s), max(array(i, 0)), min(struct(g, -i)), bool_and(i > 1), bool_or(i > 1) FROM t;
--> 1	4	-2.0	1.5	-0.01	2.50	apple	pineapple, ripe	[4,0]	{"col1":"a","col2":-4}	false	true
SELECT max(x), min(x) FROM (SELECT explode(array(1D, CAST('NaN' AS DOUBLE), CAST('-Infinity' AS DOUBLE))) x) v;
--> NaN	-Infinity
SELECT max(x), min(-1 - x) FROM (SELECT explode(array(-9223372036854775807L - 1, NULL)) x) v;
--> -9223372036854775808	9223372036854775807
-- Equal keys go to the least value, and a NULL value can win.
SELECT max_by(s, i), min_by(s, i), min_by(s, d), max_by(d, s), min_by(g, m) FROM t;
--> apple	pear	NULL	0.5	a
SELECT max(s) OVER (ORDER BY x ROWS UNBOUNDED PRECEDING) FROM (SELECT posexplode(array('aa', 'bb', 'ab', 'cc')) AS (x, s)) v ORDER BY x;
--> aa
--> bb
--> bb
--> cc

-- Only the total must fit.
SELECT sum(x), avg(abs(x)) FROM (SELECT IF(n <= 100, 9223372036854775807L, IF(n <= 200, -9223372036854775807L, 9223372036854775807L)) x FROM (SELECT explode(sequence(1, 201)) n) s) v;
--> 9223372036854775807	9.223372036854776E18
SELECT sum(x) FROM (SELECT explode(array(9223372036854775807L, 1L)) x) v;
--! integer overflow
SELECT sum(x * 90000000000000000000000000000000000000BD) FROM (SELECT explode(array(1, 1, 1, -1, -1)) x) v;
--> 90000000000000000000000000000000000000
SELECT sum(x * 90000000000000000000000000000000000000BD) FROM (SELECT explode(array(1, 1)) x) v;
--! decimal overflow

-- The same totals whether groups come in runs, are few, or are many.
CREATE TABLE u AS SELECT n, IF(n % 3 = 0, NULL, n) x FROM (SELECT explode(sequence(1, 3000)) n) s;
SELECT sum(k * c), sum(k * s), CAST(sum(k * r) AS BIGINT), sum(k * e), sum(k * lo), sum(k * hi), CAST(round(sum(k * a)) AS BIGINT), CAST(round(sum(k * v)) AS BIGINT)
FROM (SELECT n DIV 100 + 1 k, count(x) c, sum(x) s, sum(x * 1D) r, sum(x * 1BD) e, min(x) lo, max(n) hi, avg(x) a, var_pop(x) v FROM u GROUP BY n DIV 100 + 1) g;
--> 31010	61498160	61498160	61498160	899145	1038035	922020	387656
SELECT sum(k * c), sum(k * s), CAST(sum(k * r) AS BIGINT), sum(k * e), sum(k * lo), sum(k * hi), CAST(round(sum(k * a)) AS BIGINT), CAST(round(sum(k * v)) AS BIGINT)
FROM (SELECT n % 7 + 1 k, count(x) c, sum(x) s, sum(x * 1D) r, sum(x * 1BD) e, min(x) lo, max(n) hi, avg(x) a, var_pop(x) v FROM u GROUP BY n % 7 + 1) g;
--> 7995	11994001	11994001	11994001	196	83909	42005	20973485
SELECT sum(k * c), sum(k * s), CAST(sum(k * r) AS BIGINT), sum(k * e), sum(k * lo), sum(k * hi), CAST(round(sum(k * a)) AS BIGINT), CAST(round(sum(k * v)) AS BIGINT)
FROM (SELECT n % 500 + 1 k, count(x) c, sum(x) s, sum(x * 1D) r, sum(x * 1BD) e, min(x) lo, max(n) hi, avg(x) a, var_pop(x) v FROM u GROUP BY n % 500 + 1) g;
--> 501000	793083000	793083000	793083000	62541500	354792000	198270750	86140687500
