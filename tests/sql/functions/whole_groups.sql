CREATE TABLE t AS SELECT * FROM (SELECT stack(5,
    'a', 1, 1.5D, 1.25, 'pear',
    'a', 4, NULL, 2.50, 'apple',
    'b', NULL, -2D, NULL, NULL,
    'a', 4, 0.5D, -0.01, 'pineapple, ripe',
    'c', NULL, NULL, NULL, NULL) AS (g, i, d, m, s)) v;
SELECT g, sort_array(collect_list(i)), sort_array(collect_set(i)), sort_array(collect_set(s)), sort_array(collect_set(m)), size(collect_set(array(i))) FROM t GROUP BY g ORDER BY g;
--> a	[1,4,4]	[1,4]	["apple","pear","pineapple, ripe"]	[-0.01,1.25,2.50]	2
--> b	[]	[]	[]	[]	1
--> c	[]	[]	[]	[]	1
SELECT size(collect_list(n)), sort_array(collect_set(n % 700)) = sequence(0, 699), size(collect_set(concat('k', n % 300))), collect_set(0D * (n - 5)) FROM (SELECT explode(sequence(1, 2000)) n) s;
--> 2000	true	300	[0.0]
SELECT collect_list(x) OVER (ORDER BY p ROWS 1 PRECEDING), collect_set(x) OVER (ORDER BY p) FROM (SELECT posexplode(array('b', 'a', 'b')) AS (p, x)) v ORDER BY p;
--> ["b"]	["b"]
--> ["b","a"]	["b","a"]
--> ["a","b"]	["b","a"]

CREATE TABLE events AS SELECT * FROM (SELECT stack(15,
    'whole', 10, 'buy', 'whole', 0, 'view', 'whole', 5, 'cart',
    'late', 0, 'view', 'late', 5, 'cart', 'late', 11, 'buy',
    'again', 0, 'view', 'again', 20, 'view', 'again', 25, 'cart',
    'skips', 0, 'view', 'skips', 1, 'buy', 'skips', NULL, 'cart',
    'tied', 3, 'cart', 'tied', 3, 'view',
    'never', 0, 'cart') AS (who, ts, kind)) v;
SELECT who, window_funnel(10, ts, kind = 'view', kind = 'cart', kind = 'buy'),
    window_funnel(INTERVAL '4' SECOND, CAST(from_unixtime(ts) AS TIMESTAMP), kind = 'view', kind = 'cart'),
    window_funnel(5, from_unixtime(ts), kind = 'view', kind = 'cart')
FROM events GROUP BY who ORDER BY who;
--> again	2	1	2
--> late	2	1	2
--> never	0	0	0
--> skips	1	1	1
--> tied	2	2	2
--> whole	3	1	2
SELECT window_funnel(-1, ts, true) FROM events;
--! 0 or more
