-- Inputs long enough to cross batches, to widen packed keys, and to climb a window's tree.
CREATE TABLE numbers AS SELECT explode(sequence(1, 2500)) AS n;

SELECT count(*), min(c), max(c) FROM (SELECT n % 1250 AS k, count(*) AS c FROM numbers GROUP BY n % 1250) g;
--> 1250	2	2
SELECT count(DISTINCT n * 3000000000000000), count(DISTINCT n % 7, concat('k', n % 11)), count(DISTINCT n / 2) FROM numbers;
--> 2500	77	2500
SELECT n FROM numbers LIMIT 2047, 3;
--> 2048
--> 2049
--> 2050

-- A full sort, by a repeated key and then by strings with a long common start.
SELECT n FROM (SELECT n, row_number() OVER (ORDER BY n % 2, concat('a long common start ', n) DESC) AS r FROM numbers) s
WHERE r % 1250 IN (0, 1) ORDER BY r;
--> 998
--> 10
--> 999
--> 1

-- Ties at the limit stay for rank(), and not for row_number().
SELECT count(*) FROM (SELECT rank() OVER (PARTITION BY n % 2 ORDER BY n DIV 100) AS r FROM numbers) s WHERE r <= 2;
--> 99
SELECT count(*) FROM (SELECT row_number() OVER (PARTITION BY n % 2 ORDER BY n DIV 100) AS r FROM numbers) s WHERE r <= 2;
--> 4

-- The sum of 201 consecutive numbers is 201 times the middle one. That holds for 100 too, whose frame lacks only 0.
SELECT count(*) FROM (
  SELECT n, sum(n) OVER (ORDER BY n ROWS BETWEEN 100 PRECEDING AND 100 FOLLOWING) AS by_rows,
         sum(n) OVER (ORDER BY n DESC RANGE BETWEEN 100 PRECEDING AND 100 FOLLOWING) AS by_range,
         sum(n) OVER (ORDER BY n) AS running
  FROM numbers) s
WHERE by_rows = 201 * n AND by_range = 201 * n AND running = n * (n + 1) DIV 2;
--> 2301
