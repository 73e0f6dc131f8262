CREATE TABLE t AS SELECT * FROM (SELECT stack(6, 1, 2, 2, 4, 3, 5, 4, 9, NULL, 7, 9, NULL) AS (x, y)) v;
SELECT var_pop(x), variance(x), round(var_samp(x), 6), round(stddev_pop(x), 6), stddev(x) = std(x), round(stddev_samp(x), 6) FROM t WHERE x < 9;
--> 1.25	1.25	1.666667	1.118034	true	1.290994
SELECT covar_pop(y, x), round(covar_samp(y, x), 6), round(corr(y, x), 6), regr_count(y, x), regr_avgx(y, x), regr_avgy(y, x), regr_sxx(y, x), regr_syy(y, x), regr_sxy(y, x), regr_slope(y, x), regr_intercept(y, x), round(regr_r2(y, x), 6) FROM t;
--> 2.75	3.666667	0.964764	4	2.5	5.0	5.0	26.0	11.0	2.2	-0.5	0.930769
SELECT var_pop(x), var_samp(x), stddev_samp(x), covar_pop(x, y), covar_samp(x, y), corr(x, y), regr_slope(y, x), spearman(x, y) FROM t WHERE x = 1;
--> 0.0	NULL	NULL	0.0	NULL	NULL	NULL	NULL
SELECT var_pop(x), regr_count(y, x), corr(x, y), percentile(x, 0.5), percentile_approx(x, array(0.5)), histogram_numeric(x, 2), spearman(x, y) FROM t WHERE x = 0;
--> NULL	0	NULL	NULL	NULL	NULL	NULL
-- A large offset does not cancel, and a constant has no variance at all.
SELECT round(var_pop(n + 1e15), 3), var_pop(0.1D), corr(n, 0.1D), round(corr(n, 1e9 - 3 * n), 12) FROM (SELECT explode(sequence(1, 1000)) n) s;
--> 83333.25	0.0	NULL	-1.0

-- The ranks are 1, 2.5, 2.5, 4 and 1, 3, 2, 4.
SELECT round(spearman(x, y), 6), spearman(x, -x), spearman(y, exp(y)) FROM (SELECT stack(5, 1, 1.0, 5, 30.0, 5, 2.0, 70, 31.0, NULL, 0.0) AS (x, y)) v;
--> 0.948683	-1.0	1.0

SELECT percentile(x, 0.5), median(y), percentile(x, array(1, 0, 0.875)), percentile(x / 2, 0.25), percentile_approx(x, 0.875), percentile(x, NULL) FROM t;
--> 3.0	5.0	[9.0,1.0,6.5]	1.0	6.5	NULL
SELECT percentile(x, 95) FROM t;
--! must be from 0 to 1
SELECT percentile(x, y) FROM t;
--! must be a constant
-- Values that repeat are counted, others are kept, and some groups have both.
CREATE TABLE u AS SELECT n * 7919 % 20001 n FROM (SELECT explode(sequence(0, 20000)) n) s;
SELECT percentile(n, array(0, 0.25, 0.5, 1)), percentile(n % 3, array(0.25, 0.5, 0.75)), percentile(greatest(n, 15000), array(0.5, 0.875)), percentile_approx(n DIV 4, 0.5), abs(percentile_approx(n, 0.75, 100) - 15000) < 256 FROM u;
--> [0.0,5000.0,10000.0,20000.0]	[0.0,1.0,2.0]	[15000.0,17500.0]	2500.0	true
SELECT n % 2 k, median(n), percentile_approx(n DIV 100, 1, 16) FROM u GROUP BY n % 2 ORDER BY k;
--> 0	10000.0	200.0
--> 1	10000.0	199.0

SELECT histogram_numeric(x, 3), size(histogram_numeric(x, 50)) FROM (SELECT explode(array(1, 2, 10, 10, 13, 30, NULL)) x) v;
--> [{"x":1.5,"y":2.0},{"x":11.0,"y":3.0},{"x":30.0,"y":1.0}]	5
SELECT count(*), sum(y) FROM (SELECT histogram_numeric(n, 10) h FROM u) v LATERAL VIEW inline(h) b AS x, y;
--> 10	20001.0
SELECT histogram_numeric(x, 1) FROM t;
--! from 2 to 10000
