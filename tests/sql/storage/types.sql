-- Every type comes back as it went in, at its extremes, in both layouts.
CREATE TABLE plain (b BOOLEAN, t TINYINT, s SMALLINT, i INT, l BIGINT, f FLOAT, d DOUBLE, narrow DECIMAL(5,2), wide DECIMAL(38,0));
INSERT INTO plain VALUES
    (true, 127, 32767, 2147483647, 9223372036854775807, 1.5, 1.0E308, 999.99, CAST('99999999999999999999999999999999999999' AS DECIMAL(38,0))),
    (false, -128, -32768, -2147483648, -9223372036854775807 - 1, -0.1, CAST('NaN' AS DOUBLE), -0.01, CAST('-9223372036854775809' AS DECIMAL(38,0))),
    (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
CREATE TABLE packed TBLPROPERTIES ('orc.compress' = 'ZLIB') AS SELECT * FROM plain;
SELECT * FROM packed;
--> true	127	32767	2147483647	9223372036854775807	1.5	1.0E308	999.99	99999999999999999999999999999999999999
--> false	-128	-32768	-2147483648	-9223372036854775808	-0.1	NaN	-0.01	-9223372036854775809
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL	NULL

CREATE TABLE words (s STRING, v VARCHAR(4), raw BINARY, day DATE, moment TIMESTAMP) TBLPROPERTIES ('compression' = 'zstd');
INSERT INTO words VALUES ('北京', 'abcd', CAST('x' AS BINARY), '0001-01-01', '1969-12-31 23:59:59.999999'),
                         ('', '', NULL, '9999-12-31', '2017-11-25 08:00:00'), (NULL, NULL, NULL, NULL, NULL);
SELECT s, length(v), hex(raw), day, moment FROM words;
--> 北京	4	78	0001-01-01	1969-12-31 23:59:59.999999
--> 	0	NULL	9999-12-31	2017-11-25 08:00:00
--> NULL	NULL	NULL	NULL	NULL

CREATE TABLE nested AS
SELECT array(t, NULL) AS a, map('k', array(f)) AS m, named_struct('x', narrow, 'y', 'z') AS r FROM plain;
SELECT * FROM nested;
--> [127,null]	{"k":[1.5]}	{"x":999.99,"y":"z"}
--> [-128,null]	{"k":[-0.1]}	{"x":-0.01,"y":"z"}
--> [null,null]	{"k":[null]}	{"x":null,"y":"z"}

-- Columns with no value at all, or no bytes at all.
CREATE TABLE hollow TBLPROPERTIES ('orc.compress' = 'ZLIB') AS
SELECT CAST(NULL AS STRING) AS s, '' AS e, CAST(NULL AS INT) AS i FROM plain;
SELECT count(*), count(s), count(e), count(i), max(length(e)) FROM hollow;
--> 3	0	3	0	0

CREATE TABLE unknown (n INT) TBLPROPERTIES ('orc.compress' = 'BROTLI');
--! unknown compression 'BROTLI'
