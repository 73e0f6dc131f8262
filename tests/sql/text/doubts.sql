-- Lines that are valid rows, but were probably not meant as rows, are read as they stand and get a warning.
--file title.csv
--| Visits in May,,
--| ann,1,2
--| bob,3,4
--| cyd,5,6
SELECT count(*) FROM 'title.csv';
--> 4
--~ title.csv: the first line, 'Visits in May,,', is read as a row but looks like a title; read_csv's option skip

--file units.csv
--| name,visits,orders
--| ,-,-
--| ann,1,2
SELECT count(*) FROM 'units.csv';
--> 2
--~ ',-,-', is read as a row but looks like a line of units

--file total.csv
--| ann,1,2
--| bob,3,4
--| Total,4,6
CREATE EXTERNAL TABLE visits (name STRING, visits INT, orders INT)
ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION 'total.csv';
SELECT sum(visits) FROM visits;
--> 8
--~ the last line, 'Total,4,6', .* looks like a total; the property 'skip.footer.line.count'
SELECT sum(_c1) FROM read_csv('total.csv', skip_footer = 1);
--> 4

--file spaces.csv
--| 1, view
--| 2, buy
--| 3, view
SELECT count(*) FROM 'spaces.csv' WHERE _c1 = 'view';
--> 0
--~ a space follows the separator, and is part of the text in column _c1

--file marks.tsv
--| ann	307	4,88
--| bob	1.861	3,5
SELECT max(_c1), max(_c2) FROM 'marks.tsv';
--> 307.0	4,88
--~ '1.861' in column _c1 is read as a decimal fraction
--~ '4,88' in column _c2 is read as text
SELECT max(_c1), max(_c2) FROM read_csv('marks.tsv', decimal = ',');
--> 1861	4.88
