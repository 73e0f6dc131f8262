-- Keys, aggregates and grouping sets.
CREATE TABLE sale (id INT, shop STRING, item STRING, price INT);
INSERT INTO sale VALUES (1, 'north', 'pen', 10), (2, 'north', 'ink', 30), (3, 'south', 'pen', 20),
  (4, 'south', 'pen', NULL), (5, NULL, 'pad', 5);

SELECT count(*), count(1), count(NULL), count(price), count(DISTINCT shop), count(DISTINCT shop, item) FROM sale;
--> 5	5	0	4	2	3
SELECT count(*), sum(price) FROM sale WHERE id > 9;
--> 0	NULL
SELECT 'all', count(*) FROM sale WHERE id > 9 GROUP BY 1;
SELECT (s.id % 2) * 10, count(*) FROM sale s GROUP BY id % 2 ORDER BY id % 2;
--> 0	2
--> 10	3
SELECT item || '-' || shop FROM sale WHERE id = 2 GROUP BY item || '-', shop;
--> ink-north
SELECT p.x, count(*) FROM (SELECT named_struct('x', id % 2, 'y', id) AS p FROM sale) s GROUP BY p.x ORDER BY 1;
--> 0	2
--> 1	3

SELECT shop, item, sum(price), GROUPING__ID, grouping(shop), grouping(item, shop)
FROM sale WHERE id < 5 GROUP BY shop, item WITH ROLLUP ORDER BY 4, 1, 2;
--> north	ink	30	0	0	0
--> north	pen	10	0	0	0
--> south	pen	20	0	0	0
--> north	NULL	40	1	0	2
--> south	NULL	20	1	0	2
--> NULL	NULL	60	3	1	3
SELECT item, count(DISTINCT shop) FROM sale GROUP BY CUBE (shop, item) HAVING grouping(shop) = 1 ORDER BY 1;
--> NULL	2
--> ink	1
--> pad	0
--> pen	2

-- An aggregate sees the key's own values, and a NULL key stays apart from a total.
SELECT shop, max(shop), count(*) FROM sale GROUP BY ROLLUP (shop) HAVING shop IS NULL ORDER BY 3;
--> NULL	NULL	1
--> NULL	south	5
SELECT x, y FROM (SELECT id AS x, id AS y FROM sale WHERE id = 1) s GROUP BY ROLLUP (x, y) ORDER BY x, y;
--> NULL	NULL
--> 1	NULL
--> 1	1

-- The empty set has its row with no input, once for each time that it is listed.
SELECT shop, count(*), sum(price), collect_list(id) FROM sale WHERE id > 9 GROUP BY GROUPING SETS ((shop), (), ());
--> NULL	0	NULL	[]
--> NULL	0	NULL	[]
SELECT item, count(*) FROM sale WHERE item = 'pen' GROUP BY item GROUPING SETS (item, item);
--> pen	3
--> pen	3

-- A sorted subquery orders what is collected.
SELECT item, collect_list(id) FROM (SELECT * FROM sale DISTRIBUTE BY item SORT BY id DESC) s
WHERE item = 'pen' GROUP BY item;
--> pen	[4,3,1]
