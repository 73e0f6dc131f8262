SHOW DATABASES;
--> default
CREATE DATABASE Shop COMMENT 'orders' WITH DBPROPERTIES ('owner' = 'sales');
CREATE DATABASE shop;
--! database shop exists already
CREATE DATABASE IF NOT EXISTS shop;
CREATE SCHEMA logs;
SHOW DATABASES;
--> default
--> logs
--> shop
SHOW DATABASES LIKE 'S*|def*';
--> default
--> shop
ALTER DATABASE shop SET DBPROPERTIES ('owner' = 'finance');
DESCRIBE DATABASE EXTENDED shop;
--> shop	orders	${dir}/warehouse/shop.db	{owner=finance}
USE shopp;
--! unknown database shopp.*Did you mean shop
USE shop;
SELECT current_database();
--> shop
CREATE TABLE orders (id INT);
CREATE TABLE logs.visits (id INT);
SHOW TABLES;
--> orders
SHOW TABLES IN logs;
--> visits
SELECT * FROM visits;
--! unknown table visits.*Did you mean logs.visits
SELECT * FROM order_s;
--! Did you mean orders
CREATE TABLE nowhere.t (id INT);
--! unknown database nowhere
USE default;
DROP DATABASE shop;
--! still holds 1 table.*CASCADE
DROP DATABASE shop CASCADE;
DROP DATABASE shop;
--! unknown database
DROP DATABASE IF EXISTS shop;
DROP DATABASE default;
--! cannot be dropped
CREATE DATABASE shop;
SHOW TABLES IN shop;
