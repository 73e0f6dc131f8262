SELECT int(' 12 '), int('12.7'), int('-12.7'), int('1e3'), int(''), int('3000000000'), bigint('3000000000'), tinyint(300);
--> 12	12	-12	NULL	NULL	NULL	3000000000	NULL
SELECT int(12.7), int(-12.7D), int(1e10), int(double('NaN')), int(true), double(false), smallint(32767);
--> 12	-12	NULL	NULL	1	0.0	32767
SELECT boolean(0), boolean(0.1), boolean(-2D), boolean('FALSE'), boolean('no'), boolean(''), boolean('true');
--> false	true	true	false	false	false	true
SELECT double('1e-4'), double('x'), float(1e300), float(0.1), double(float(0.5)), double(12345678901234567890.5);
--> 1.0E-4	NULL	NULL	0.1	0.5	1.2345678901234567E19
SELECT CAST(1.005D AS DECIMAL(5,2)), CAST('-1.235' AS DECIMAL(5,2)), CAST(1000 AS DECIMAL(5,2)), CAST(999.995 AS DECIMAL(5,2)),
       CAST(2.5 AS DECIMAL), CAST(float(4.34) AS DECIMAL(12,10)), CAST('1e2' AS DECIMAL(4,1));
--> 1.01	-1.24	NULL	NULL	3	4.3400000000	100.0
SELECT string(1.50), string(1e7), string(true), string(DATE '2017-01-02'), string(array(1, NULL)), string(NULL);
--> 1.50	1.0E7	true	2017-01-02	[1,null]	NULL
SELECT CAST('héllo' AS VARCHAR(2)), CAST(12345 AS VARCHAR(3)), concat(CAST('a ' AS CHAR(4)), '.'), array(CAST('a' AS CHAR(2))),
       string(binary('é')), string(unhex('ff'));
--> hé	123	a.	["a "]	é	NULL
SELECT date('2017-1-2'), date('2017-01-02 25:00'), date('2017-02-30'), date('20170102'), date(TIMESTAMP '1969-12-31 23:00:00'),
       timestamp('2017-01-02'), timestamp('2017-01-02T03:04:05.60'), timestamp(DATE '2017-01-02');
--> 2017-01-02	2017-01-02	NULL	NULL	1969-12-31	2017-01-02 00:00:00	2017-01-02 03:04:05.6	2017-01-02 00:00:00
-- An integer counts milliseconds, and other numbers seconds.
SELECT timestamp(86400000), timestamp(86400.5), timestamp(-0.25D), bigint(TIMESTAMP '1970-01-02 00:00:00.9'),
       double(TIMESTAMP '1970-01-02 00:00:00.5'), timestamp(1e15);
--> 1970-01-02 00:00:00	1970-01-02 00:00:00.5	1969-12-31 23:59:59.75	86400	86400.5	NULL
SELECT CAST(array('1', 'x') AS ARRAY<INT>), CAST(map('a', array(1)) AS MAP<STRING,ARRAY<DOUBLE>>),
       CAST(struct(1, '2017-01-02') AS STRUCT<n:STRING,d:DATE>), CAST(NULL AS ARRAY<INT>), array('"\t');
--> [1,null]	{"a":[1.0]}	{"n":"1","d":"2017-01-02"}	NULL	["\"\t"]
SELECT CAST(1 AS DATE);
--! cannot convert int to date
SELECT CAST(array(1) AS INT);
--! cannot convert array<int> to int

CREATE TABLE small (n TINYINT, d DECIMAL(3,1));
INSERT INTO small SELECT 300, 1;
--! the value 300 does not fit in tinyint
INSERT INTO small SELECT 1, 99.96;
--! the value 99.96 does not fit in decimal\(3,1\)
INSERT INTO small SELECT 'x', 1.25;
SELECT * FROM small;
--> NULL	1.3
