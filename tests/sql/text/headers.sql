-- Headers, titles and footers are decided for each file.
--file sales/a.csv
--| Spring sales,,
--|
--| SHOP, Units ,price
--| north,2,1.5
--file sales/b.csv
--| store,quantity,cost
--| south,3,2.5
--file sales/c.csv
--| east,4,3.5
--file sales/_SUCCESS
--| not,a,row
CREATE EXTERNAL TABLE sales (shop STRING, units INT, price DOUBLE)
ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '${dir}/sales';
SELECT * FROM sales;
--> north	2	1.5
--> south	3	2.5
--> east	4	3.5
--~ skipped the header of 2 files

--file sales/d.csv
--| units,shop,price
--| 5,west,4.5
SELECT count(*) FROM sales;
--! d.csv:1: the header has 'units' as field 1, where .*sales has the column shop

-- One word above one column of numbers may be a bad value.
--file doubt.csv
--| name,total
--| a,1
CREATE EXTERNAL TABLE doubt (k STRING, n INT) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '${dir}/doubt.csv';
SELECT sum(n) FROM doubt;
--! skip.header.line.count

-- A declared count is obeyed, whatever the lines hold.
--file report.csv
--| exported "today
--| 1,1
--| 2,2
--| 3,3
--| total,5
--| "end
CREATE EXTERNAL TABLE report (a INT, b INT) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '${dir}/report.csv'
TBLPROPERTIES ('skip.header.line.count'='2', 'skip.footer.line.count'='2');
SELECT * FROM report;
--> 2	2
--> 3	3

--file named.csv
--| a,b
--| c,d
CREATE EXTERNAL TABLE named (a STRING, b STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '${dir}/named.csv'
TBLPROPERTIES ('skip.header.line.count'='0');
SELECT count(*) FROM named;
--> 2

-- A table may declare only the first columns of a file.
CREATE EXTERNAL TABLE shops (shop STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '${dir}/sales/[abc].csv';
SELECT * FROM shops;
--> north
--> south
--> east

CREATE EXTERNAL TABLE undeclared (shop STRING, units INT) LOCATION '${dir}/sales/c.csv';
SELECT * FROM undeclared;
--! c.csv:1: the lines are separated by ','
