CREATE TABLE numbers AS SELECT explode(sequence(0, 399)) AS n;

-- Exclusive or needs two levels, and no single split gains anything. A constant feature is passed over.
CREATE VIEW corners AS SELECT n % 2 AS a, n div 2 % 2 AS b, 7 AS same, (n % 2) <> (n div 2 % 2) AS label FROM numbers;
CREATE MODEL m OPTIONS (model_type = 'random_forest_classifier', num_trees = 10, max_depth = 2) AS SELECT * FROM corners;
SELECT DISTINCT a, b, predicted_label, probability FROM ML.PREDICT(MODEL m, TABLE corners) ORDER BY a, b;
--> 0	0	false	0.0
--> 0	1	true	1.0
--> 1	0	true	1.0
--> 1	1	false	0.0
SELECT round(sum(importance), 9), sum(if(feature = 'same', importance, 0)) FROM ML.FEATURE_IMPORTANCE(MODEL m);
--> 1.0	0.0
SELECT * FROM ML.WEIGHTS(MODEL m);
--! has no weight

-- A cut lies midway between two values. A missing number is below all others.
CREATE OR REPLACE MODEL m OPTIONS (model_type = 'random_forest_classifier', num_trees = 3)
AS SELECT if(n % 4 = 0, NULL, 10 * (n % 4)) AS x, n % 4 IN (0, 3) AS label FROM numbers;
SELECT x, probability FROM ML.PREDICT(MODEL m, (SELECT explode(array(NULL, -1e300, 24.9D, 25.1D)) AS x));
--> NULL	1.0
--> -1.0E300	0.0
--> 24.9	0.0
--> 25.1	1.0

-- One split parts any set of categories from the rest.
CREATE VIEW letters AS SELECT nullif(chr(97 + n % 8), 'h') AS letter, n % 8 IN (1, 4, 7) AS label FROM numbers;
CREATE OR REPLACE MODEL m OPTIONS (model_type = 'random_forest_classifier', num_trees = 3, max_depth = 1)
AS SELECT * FROM letters;
SELECT DISTINCT letter FROM ML.PREDICT(MODEL m, TABLE letters) WHERE probability > 0 ORDER BY letter;
--> NULL
--> b
--> e

-- More values than bins.
CREATE OR REPLACE MODEL m OPTIONS (model_type = 'random_forest_classifier', num_trees = 3, max_features = 1.0)
AS SELECT n, hash_fraction(n, 1) AS noise, n >= 100 AS label FROM numbers;
SELECT n, predicted_label FROM ML.PREDICT(MODEL m, (SELECT explode(array(90, 110)) AS n, 0.5 AS noise));
--> 90	false
--> 110	true

-- Leaves this large leave no split, and weighted classes then come out about even.
CREATE OR REPLACE MODEL m
OPTIONS (model_type = 'random_forest_classifier', num_trees = 20, min_samples_leaf = 300, auto_class_weights = true)
AS SELECT n % 4 AS x, n % 4 = 0 AS label FROM numbers;
SELECT DISTINCT round(probability, 1) FROM ML.PREDICT(MODEL m, (SELECT n AS x FROM numbers));
--> 0.5

-- The split of rows: near its share, the same for every integer type, and another for another seed.
SELECT count_if(hash_fraction(n, 42) < 0.7) BETWEEN 250 AND 310,
       count_if(hash_fraction(n, 42) = hash_fraction(cast(n AS BIGINT), 42)),
       abs(corr(hash_fraction(n, 42), hash_fraction(n, 43))) < 0.15, hash_fraction(NULL, 1) IS NOT NULL
FROM numbers;
--> true	400	true	true
