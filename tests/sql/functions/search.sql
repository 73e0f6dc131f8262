SELECT instr('hello', 'l'), instr('内蒙古', '古'), instr('a', 'b'), instr('a', ''), instr(NULL, 'a');
--> 3	3	0	1	NULL
SELECT locate('bar', 'foobarbar'), locate('bar', 'foobarbar', 5), locate('古', '古蒙古', 2), locate('a', 'a', 0), locate('a', 'a', NULL), locate('', 'a', 9), locate(NULL, 'a');
--> 4	7	3	0	0	0	NULL
SELECT find_in_set('ab', 'abc,b,ab,c'), find_in_set('a,b', 'a,b'), find_in_set('', 'a,'), find_in_set('x', ''), find_in_set(NULL, 'a');
--> 3	0	2	0	NULL
SELECT substring_index('www.apache.org', '.', 2), substring_index('www.apache.org', '.', -2), substring_index('www.apache.org', '.', -1), substring_index('a.b', '.', 0), substring_index('a.b', '', 1), substring_index('a.b', '.', 5), substring_index('a::b', '::', -5);
--> www.apache	apache.org	org			a.b	a::b
SELECT replace('ababab', 'abab', 'Z'), replace('a.b', '.', ''), replace('abc', 'x', 'y'), replace('a蒙', '', '-'), replace('a', 'a', NULL);
--> Zab	ab	abc	-a-蒙-	NULL

SELECT 'abc' LIKE 'abc', 'abc' LIKE 'ab', 'abc' LIKE 'a%', 'abc' LIKE '%c', 'abc' LIKE '%b%', 'abc' LIKE 'ABC', '' LIKE '%', '' LIKE '_', NULL LIKE '%', 123 LIKE '1_3';
--> true	false	true	true	true	false	true	false	NULL	true
SELECT '内蒙古' LIKE '_蒙_', '内蒙古' LIKE '%__', '内蒙古' LIKE '%____', 'aba' LIKE 'ab%ba', 'abxabyc' LIKE '%ab_c%', 'a\nb' LIKE 'a_b', 'abc' NOT LIKE 'a%%c';
--> true	true	false	false	true	true	false
-- A backslash is plain unless a wildcard follows.
SELECT 'a_c' LIKE 'a\\_c', 'abc' LIKE 'a\\_c', '5%' LIKE '5\\%', '5x' LIKE '5\\%', 'a\\b' LIKE 'a\\b';
--> true	false	true	false	true
SELECT p, 'abc' LIKE p FROM (SELECT explode(array('a%', 'a%', '%b', NULL, '_b_')) p) t;
--> a%	true
--> a%	true
--> %b	false
--> NULL	NULL
--> _b_	true
-- Many wildcards do not make it backtrack.
SELECT repeat('a', 100000) LIKE concat(repeat('%a_', 1000), '%b');
--> false
SELECT 'a' LIKE concat('%', repeat('a_', 1000), '%');
--! limit of 1,024 bytes
SELECT substring_index('a', space(2000), 1);
--! limit of 1,024 bytes
