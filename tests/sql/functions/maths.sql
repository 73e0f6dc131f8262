SELECT round(2.5), round(-2.5), round(2.5D), round(1.005D, 2), round(1234.5D, -2), round(1250, -2), round(7, 2),
       round(125.315, 2), round(125.315, -1), round(9.99, 1), round(1.5, 2), round(-0.2D), round('1.26', 1), round(1.5, NULL);
--> 3	-3	3.0	1.01	1200.0	1300	7	125.32	130	10.0	1.50	0.0	1.3	NULL
SELECT bround(2.5), bround(3.5), bround(8.25D, 1), bround(8.35D, 1), bround(250, -2), round(float(4.345), 2), round(1e300, 2);
--> 2	4	8.2	8.4	200	4.35	1.0E300
SELECT floor(-1.5), ceil(-1.5), ceiling(9.1), floor(-1.5D), ceil(1.2D), floor(7), floor('2.7'), floor(double('NaN'));
--> -2	-1	10	-2	2	7	2	NULL
SELECT trunc(1.99), trunc(-1.239, 2), trunc(0.29D, 2), trunc(1299, -2);
--> 1	-1.23	0.29	1200
SELECT floor(1e19);
--! does not fit in bigint
SELECT round(127Y, -1);
--! does not fit in tinyint

SELECT sqrt(9), sqrt(-1), cbrt(-8), pow(2, 10), power('3', 2), exp(0), ln(1), ln(0), log2(8), log10(1000), log(2, 4), log(1, 4), log(1);
--> 3.0	NULL	-2.0	1024.0	9.0	1.0	0.0	NULL	3.0	3.0	2.0	NULL	0.0
SELECT sin(0), cos(0), tan(0), asin(2), acos(1), atan(1) * 4 = pi(), atan2(0, -1), degrees(pi()), radians(180), e(), sinh(0), cosh(0), tanh(0);
--> 0.0	1.0	0.0	NULL	0.0	true	3.141592653589793	180.0	3.141592653589793	2.718281828459045	0.0	1.0	0.0
SELECT sign(-3), sign(0D), sign(2.5), factorial(0), factorial(20), factorial(21), isnan(double('nan')), isnan(1);
--> -1.0	0.0	1	1	2432902008176640000	NULL	true	false
SELECT width_bucket(-1, 0, 10, 5), width_bucket(0, 0, 10, 5), width_bucket(2, 0, 10, 5), width_bucket(9.99, 0, 10, 5),
       width_bucket(10, 0, 10, 5), width_bucket(9, 10, 0, 5), width_bucket(11, 10, 0, 5);
--> 0	1	2	5	6	1	0
SELECT width_bucket(1, 0, 10, 0);
--! width_bucket needs from 1
SELECT sqrt(array(1));
--! argument 1 of sqrt must be a number, not array<int>

-- The first double of java.util.Random(42).
SELECT rand(42), rand() <> rand(), rand() BETWEEN 0 AND 1;
--> 0.7275636800328681	true	true

SELECT 12 & 10, 12 | 10, 12 ^ 10, ~12, shiftleft(1, 31), shiftleft(1L, 31), shiftleft(1, 33), shiftright(-8, 1),
       shiftrightunsigned(-8, 1), shiftrightunsigned(-1L, 63);
--> 8	14	6	-13	-2147483648	2147483648	2	-4	2147483644	1
SELECT 1.5 & 1;
--! must be an integer
SELECT bin(13), bin(0), hex(255), hex(-1), hex('é'), string(unhex('4d79')), hex(unhex('F01')), unhex('g');
--> 1101	0	FF	FFFFFFFFFFFFFFFF	C3A9	My	0F01	NULL
SELECT conv('ff', 16, 10), conv(10, 10, 2), conv('-1', 10, 16), conv('-10', 16, -10), conv('12x', 10, 36), conv('1', 1, 10),
       conv('ffffffffffffffff', 16, -10), conv('99999999999999999999', 10, 10);
--> 255	1010	FFFFFFFFFFFFFFFF	-16	C	NULL	-1	18446744073709551615
