SELECT printf('%s|%5s|%-5s|%.2s|%S|%s|%s|100%%', 'a', '蒙', 'b', 'hello', 'x', NULL, array(1)), printf(NULL, 1), printf('%2$s %1$s %<s', 'a', 'b'), length(printf('%n'));
--> a|    蒙|b    |he|X|null|[1]|100%	NULL	b a a	1
SELECT printf('%d|%05d|%+d|%,d|%(d|%3d|% d', 0, -42, 7, 1234567, -5, NULL, 3), printf('%x|%X|%#06x|%o|%x|%c|%b|%b', 255, 255, 255, 8, -1, 33945, false, 'x');
--> 0|-0042|+7|1,234,567|(5)|null| 3	ff|FF|0x00ff|10|ffffffff|蒙|false|true
SELECT printf('%f|%.2f|%.0f|%,.1f|%08.2f|%.1f|%.2f|%f', 1.5D, 1.005D, 2.5D, 999999.96D, -3.14159, 0.04D, 7, CAST('NaN' AS DOUBLE));
--> 1.500000|1.01|3|1,000,000.0|-0003.14|0.0|7.00|NaN
SELECT printf('%e|%.2E|%.0e|%e|%g|%.3g|%g', 12345.678D, 0.000999999D, 15D, 0D, 12345.678D, 1234D, 0.0001D);
--> 1.234568e+04|1.00E-03|2e+01|0.000000e+00|12345.7|1.23e+03|0.000100000
SELECT printf('%d', 'a');
--! needs an integer, not string
SELECT printf('%s %s', 1);
--! more values than the 1 given
SELECT printf('50%');
--! does not know '%'
SELECT printf('%2000000000d', 1);
--! above the limit

SELECT format_number(12332.123456, 4), format_number(1234567, 0), format_number(-0.5D, 2), format_number(999.995, 2), format_number(1, -1), format_number('1234.5', 1), format_number(NULL, 1), format_number(0, 0);
--> 12,332.1235	1,234,567	-0.50	1,000.00	NULL	1,234.5	NULL	0
-- Half goes to even. The double 0.15 is a little less than it looks, and 0.45 a little more.
SELECT format_number(2.5, 0), format_number(3.5, 0), format_number(0.125D, 2), format_number(0.375D, 2), format_number(0.15D, 1), format_number(0.45D, 1), format_number(0.5D, 0);
--> 2	4	0.12	0.38	0.1	0.5	0
SELECT format_number(12332.123456, '##################.###'), format_number(1234.5, '$#,##0.00'), format_number(0.256, '0.0%'), format_number(7, '000'), format_number(0.5, '#.00'), format_number(0.5, '#.##'), format_number(12345678, '#,####');
--> 12332.123	$1,234.50	25.6%	007	.50	0.5	1234,5678
SELECT format_number(1, '0.0E0');
--! does not take the pattern
