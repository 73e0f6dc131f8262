-- Result types show in how numbers print.
SELECT 1 + 2, 1 + 2.0, 1 + 2D, '1' + 2, 7 / 2, 6 / 2, 7 DIV 2, -7 DIV 2, 7.5 DIV 2, 7.5D DIV -2, NULL + 1;
--> 3	3.0	3.0	3.0	3.5	3.0	3	-3	3	-3	NULL
SELECT 7 % 3, -7 % 3, 7 % -3, pmod(-7, 3), pmod(7, -3), mod(5.5, 2), 5.5D % 2, pmod(-5.5, 2), pmod(-5.5D, 2);
--> 1	-1	1	2	-2	1.5	1.5	0.5	0.5
SELECT 1 / 0, 1 DIV 0, 1 % 0, pmod(1, 0), 1.0 / 0, 1D / -0D, 1.5 % 0.0;
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL
SELECT abs(-3), abs(-1.50), abs(-2D), abs('-4'), abs(tinyint(-128)), negative(3), positive(-3), -(1.5);
--> 3	1.50	2.0	4.0	128	-3	-3	-1.5
SELECT CAST(0.1 AS FLOAT) + CAST(0.2 AS FLOAT), CAST(1 AS FLOAT) / 4, 'x' * 2;
--> 0.3	0.25	NULL

-- A quotient of decimals has the dividend's scale plus the divisor's precision plus one, and at least six places.
SELECT 1.25 + 0.1, 1.25 - 3, 1.25 * 0.2, 1.0 / 3, 2.00 / 3.00000, -2.0 / 3;
--> 1.35	-1.75	0.250	0.333333	0.666666667	-0.666667
-- Past 38 digits the fraction gives way, down to six places.
SELECT CAST(1.5 AS DECIMAL(38,18)) * CAST(2.5 AS DECIMAL(38,18)), CAST(1 AS DECIMAL(38,18)) / CAST(3 AS DECIMAL(38,18));
--> 3.750000	0.333333
SELECT 99999999999999999999999999999999999998BD + 1, 99999999999999999999999999999999999999BD - 1;
--> 99999999999999999999999999999999999999	99999999999999999999999999999999999998

SELECT 2147483647 + 1;
--! overflow: the result of \+ does not fit in int
SELECT 100Y * 2Y;
--! does not fit in tinyint
SELECT -9223372036854775807L - 2;
--! does not fit in bigint
SELECT (-9223372036854775807L - 1) DIV -1;
--! does not fit in bigint
SELECT abs(-2147483647 - 1);
--! does not fit in int
SELECT 99999999999999999999999999999999999999BD + 1;
--! does not fit in decimal\(38,0\)
SELECT 2147483647 + 1L, (-9223372036854775807L - 1) % -1;
--> 2147483648	0
SELECT true + 1;
--! cannot apply \+ to boolean and int

CREATE TABLE numbers (n BIGINT);
INSERT INTO numbers VALUES (-9223372036854775807), (-10), (-1), (NULL), (0), (10), (9223372036854775807);
SELECT n DIV 10, n % 10, pmod(n, 10), 10 DIV n FROM numbers;
--> -922337203685477580	-7	3	0
--> -1	0	0	-1
--> 0	-1	9	-10
--> NULL	NULL	NULL	NULL
--> 0	0	0	NULL
--> 1	0	0	1
--> 922337203685477580	7	7	0
SELECT n * 2 FROM numbers;
--! does not fit in bigint

SELECT DATE '2016-01-31' + INTERVAL 1 MONTH, DATE '2016-01-31' + INTERVAL 1 DAY, '2016-03-01' - INTERVAL 90 MINUTE,
       INTERVAL 1 YEAR + TIMESTAMP '2016-02-29 10:00:00', DATE '9999-12-31' + INTERVAL 1 MONTH;
--> 2016-02-29	2016-02-01 00:00:00	2016-02-29 22:30:00	2017-02-28 10:00:00	NULL
SELECT TIMESTAMP '2016-03-01 01:00:00' - DATE '2016-02-28', INTERVAL 1 YEAR - INTERVAL 2 MONTH, -INTERVAL 2 HOUR * 3;
--> 2 01:00:00.000000000	0-10	-0 06:00:00.000000000
SELECT DATE '2016-01-31' + 1;
--! cannot apply \+ to date and int
SELECT INTERVAL 1 DAY + INTERVAL 1 MONTH;
--! cannot apply
