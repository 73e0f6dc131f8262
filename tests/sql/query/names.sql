-- Output names, and how the names in each clause are found.
CREATE TABLE sale (id INT, shop STRING, item STRING, price INT);
INSERT INTO sale VALUES (1, 'north', 'pen', 10), (2, 'north', 'ink', 30), (3, 'south', 'pen', 20),
  (4, 'south', 'pen', NULL), (5, NULL, 'pad', 5);

DESCRIBE SELECT ID, sale.shop, price + 1, price AS Cost, 'x' FROM sale;
--> id	int	
--> shop	string	
--> _c2	int	
--> cost	int	
--> _c4	string	
DESCRIBE SELECT s.p.y, s.p.*, 1 FROM (SELECT named_struct('x', 1, 'y', 'b') AS p) s;
--> y	string	
--> x	int	
--> y	string	
--> _c3	int	

SELECT `_c1` FROM (SELECT id, price * 2 FROM sale) s WHERE id = 2;
--> 60
SELECT default.sale.id FROM default.sale WHERE default.sale.price = 5;
--> 5
SELECT b, a FROM (SELECT id, item FROM sale) s (a, b) WHERE a = 2;
--> ink	2

-- ORDER BY prefers an alias, and may use what is not selected.
SELECT -id AS id FROM sale ORDER BY id LIMIT 2;
--> -5
--> -4
SELECT -id AS id FROM sale ORDER BY sale.id LIMIT 1;
--> -1
SELECT id FROM sale ORDER BY price DESC LIMIT 1, 2;
--> 3
--> 1
SELECT id, price FROM sale ORDER BY 2, 1 LIMIT 1;
--> 4	NULL

-- GROUP BY prefers a column.
SELECT substr(item, 1, 1) AS item, count(*) FROM sale GROUP BY item ORDER BY 1, 2;
--> i	1
--> p	1
--> p	3
SELECT substr(item, 1, 1) AS letter, count(*) FROM sale GROUP BY letter ORDER BY letter;
--> i	1
--> p	4
SELECT id % 2, sum(price) FROM sale GROUP BY 1 ORDER BY 1;
--> 0	30
--> 1	35

-- HAVING takes an alias unless a key has the name. An aggregate's argument is the column.
SELECT shop, sum(price) AS price FROM sale GROUP BY shop HAVING price > 10 ORDER BY sum(price);
--> south	20
--> north	40
SELECT count(*) FROM (SELECT rand() AS r FROM explode(sequence(1, 200)) HAVING r < 0.5) s WHERE r >= 0.5;
--> 0

SELECT DISTINCT upper(item) FROM sale ORDER BY upper(sale.item) DESC;
--> PEN
--> PAD
--> INK

-- SORT BY orders all the rows, and DISTRIBUTE BY changes nothing.
SELECT id FROM sale DISTRIBUTE BY shop SORT BY id DESC LIMIT 2;
--> 5
--> 4
SELECT item FROM sale WHERE id < 3 CLUSTER BY item;
--> ink
--> pen

SELECT 1 WHERE 1 = 2;
SELECT count(*);
--> 1
SELECT id FROM sale LIMIT 0;
SELECT CASE item WHEN 'pen' THEN 1 WHEN 'ink' THEN 2 END, price BETWEEN 10 AND 20 FROM sale WHERE id IN (1, 2, 5);
--> 1	true
--> 2	false
--> NULL	false

-- A regular expression stands for the columns that it matches.
SELECT `(day|hour)?+.+`, t.`h.*` FROM (SELECT 1 id, 2 day, 3 hour, 4 clicks) t;
--> 1	4	3
SELECT `a+b` FROM (SELECT 1 `a+b`, 2 aab) t;
--> 1
SELECT `z.*` FROM (SELECT 1 id) t;
--! unknown column z

--file days/mon.csv
--| 1,a
--| 2,b
--file days/tue.csv
--| 3,a
SELECT substring_index(INPUT__FILE__NAME, '/', -1), count(*) FROM 'days' GROUP BY 1 ORDER BY 1;
--> mon.csv	2
--> tue.csv	1
CREATE EXTERNAL TABLE days (id INT, kind STRING) PARTITIONED BY (week INT) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',';
ALTER TABLE days ADD PARTITION (week = 7) LOCATION 'days';
SELECT * FROM days a NATURAL JOIN days b WHERE a.input__file__name LIKE '%tue.csv' AND week = 7;
--> 3	a	7
SELECT input__file__name FROM (SELECT * FROM days) t;
--! unknown column input__file__name
