-- Join syntax, and the difference between ON and WHERE.
CREATE TABLE sale (id INT, shop STRING, item STRING, price INT);
INSERT INTO sale VALUES (1, 'north', 'pen', 10), (2, 'north', 'ink', 30), (3, 'south', 'pen', 20),
  (4, 'south', 'pen', NULL), (5, NULL, 'pad', 5);
CREATE TABLE shop (shop STRING, size INT);
INSERT INTO shop VALUES ('north', 2), ('south', 1), ('west', 3);

SELECT * FROM sale JOIN shop USING (shop) WHERE id = 3;
--> south	3	pen	20	1
SELECT shop, s.shop, h.shop, id FROM sale s FULL JOIN shop h USING (shop) WHERE id IS NULL OR id = 5 ORDER BY id;
--> west	NULL	west	NULL
--> NULL	NULL	NULL	5
SELECT shop, h.* FROM sale RIGHT JOIN shop h USING (shop) WHERE id IS NULL;
--> west	west	3
SELECT count(*) FROM sale NATURAL JOIN shop;
--> 4
SELECT count(*) FROM sale JOIN shop;
--> 15

SELECT h.shop, s.id FROM shop h LEFT JOIN sale s ON s.shop = h.shop AND s.price > 20 AND h.size < 3 ORDER BY 1;
--> north	2
--> south	NULL
--> west	NULL
SELECT h.shop, s.id FROM shop h LEFT JOIN sale s ON s.shop = h.shop WHERE s.price > 20;
--> north	2
SELECT h.shop, s.one FROM shop h LEFT JOIN (SELECT shop, 1 AS one FROM sale) s ON s.shop = h.shop WHERE s.one IS NULL;
--> west	NULL
SELECT id FROM sale s LEFT ANTI JOIN shop h ON s.shop = h.shop AND h.size > 1 ORDER BY id;
--> 3
--> 4
--> 5
SELECT a.id, b.id FROM sale a, shop h, sale b WHERE a.id = h.size AND b.price = h.size * 10 ORDER BY 1;
--> 1	1
--> 2	3
--> 3	2

-- Keys of different types meet as they do in a comparison.
SELECT id FROM sale JOIN (VALUES ('02'), ('3.0'), ('x')) v (text) ON id = text ORDER BY id;
--> 2
--> 3
SELECT h.shop, s.id FROM shop h LEFT JOIN sale s ON s.shop = h.shop AND s.price = (SELECT max(price) FROM sale)
WHERE h.size < 3 ORDER BY 1;
--> north	2
--> south	NULL
