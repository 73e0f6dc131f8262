CREATE TABLE t AS SELECT * FROM (SELECT posexplode(array(NULL, 10, 10, 30)) AS (p, x)) v;
SELECT row_number() OVER w, rank() OVER v, dense_rank() OVER v, round(percent_rank() OVER v, 2), cume_dist() OVER v, ntile(3) OVER w, lag(x, 2, '-1') OVER w, lead(x) OVER w, first_value(x, true) OVER w, last_value(x) OVER w
FROM t WINDOW w AS (ORDER BY p), v AS (ORDER BY x) ORDER BY p;
--> 1	1	1	0.0	0.25	1	-1	10	NULL	NULL
--> 2	2	2	0.33	0.75	1	-1	10	10	10
--> 3	2	2	0.33	0.75	2	NULL	30	10	10
--> 4	4	3	1.0	1.0	3	10	NULL	10	30
SELECT ntile(0) OVER (ORDER BY p) FROM t;
--! 1 or more
SELECT lag(x, -1) OVER (ORDER BY p) FROM t;
--! 0 or more
SELECT lead(x, p) OVER (ORDER BY p) FROM t;
--! must be a constant
