--file a.csv
--| Code;Price
--| 7;1,5
--| 12;2,25
DESCRIBE 'a.csv';
--> code	bigint	
--> price	double	
SELECT max(code) FROM read_csv('a.csv', types = 'code string');
--> 7
SELECT * FROM read_csv('a.csv', separator = '|', header = false, skip = 2, columns = 'line string');
--> 12;2,25
SELECT * FROM read_csv('a.csv', columns = 'line');
--! in columns.*as in CREATE TABLE
SELECT * FROM read_csv('a.csv', true);
--! needs a name and a value
SELECT * FROM read_csv();
--! first argument
SELECT * FROM read_cvs('a.csv');
--! Did you mean read_csv
SELECT * FROM 'b.csv';
--! b.csv
CREATE VIEW prices AS SELECT price FROM 'file://${dir}/a.csv';
SELECT sum(price) FROM prices;
--> 3.75
