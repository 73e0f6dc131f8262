-- Joins whose keys are hot, NULL or repeated, by each method.
CREATE TABLE numbers AS SELECT explode(sequence(1, 120)) AS n;
-- Key 0 has 60 rows, NULL has 20, and the other odd numbers one each.
CREATE TABLE clicks AS SELECT n, CASE WHEN n % 2 = 0 THEN 0 WHEN n % 3 = 0 THEN NULL ELSE n END AS k FROM numbers;
-- Keys 0 to 9 twice each, and two NULLs.
CREATE TABLE users AS SELECT n, CASE WHEN n <= 20 THEN n % 10 END AS k FROM numbers WHERE n <= 22;

SET skep.join=partitioned;
SELECT count(*), sum(c.k) FROM clicks c JOIN users u ON c.k = u.k;
--> 126	26
SELECT count(*), count(u.n) FROM clicks c LEFT JOIN users u ON c.k = u.k;
--> 183	126
SELECT count(*), count(c.n) FROM clicks c RIGHT JOIN users u ON c.k = u.k;
--> 140	126
SELECT count(*), count(c.n), count(u.n) FROM clicks c FULL JOIN users u ON c.k = u.k;
--> 197	183	140
SELECT count(*) FROM clicks c JOIN users u ON c.k <=> u.k;
--> 166
SELECT count(*) FROM clicks c LEFT SEMI JOIN users u ON c.k = u.k;
--> 63
SELECT count(*) FROM users u WHERE NOT EXISTS (SELECT 1 FROM clicks c WHERE c.k = u.k);
--> 14
-- Hot on both sides.
SELECT count(*) FROM clicks a JOIN clicks b ON a.k = b.k;
--> 3640
SELECT count(*), count(a.n), count(b.n) FROM clicks a FULL JOIN clicks b ON a.k = b.k AND a.n < b.n;
--> 1892	1831	1831

SET skep.join=broadcast;
SELECT count(*), count(c.n), count(u.n) FROM clicks c FULL JOIN users u ON c.k = u.k;
--> 197	183	140
SELECT count(*), count(a.n), count(b.n) FROM clicks a FULL JOIN clicks b ON a.k = b.k AND a.n < b.n;
--> 1892	1831	1831
