-- Lengths and positions count characters, or a BINARY's bytes.
SELECT length('内蒙古'), length(''), length(NULL), char_length('é'), character_length(123), octet_length('内蒙古'), length(CAST('é' AS BINARY)), length(CAST('a ' AS CHAR(5)));
--> 3	0	NULL	1	3	9	2	1
SELECT substr('hello', 2), substr('hello', 0, 2), substr('hello', -3, 2), substring('hello', 6), substr('hello', -6), substr('hello', 2, 0), substr('hello', 2, -1), substr('hello', 5, 9);
--> ello	he	ll					o
SELECT substr('a内蒙古自治区bcdefgh', 3, 9), substr('内蒙古', -2), substr(20171125, 5, 2), substr('abc', NULL), hex(substr(CAST('é' AS BINARY), 2)), substr('abc', -9223372036854775807L - 1), substr('abc', 2, 9223372036854775807L);
--> 蒙古自治区bcde	蒙古	11	NULL	A9		bc
SELECT concat('a', 1, 2.50, DATE '2017-11-25'), concat('a', NULL), 'a' || 'b' || 'c', hex(concat(unhex('FF'), unhex('00')));
--> a12.502017-11-25	NULL	abc	FF00
SELECT concat_ws('-', 'a', NULL, '', array('b', NULL, 'c')), concat_ws(NULL, 'a'), concat_ws(',', array()), concat_ws('', array(1, 2), 3);
--> a--b-c	NULL		123
SELECT concat('[', trim('  a b '), '|', ltrim('  a '), '|', rtrim(' a  '), '|', trim('   '), ']'), length(trim('\ta')), trim('蒙xa蒙x', 'x蒙'), ltrim('0070', '0'), rtrim('0070', '0');
--> [a b|a | a|]	2	a	70	007
SELECT lpad('7', 3, '0'), lpad('hi', 5, '蒙古'), rpad('hi', 7, 'ab'), lpad('内蒙古', 2, 'x'), lpad('a', 3, ''), lpad('a', -1, 'x'), rpad('a', 0, 'x'), concat(rpad('a', 3), '|');
--> 007	蒙古蒙hi	hiababa	内蒙	NULL	NULL		a  |
SELECT repeat('ab', 3), repeat('ab', -1), repeat('', 9223372036854775807L), length(space(4)), reverse('a蒙古'), reverse('abcdefghijk');
--> ababab			4	古蒙a	kjihgfedcba
SELECT repeat('ab', 9223372036854775807L);
--! limit of 128 MiB
SELECT space(2000000000);
--! limit of 128 MiB
SELECT lpad('a', 2000000000, 'x');
--! limit of 128 MiB
SELECT elt(2, 'a', 'b'), elt(3, 'a', 'b'), elt(0, 'a'), elt(NULL, 'a'), elt(1, 'a', NULL), field('b', 'a', NULL, 'b'), field(NULL, 'a', NULL), field(7, 1, 2);
--> b	NULL	NULL	NULL	a	3	0	0
SELECT length(array(1));
--! argument 1 of length

-- Over a column, with NULLs among the rows.
SELECT s, length(s), substr(s, 2), upper(s), concat(s, '!'), lpad(s, 3, '.') FROM (SELECT explode(array('ab', NULL, 'é蒙', 'wxyz')) s) t;
--> ab	2	b	AB	ab!	.ab
--> NULL	NULL	NULL	NULL	NULL	NULL
--> é蒙	2	蒙	É蒙	é蒙!	.é蒙
--> wxyz	4	xyz	WXYZ	wxyz!	wxy
