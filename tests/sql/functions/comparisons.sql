SELECT 1 < 2, 2 <= 2, 1 > 2, 2 >= 3, 1 <> 1, 1 = 1.0, 1.5 > 1, 'a' < 'b', 'Z' < 'a', 'ab' > 'a', false < true;
--> true	true	false	false	false	true	true	true	true	true	true
SELECT NULL = 1, NULL <> NULL, NULL <=> NULL, 1 <=> NULL, 1 <=> 1, isnull(NULL), isnotnull('');
--> NULL	NULL	true	false	true	true	true
SELECT double('NaN') = double('NaN'), double('NaN') > double('Infinity'), 0D = -0D, CAST(4.34 AS FLOAT) = 4.34;
--> true	true	true	true
SELECT CAST(1 AS DECIMAL(38,0)) > 0.99999999999999999999999999999999999999BD,
       10000000000000000000000000000000000000BD > 0.5, array(1, 2) < array(1, 3), struct(1, 'a') = struct(1L, 'a');
--> true	true	true	true
SELECT DATE '2017-01-02' > '2017-1-1', DATE '2017-01-02' = TIMESTAMP '2017-01-02 00:00:00', DATE '2017-01-02' = 'x',
       CAST('a' AS CHAR(3)) = 'a', true = 'true';
--> true	true	NULL	true	true
SELECT DATE '2017-01-02' > 20170101;
--! cannot compare date with int

-- A string meets an integer exactly, also where doubles could not tell them apart.
CREATE TABLE words (s STRING, n BIGINT);
INSERT INTO words VALUES ('9007199254740993', 9007199254740992), ('011', 11), (' 2.0 ', 2), ('-2.5', -2), ('1e3', 1000),
                         ('1e300', 5), ('-9223372036854775809', -9223372036854775807), ('x', 0);
SELECT s < n, s = n, s > n, s IN (11, 1000), n = '9007199254740993' FROM words;
--> false	false	true	false	false
--> false	true	false	true	false
--> false	true	false	false	false
--> true	false	false	false	false
--> false	true	false	true	false
--> false	false	true	false	false
--> true	false	false	false	false
--> NULL	NULL	NULL	NULL	false
SELECT a.s FROM words a JOIN words b ON a.s = b.n ORDER BY b.n;
-->  2.0 
--> 011
--> 1e3

SELECT n IN (0, 2, 11), n IN (2, 1000, -2), n IN (5, 9007199254740992), n NOT IN (2, NULL), n IN ('11', 2.0),
       n IN (length(s) - 3, 11), s IN ('x', '011') FROM words WHERE n >= 0;
--> false	false	true	NULL	false	false	false
--> true	false	false	NULL	true	true	true
--> true	true	false	false	true	true	false
--> false	true	false	NULL	false	false	false
--> false	false	true	NULL	false	false	false
--> true	false	false	NULL	false	false	true
SELECT n = 2 OR n = 5 OR n = NULL, s = 'x' OR s = '011' FROM words WHERE n BETWEEN 0 AND 5;
--> true	false
--> true	false
--> NULL	true
SELECT 1.5D IN (1, 1.5), 1.50 IN (1.5, 2), NULL IN (1), (1, 'a') IN ((1, 'b'), (1, 'a')), DATE '2017-01-02' IN ('2017-01-02');
--> true	true	NULL	true	true
