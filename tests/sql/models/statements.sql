CREATE TABLE t AS SELECT * FROM (VALUES (1, 'a', 0), (2, 'b', 0), (3, 'a', 1), (4, NULL, 1)) v(x, s, label);
CREATE MODEL m OPTIONS (model_type = 'random_forest_classifier', num_trees = 2, min_samples_leaf = 99, seed = -5)
AS SELECT * FROM t;
DESCRIBE MODEL m;
--> feature	x	number
--> feature	s	categories: 3
--> class	negative	0
--> class	positive	1
--> training	model_type	random_forest_classifier
--> training	input_label_cols	label
--> training	auto_class_weights	false
--> training	num_trees	2
--> training	max_depth	10
--> training	min_samples_leaf	99
--> training	max_features	sqrt
--> training	seed	-5
--> training	training_rows	4
--> training	positive_rows	2
--> training	nodes	2
SHOW MODELS;
--> m
SHOW TABLES;
--> t

-- Models share their names with tables and views.
CREATE MODEL m OPTIONS (model_type = 'logistic_reg') AS SELECT * FROM t;
--! model m exists already
CREATE MODEL IF NOT EXISTS m OPTIONS (model_type = 'logistic_reg') AS SELECT * FROM t;
CREATE OR REPLACE MODEL t OPTIONS (model_type = 'logistic_reg') AS SELECT * FROM t;
--! table t exists already
CREATE TABLE m (a INT);
--! model m exists already
SELECT * FROM m;
--! m is a model, not a table
INSERT INTO m VALUES (1);
--! m is a model, not a table
DROP TABLE m;
--! m is a model
DROP MODEL t;
--! t is a table
DESCRIBE MODEL t;
--! t is a table, not a model

-- A replacement that fails leaves the old model.
CREATE OR REPLACE MODEL m OPTIONS (model_type = 'logistic_reg') AS SELECT * FROM t WHERE label = 1;
--! label label is 1 in every row
SELECT count(*) FROM ML.FEATURE_IMPORTANCE(MODEL m);
--> 2
CREATE OR REPLACE MODEL m OPTIONS (model_type = 'logistic_reg')
AS SELECT x, label FROM ML.PREDICT(MODEL m, TABLE t);

-- A view finds its model in its own database.
CREATE VIEW v AS SELECT feature FROM ML.WEIGHTS(MODEL m);
CREATE DATABASE other;
USE other;
SELECT * FROM default.v;
--> x
--> __intercept__
SELECT * FROM ML.WEIGHTS(MODEL m);
--! unknown model m
SHOW MODELS IN default;
--> m
USE default;
DROP MODEL m;
DROP MODEL IF EXISTS m;
SHOW MODELS;

CREATE MODEL m OPTIONS (model_type = 'logistic_reg') AS SELECT * FROM t WHERE x > 9;
--! no rows to train on
CREATE MODEL m OPTIONS (model_type = 'logistic_reg') AS SELECT x, NULL AS label FROM t;
--! label label is NULL in every row
CREATE MODEL m OPTIONS (model_type = 'logistic_reg', input_label_cols = ['x']) AS SELECT * FROM t;
--! label x has more than two values
CREATE MODEL m OPTIONS (model_type = 'logistic_reg') AS SELECT label FROM t;
--! no features
CREATE MODEL m OPTIONS (model_type = 'logistic_reg') AS SELECT x, x, label FROM t;
--! two columns named x
CREATE MODEL m OPTIONS (model_type = 'logistic_reg') AS SELECT array(x) AS a, label FROM t;
--! feature a is array<int>
CREATE MODEL m OPTIONS (model_type = 'logistic_reg') AS SELECT x * 1e300 AS x, label FROM t;
--! feature x has values too large
CREATE MODEL m AS SELECT * FROM t;
--! needs OPTIONS
CREATE MODEL m OPTIONS (model_type = 'kmeans') AS SELECT * FROM t;
--! unknown model_type 'kmeans'
CREATE MODEL m OPTIONS (model_type = 'logistic_reg', l2 = 1) AS SELECT * FROM t;
--! unknown option l2
CREATE MODEL m OPTIONS (model_type = 'logistic_reg', l2_reg = -1) AS SELECT * FROM t;
--! l2_reg must be a number that is not negative
CREATE MODEL m OPTIONS (model_type = 'logistic_reg', l2_reg = rand()) AS SELECT * FROM t;
--! l2_reg must be a constant
CREATE MODEL m OPTIONS (model_type = 'logistic_reg', l2_reg = 1, l2_reg = 2) AS SELECT * FROM t;
--! given twice
CREATE MODEL m OPTIONS (num_trees = 5, model_type = 'logistic_reg') AS SELECT * FROM t;
--! logistic_reg has no option num_trees
CREATE MODEL m OPTIONS (model_type = 'logistic_reg', input_label_cols = ['x', 's']) AS SELECT * FROM t;
--! must name one column
CREATE MODEL m OPTIONS (model_type = 'random_forest_classifier', max_depth = 0) AS SELECT * FROM t;
--! max_depth must be an integer from 1 to 64
CREATE MODEL m OPTIONS (model_type = 'random_forest_classifier', max_features = 1.5) AS SELECT * FROM t;
--! max_features must be
