-- Subqueries in expressions, with their NULL and empty cases.
CREATE TABLE sale (id INT, shop STRING, item STRING, price INT);
INSERT INTO sale VALUES (1, 'north', 'pen', 10), (2, 'north', 'ink', 30), (3, 'south', 'pen', 20),
  (4, 'south', 'pen', NULL), (5, NULL, 'pad', 5);
CREATE TABLE shop (shop STRING, size INT);
INSERT INTO shop VALUES ('north', 2), ('south', 1), ('west', 3);

SELECT id FROM sale WHERE price > (SELECT avg(price) FROM sale) ORDER BY id;
--> 2
--> 3
SELECT (SELECT id FROM sale WHERE id > 9), EXISTS (SELECT * FROM sale), EXISTS (SELECT max(id) FROM sale WHERE false);
--> NULL	true	true

-- NOT IN is never true if the subquery has a NULL, and always true if it is empty.
SELECT count(*) FROM shop WHERE shop NOT IN (SELECT shop FROM sale);
--> 0
SELECT count(*) FROM sale WHERE shop NOT IN (SELECT shop FROM shop WHERE size > 9);
--> 5
SELECT shop, shop IN (SELECT shop FROM sale), shop IN (SELECT shop FROM sale WHERE id < 3) FROM shop ORDER BY 1;
--> north	true	true
--> south	true	false
--> west	NULL	false
SELECT ('south', 7) IN (SELECT shop, price FROM sale), ('west', 7) IN (SELECT shop, price FROM sale);
--> NULL	false
SELECT 1 IN (SELECT 'x'), 1 IN (SELECT '01');
--> NULL	true
SELECT id FROM sale WHERE id = 5 OR shop IN (SELECT shop FROM shop WHERE size = 1) ORDER BY id;
--> 3
--> 4
--> 5

-- A count over no matching rows is 0.
SELECT shop, (SELECT count(*) + size FROM sale s WHERE s.shop = h.shop) FROM shop h ORDER BY 1;
--> north	4
--> south	3
--> west	3
SELECT shop FROM shop h WHERE 0 IN (SELECT count(*) FROM sale s WHERE s.shop = h.shop);
--> west
SELECT (SELECT count(*) FROM sale s WHERE s.shop = h.shop GROUP BY s.shop) FROM shop h WHERE size = 3;
--> NULL

SELECT id, (SELECT count(*) FROM sale b WHERE b.price < a.price) FROM sale a ORDER BY id;
--> 1	1
--> 2	3
--> 3	2
--> 4	0
--> 5	0
SELECT shop, (SELECT id FROM sale s WHERE s.shop = h.shop ORDER BY price DESC LIMIT 1) FROM shop h ORDER BY 1;
--> north	2
--> south	3
--> west	NULL
SELECT id FROM sale a WHERE NOT EXISTS (SELECT 1 FROM sale b WHERE b.item = a.item AND b.id > a.id) ORDER BY id;
--> 2
--> 4
--> 5
SELECT shop FROM shop h
WHERE EXISTS (SELECT 1 FROM sale a WHERE a.price = (SELECT max(price) FROM sale b WHERE b.shop = h.shop) AND a.id > 2);
--> south
SELECT size, (SELECT sum(n) FROM explode(sequence(1, size)) t (n)) FROM shop ORDER BY 1;
--> 1	1
--> 2	3
--> 3	6

-- Above a grouping, a subquery sees keys and aggregates.
SELECT shop, (SELECT size FROM shop h WHERE h.shop = s.shop) FROM sale s GROUP BY shop
HAVING EXISTS (SELECT 1 FROM shop WHERE size = max(s.id));
--> north	2
SELECT (SELECT item FROM sale s WHERE s.shop = h.shop) FROM shop h;
--! more than one row
VALUES (1), ((SELECT max(id) FROM sale));
--> 1
--> 5

-- The result of one subquery is an ordinary outer column to the next.
SELECT top FROM (SELECT DISTINCT (SELECT max(size) FROM shop) AS top FROM sale) t
WHERE EXISTS (SELECT 1 FROM sale WHERE id > t.top);
--> 3

-- Values that would differ in a second run are computed once.
SELECT count(*) FROM (SELECT rand() AS r FROM sale) t WHERE (SELECT count(*) FROM sale WHERE id > t.r) <> 5;
--> 0
