CREATE TABLE truths (a BOOLEAN, b BOOLEAN);
INSERT INTO truths VALUES (true, true), (true, false), (true, NULL), (false, false), (false, NULL), (NULL, NULL);
SELECT a AND b, b AND a, a OR b, b OR a, NOT b, if(b, 1, 0) FROM truths;
--> true	true	true	true	false	1
--> false	false	true	true	true	0
--> NULL	NULL	true	true	NULL	0
--> false	false	false	false	true	0
--> false	false	NULL	NULL	NULL	0
--> NULL	NULL	NULL	NULL	NULL	0
SELECT 1 AND true;
--! argument 1 of and must be a boolean, not int

SELECT coalesce(NULL, 2, 3.5), nvl(NULL, 'x'), ifnull(1, 2), nvl2(NULL, 1, 2), nvl2('', 1, 2), nullif(1, 1), nullif(1, 2),
       nullif('01', 1), if(true, 1, 'a'), CASE WHEN false THEN 1 END;
--> 2.0	x	1	2	1	NULL	1	NULL	1	NULL
SELECT greatest(1, 5, 3), least(1, 5.5), greatest('a', 'b'), greatest(1, NULL), greatest('10', 9), least(2D, double('NaN'));
--> 5	1.0	b	NULL	10.0	2.0
SELECT if(true, 1, array(1));
--! mixes int and array<int>
SELECT if(true, 1);
--! if takes 3 arguments, not 2
SELECT coalese(1);
--! unknown function coalese

-- No branch fails on a row that does not reach it.
CREATE TABLE sizes (n INT, kind STRING);
INSERT INTO sizes VALUES (1, 'a'), (2147483647, 'b'), (NULL, NULL), (3, 'a'), (2147483647, 'b');
SELECT if(n < 9, n + 1, 0), n > 9 OR n * 2 > 4, coalesce(n, 2147483647 - length(kind) + n, -1),
       CASE kind WHEN 'a' THEN 'one' WHEN 'b' THEN NULL ELSE 'none' END, CASE WHEN n = 0 THEN 2147483647 + 1 END FROM sizes;
--> 2	false	1	one	NULL
--> 0	true	2147483647	NULL	NULL
--> 0	NULL	-1	none	NULL
--> 4	true	3	one	NULL
--> 0	true	2147483647	NULL	NULL
SELECT n FROM sizes WHERE n < 9 AND n + 1 > 2;
--> 3
-- Nor does an entry of a dictionary that no row uses.
SELECT assert_true(kind = 'a') FROM sizes WHERE n < 9;
--> NULL
--> NULL
SELECT assert_true(kind = 'a', concat('found ', kind)) FROM sizes WHERE n > 0;
--! assert_true failed: found b
