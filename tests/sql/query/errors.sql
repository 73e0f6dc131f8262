-- Each mistake gets its cause and a way out.
CREATE TABLE sale (id INT, shop STRING, item STRING, price INT);
INSERT INTO sale VALUES (1, 'north', 'pen', 10), (2, 'north', 'ink', 30), (3, 'south', 'pen', 20),
  (4, 'south', 'pen', NULL), (5, NULL, 'pad', 5);
CREATE TABLE shop (shop STRING, size INT);
INSERT INTO shop VALUES ('north', 2), ('south', 1), ('west', 3);

SELECT pirce FROM sale;
--! Did you mean price\?
SELECT nothing FROM sale;
--! The columns are id, shop, item, price\.
SELECT s.pirce FROM sale s;
--! unknown column s\.pirce
SELECT shop.sise FROM shop;
--! unknown column shop\.sise
SELECT sale.id FROM sale s;
--! unknown table or alias sale
SELECT price FROM (SELECT id FROM sale) t;
--! the subquery t does not output that column
SELECT shop FROM sale JOIN shop ON sale.shop = shop.shop;
--! Write sale\.shop or shop\.shop\.
SELECT h.size FROM sale s LEFT SEMI JOIN shop h ON s.shop = h.shop;
--! right of a semi or anti join
SELECT * FROM sale JOIN shop USING (item);
--! on the right of the join: unknown column item
SELECT price * 2 AS twice FROM sale WHERE twice > 1;
--! WHERE cannot use the alias twice
SELECT count(*) AS total FROM sale ORDER BY totl;
--! Did you mean total\?
SELECT id AS x, price AS x FROM sale ORDER BY x;
--! x is ambiguous
WITH recent AS (SELECT 1) SELECT * FROM recnt;
--! Did you mean recent\?
WITH a AS (SELECT 1), a AS (SELECT 2) SELECT * FROM a;
--! WITH defines a twice
SELECT *;
--! no FROM clause
SELECT id.x FROM sale;
--! type int has no field x

SELECT item, count(*) FROM sale GROUP BY shop;
--! column item is neither in GROUP BY nor inside an aggregate
SELECT shop FROM sale WHERE count(*) > 1;
--! Test it in HAVING
SELECT max(count(*)) FROM sale;
--! count cannot be used in the argument of an aggregate
SELECT shop FROM sale GROUP BY 2;
--! GROUP BY 2 is out of range
SELECT DISTINCT shop FROM sale ORDER BY price;
--! can only use what is selected
SELECT id FROM sale WHERE price;
--! WHERE needs a condition, not a value of type int
SELECT shop FROM sale GROUP BY shop GROUPING SETS (item);
--! not in the GROUP BY list
SELECT grouping(item) FROM sale GROUP BY shop WITH ROLLUP;
--! not in GROUP BY

SELECT id FROM sale WHERE row_number() OVER () = 1;
--! window function cannot be used in WHERE
SELECT rank() FROM sale;
--! needs OVER
SELECT abs(id) OVER () FROM sale;
--! takes no OVER
SELECT rank() OVER w FROM sale;
--! unknown window w
SELECT rank() OVER a FROM sale WINDOW a AS (b), b AS (a);
--! based on itself
SELECT shop, rank() OVER (ORDER BY shop) AS r FROM sale GROUP BY shop HAVING r = 1;
--! HAVING cannot use r
SELECT count(*) OVER (ORDER BY item RANGE 1 PRECEDING) FROM sale;
--! needs one ORDER BY key that is a number

SELECT 1 + explode(array(1));
--! Write LATERAL VIEW explode
SELECT * FROM sale LATERAL VIEW split(item, 'e') t AS c;
--! needs a function that gives rows
SELECT * FROM sale LATERAL VIEW explode(map(1, 2)) t AS c;
--! explode gives 2 columns

SELECT (SELECT id, item FROM sale);
--! must give 1 column, not 2
SELECT (SELECT id FROM sale);
--! more than one row
SELECT 1 UNION SELECT 1, 2;
--! has 2 columns, but the first has 1
SELECT array(1) UNION ALL SELECT 1;
--! column 1 of UNION is int here, but array<int> before
INSERT INTO shop SELECT 'east';
--! It needs, in this order: shop, size\.

CREATE VIEW sizes AS SELECT size FROM shop;
DROP TABLE shop;
SELECT * FROM sizes;
--! in view sizes:
