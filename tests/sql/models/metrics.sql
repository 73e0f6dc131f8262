-- The model gives x = 0, 1 and 2 the probabilities 0.25, 0.5 and 0.75, and more to greater x.
CREATE MODEL m OPTIONS (model_type = 'logistic_reg', l2_reg = 0)
AS SELECT * FROM (VALUES (0, 0), (0, 0), (0, 0), (0, 1), (2, 0), (2, 1), (2, 1), (2, 1)) v(x, label);

-- Of the 3 * 5 pairs of a positive and a negative row, 6 + 0 are in order and 4 + 3 are tied: 9.5 / 15.
CREATE TABLE t AS SELECT * FROM (VALUES ('a', 2, 1), ('b', 2, 1), ('c', 0, 1), ('d', 2, 0), ('e', 2, 0), ('f', 0, 0),
                                        ('g', 0, 0), ('h', 0, 0), ('i', 2, NULL)) v(id, x, label);
SELECT accuracy, baseline_accuracy, precision, round(3 * recall, 9), round(7 * f1_score, 9),
       round(8 * log_loss + 5 * ln(0.75) + 3 * ln(0.25) + 1, 9), round(15 * roc_auc, 9)
FROM ML.EVALUATE(MODEL m, TABLE t);
--> 0.625	0.625	0.5	2.0	4.0	1.0	9.5
SELECT * FROM ML.CONFUSION_MATRIX(MODEL m, TABLE t);
--> 0	3	2
--> 1	1	2
SELECT * FROM ML.CONFUSION_MATRIX(MODEL m, TABLE t, threshold = 0.9);
--> 0	5	0
--> 1	3	0
SELECT label, round(precision, 5), round(recall, 4), round(f1_score, 4), support
FROM ML.CLASSIFICATION_REPORT(MODEL m, TABLE t);
--> 0	0.75	0.6	0.6667	5
--> 1	0.5	0.6667	0.5714	3
--> macro avg	0.625	0.6333	0.619	8
--> weighted avg	0.65625	0.625	0.631	8
SELECT round(threshold, 6), round(recall, 4), false_positive_rate, true_positives, false_positives, true_negatives,
       false_negatives
FROM ML.ROC_CURVE(MODEL m, TABLE t);
--> 0.75	0.6667	0.4	2	2	3	1
--> 0.25	1.0	1.0	3	5	0	0

-- Many steps, which the ranks share. The odd numbers below 100 are positive, and the k-th lies above k even ones.
CREATE VIEW many AS SELECT n / 50 AS x, n % 2 AS label FROM (SELECT explode(sequence(0, 99)) AS n) e;
SELECT round(2500 * roc_auc, 6) FROM ML.EVALUATE(MODEL m, TABLE many);
--> 1275.0
SELECT count(*), sum(true_positives + false_positives) FROM ML.ROC_CURVE(MODEL m, TABLE many);
--> 100	5050

-- With one class there is no curve to measure.
SELECT baseline_accuracy, recall, roc_auc FROM ML.EVALUATE(MODEL m, (SELECT * FROM t WHERE label = 0));
--> 1.0	0.0	NULL

-- Predictions keep the order of their rows, and are a table like any other.
SELECT id, predicted_label
FROM ML.PREDICT(MODEL m, (SELECT * FROM t WHERE id > 'f' UNION ALL SELECT * FROM t WHERE id < 'd'))
WHERE id <> 'b' AND probability < 1;
--> g	0
--> h	0
--> i	1
--> a	1
--> c	0
SELECT id FROM ML.PREDICT(MODEL m, TABLE t, threshold = 0.2) WHERE predicted_label = 1 LIMIT 3;
--> a
--> b
--> c
WITH low AS (SELECT * FROM t WHERE x = 0)
SELECT count(*) FROM ML.PREDICT(MODEL m, TABLE low) p JOIN t ON t.id = p.id AND t.label = p.predicted_label;
--> 3
SELECT count(*) FROM ML.PREDICT(MODEL m, (SELECT * FROM t WHERE x > 5));
--> 0

SELECT * FROM ML.EVALUATE(MODEL m, (SELECT x, 2 * label AS label FROM t));
--! label label is 2 in a row, and the classes of model m are 0 and 1
SELECT * FROM ML.EVALUATE(MODEL m, (SELECT * FROM t WHERE id = 'i'));
--! no row with a label
SELECT * FROM ML.EVALUATE(MODEL m, (SELECT x FROM t));
--! no column label, which is the model's label
SELECT * FROM ML.PREDICT(MODEL m, (SELECT id FROM t));
--! no column x, which is the model's feature
SELECT * FROM ML.PREDICT(MODEL m, (SELECT id AS x FROM t));
--! feature x is string here, and was a number
SELECT * FROM ML.PREDICT(MODEL m);
--! ML.PREDICT takes a model and rows
SELECT * FROM ML.PREDICT(TABLE t, MODEL m);
--! ML.PREDICT takes a model and rows
SELECT * FROM ML.PREDICT(MODEL m, TABLE t, threshold = 2);
--! threshold must be a number from 0 to 1
SELECT * FROM ML.FEATURE_IMPORTANCE(MODEL m);
--! is a logistic_reg, which has no importance
