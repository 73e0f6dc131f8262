-- The forms of OVER, and table functions.
CREATE TABLE sale (id INT, shop STRING, item STRING, price INT);
INSERT INTO sale VALUES (1, 'north', 'pen', 10), (2, 'north', 'ink', 30), (3, 'south', 'pen', 20),
  (4, 'south', 'pen', NULL), (5, NULL, 'pad', 5);

SELECT id, sum(price) OVER w, count(*) OVER (w ROWS 1 PRECEDING), count(DISTINCT item) OVER (PARTITION BY shop)
FROM sale WINDOW w AS (ORDER BY id) ORDER BY id;
--> 1	10	1	2
--> 2	40	2	2
--> 3	60	2	1
--> 4	60	2	1
--> 5	65	2	1
SELECT item, count(*) AS n, sum(count(*)) OVER (), rank() OVER (ORDER BY n DESC) FROM sale GROUP BY item ORDER BY 1;
--> ink	1	5	2
--> pad	1	5	2
--> pen	3	5	1
SELECT id FROM sale ORDER BY row_number() OVER (ORDER BY price DESC) LIMIT 1;
--> 2

-- A filter outside does not change what the window sees.
SELECT id, n FROM (SELECT id, item, row_number() OVER (PARTITION BY item ORDER BY id) AS n FROM sale) s
WHERE item = 'pen' AND id > 1 AND n <= 2;
--> 3	2
SELECT id FROM (SELECT id, row_number() OVER () AS n FROM (SELECT id FROM sale ORDER BY id DESC) s) t WHERE n = 2;
--> 4

-- A RANGE offset is in the key's units.
SELECT count(*) OVER (ORDER BY x RANGE 0.5 PRECEDING) FROM (VALUES (1.00), (1.50), (2.25)) v (x) ORDER BY x;
--> 1
--> 2
--> 1
SELECT count(*) OVER (ORDER BY t RANGE 60 PRECEDING), count(*) OVER (ORDER BY to_date(t) RANGE INTERVAL '1' DAY PRECEDING)
FROM (VALUES (TIMESTAMP '2020-01-01 23:59:30'), (TIMESTAMP '2020-01-02 00:00:30'), (TIMESTAMP '2020-01-04 00:00:00')) v (t)
ORDER BY t;
--> 1	1
--> 2	2
--> 1	1

SELECT id, t.n, letter FROM sale LATERAL VIEW posexplode(array(item, shop)) t AS n, letter WHERE id = 2;
--> 2	0	ink
--> 2	1	north
SELECT id, x FROM sale LATERAL VIEW OUTER explode(if(id = 1, array(7), NULL)) t AS x WHERE id < 3;
--> 1	7
--> 2	NULL
SELECT count(*) FROM sale LATERAL VIEW explode(array(1, 2)) a AS x LATERAL VIEW explode(sequence(1, x)) b AS y;
--> 15
SELECT explode(map('a', 1, 'b', 2)) AS (k, v) ORDER BY v DESC;
--> b	2
--> a	1
SELECT 'n', explode(array(min(id), max(id))) FROM sale;
--> n	1
--> n	5
