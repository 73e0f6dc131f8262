CREATE DATABASE shop;
USE shop;
CREATE TABLE sales (item STRING, amount INT);
INSERT INTO sales VALUES ('tea', 3), ('rice', 5), ('tea', 4);
CREATE VIEW totals (name, total COMMENT 'all days') AS SELECT item, sum(amount) FROM sales GROUP BY item;
CREATE VIEW best AS SELECT name FROM totals WHERE total > 5;
USE default;
CREATE TABLE sales (unrelated INT);
SELECT * FROM shop.totals ORDER BY name;
--> rice	5
--> tea	7
USE shop;
INSERT INTO sales VALUES ('rice', 1);
SELECT * FROM best ORDER BY name;
--> rice
--> tea
DESCRIBE totals;
--> name	string	
--> total	bigint	all days
SHOW VIEWS;
--> best
--> totals
SHOW CREATE TABLE best;
--> CREATE VIEW best
--> AS SELECT name FROM totals WHERE total > 5
CREATE VIEW best AS SELECT 1;
--! view best exists already
CREATE OR REPLACE VIEW best AS SELECT max(total) AS most FROM totals;
SELECT most FROM best;
--> 7
CREATE OR REPLACE VIEW sales AS SELECT 1;
--! table sales exists already
CREATE OR REPLACE VIEW totals AS SELECT * FROM best;
--! in terms of itself
CREATE VIEW odd (a, b) AS SELECT 1;
--! names 2 columns
INSERT INTO best VALUES (1);
--! which is a view
DROP TABLE best;
--! DROP VIEW
DROP VIEW sales;
--! DROP TABLE
CREATE TEMPORARY TABLE scratch (a INT);
CREATE VIEW lasting AS SELECT * FROM scratch;
--! temporary table scratch

-- A rename can close a circle, which is found when the view is read.
DROP TABLE sales;
SELECT * FROM totals;
--! unknown table sales
ALTER VIEW best RENAME TO sales;
SELECT * FROM totals;
--! view
DROP VIEW totals;
SHOW TABLES;
--> sales
--> scratch
ALTER VIEW missing AS SELECT 1;
--! unknown table.* missing
