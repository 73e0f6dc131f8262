CREATE TABLE visits AS SELECT n % 3 AS day, n DIV 2 AS visitor FROM (SELECT explode(sequence(0, 9999)) n) s;
SELECT approx_count_distinct(visitor % 1000), approx_count_distinct(concat('u', visitor % 999)), approx_count_distinct(NULL), abs(approx_count_distinct(visitor) - 5000) < 130, abs(approx_count_distinct(visitor, 0.05) - 5000) < 750 FROM visits;
--> 1000	999	0	true	true
SELECT approx_count_distinct(visitor), hll_sketch_estimate(hll_sketch_agg(visitor)) FROM visits WHERE day = 9;
--> 0	0
SELECT approx_count_distinct(visitor, 0.001) FROM visits;
--! at least 0.0021

-- Daily sketches roll up into the very sketch of the whole.
CREATE TABLE daily AS SELECT day, hll_sketch_agg(visitor) AS fine, hll_sketch_agg(visitor, 0.05) AS coarse FROM visits GROUP BY day;
SELECT u.fine = w.fine, hll_union(u.fine, u.coarse) = w.coarse, hll_sketch_estimate(u.fine) = w.estimate, length(u.fine)
FROM (SELECT hll_union_agg(fine) fine, hll_union_agg(coarse) coarse FROM daily) u,
    (SELECT hll_sketch_agg(visitor) fine, hll_sketch_agg(visitor, 0.05) coarse, approx_count_distinct(visitor) estimate FROM visits) w;
--> true	true	true	12293
SELECT hll_sketch_estimate(hll_union(hll_sketch_agg(day), hll_sketch_agg(day + 1L))), hll_sketch_estimate(NULL) FROM visits;
--> 4	NULL
SELECT hll_sketch_estimate(CAST('nonsense' AS BINARY));
--! not a HyperLogLog sketch
SELECT hll_sketch_estimate(unhex('484C020E00'));
--! format version 2
SELECT hll_union_agg(visitor) FROM visits;
--! a BINARY sketch
