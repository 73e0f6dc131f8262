-- With no penalty and one binary feature, the fit is the log odds of each group: 1 to 3 at x = 0, and 3 to 1 at x = 1.
CREATE TABLE t AS SELECT * FROM (VALUES (0, 'no'), (0, 'no'), (0, 'no'), (0, 'yes'), (1, 'no'), (1, 'yes'), (1, 'yes'),
                                        (1, 'yes')) v(x, bought);
CREATE MODEL m OPTIONS (model_type = 'LOGISTIC_REG', input_label_cols = ['Bought'], l2_reg = 0) AS SELECT * FROM t;
SELECT feature, round(weight / ln(3), 9) FROM ML.WEIGHTS(MODEL m);
--> x	2.0
--> __intercept__	-1.0
SELECT x, predicted_label, round(probability, 9) FROM ML.PREDICT(MODEL m, (SELECT DISTINCT x FROM t)) ORDER BY x;
--> 0	no	0.25
--> 1	yes	0.75

-- A missing number stands for the mean.
SELECT round(probability, 9)
FROM ML.PREDICT(MODEL m, (SELECT explode(array(NULL, cast('NaN' AS DOUBLE), cast('Infinity' AS DOUBLE))) AS x));
--> 0.5
--> 0.5
--> 0.5

-- The units and the origin of a feature do not matter, and a constant gets no weight.
CREATE MODEL far OPTIONS (model_type = 'logistic_reg', l2_reg = 0)
AS SELECT 1500000000 + 1000 * x AS x, 0.1D AS same, cast(NULL AS INT) AS absent, bought = 'yes' AS label FROM t;
SELECT feature, round(1000 * weight / ln(3), 6) FROM ML.WEIGHTS(MODEL far) WHERE feature <> '__intercept__';
--> x	2.0
--> same	0.0
--> absent	0.0

-- The squared hinge is least squares on -1 and 1 while no margin passes 1. With centred x, the weight is
-- 2 * sum(x y) / (2 * sum(x x) + l2_reg) = 4 / (4 + 4), and the line passes through zero at x = 0.5.
CREATE MODEL svm OPTIONS (model_type = 'linear_svm', input_label_cols = ['bought'], l2_reg = 4) AS SELECT * FROM t;
SELECT feature, round(weight, 9) FROM ML.WEIGHTS(MODEL svm);
--> x	0.5
--> __intercept__	-0.25

-- Strings are categories, and so is NULL. One that training did not see has no weight.
CREATE MODEL towns OPTIONS (model_type = 'logistic_reg', l2_reg = 1e-9)
AS SELECT if(x = 0, 'Oslo', NULL) AS town, bought AS label FROM t;
SELECT feature, round(weight / ln(3), 6) FROM ML.WEIGHTS(MODEL towns) LIMIT 2;
--> town IS NULL	1.0
--> town=Oslo	-1.0
SELECT town, round(probability, 6) FROM ML.PREDICT(MODEL towns, (SELECT explode(array('Oslo', NULL, 'Rome')) AS town));
--> Oslo	0.25
--> NULL	0.75
--> Rome	0.5

-- Weighted classes count equally. At x = 0 are 3 of the 4 negatives and 1 of the 2 positives: odds of 2 to 3.
CREATE MODEL even OPTIONS (model_type = 'logistic_reg', auto_class_weights = true, l2_reg = 0)
AS SELECT * FROM (VALUES (0, 0), (0, 0), (0, 0), (0, 1), (1, 0), (1, 1), (1, NULL)) v(x, label);
SELECT round(probability, 9) FROM ML.PREDICT(MODEL even, (SELECT 0 AS x));
--> 0.4

-- The greater label is the positive class, in any type.
CREATE MODEL dates OPTIONS (model_type = 'linear_svm')
AS SELECT x, if(x = 1, DATE '2020-01-01', DATE '2021-01-01') AS label FROM t;
SELECT predicted_label, probability > 0.5 FROM ML.PREDICT(MODEL dates, (SELECT 1.0 AS x));
--> 2020-01-01	false
CREATE MODEL lists OPTIONS (model_type = 'logistic_reg') AS SELECT x, array(x, 7) AS label FROM t;
SELECT predicted_label FROM ML.PREDICT(MODEL lists, (SELECT true AS x));
--> [1,7]
