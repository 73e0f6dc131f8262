-- Who buys? Logistic regression and a random forest on every user of the Taobao log.
--
--   skep --hivevar data=DIR -f jobs/predict_buyers.sql
--
-- DIR holds UserBehavior.csv. kind is pv (a page view), cart, fav or buy, and ts is in seconds since 1970.

-- @title Who buys?

SET hive.cli.print.header=true;
SET hive.local.time.zone=Asia/Shanghai;
SET hivevar:first_day=2017-11-25;
SET hivevar:cut_day=2017-12-02;
SET hivevar:last_day=2017-12-03;
SET hivevar:seed=42;
SET hivevar:trees=200;

CREATE DATABASE IF NOT EXISTS predict_buyers;
USE predict_buyers;

DROP TABLE IF EXISTS log_file;
CREATE EXTERNAL TABLE log_file (user_id BIGINT, item_id BIGINT, cat_id INT, kind STRING, ts BIGINT)
ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '${data}/UserBehavior.csv';

-- One reading of the log serves both questions below. Events outside the nine days come from wrong clocks.

DROP TABLE IF EXISTS user_days;
CREATE TABLE user_days STORED AS ORC AS
SELECT user_id, day, count_if(kind = 'pv') AS views, count_if(kind = 'cart') AS carts,
       count_if(kind = 'fav') AS favourites, count_if(kind = 'buy') AS purchases
FROM (SELECT user_id, kind, cast(to_date(from_unixtime(ts)) AS DATE) AS day FROM log_file) events
WHERE user_id IS NOT NULL AND day BETWEEN DATE '${first_day}' AND DATE '${last_day}'
GROUP BY user_id, day;

-- @heading Buyers within the nine days

-- The first question: did a user buy in the nine days, given what else they did in them?
-- Seven users in ten train the models, and the others test them.

DROP TABLE IF EXISTS users;
CREATE TABLE users STORED AS ORC AS
SELECT user_id, hash_fraction(user_id, ${seed}) >= 0.7 AS held_out, sum(views) AS views,
       if(sum(carts) > 0, 1, 0) AS has_cart, sum(carts) AS carts,
       if(sum(favourites) > 0, 1, 0) AS has_favourite, sum(favourites) AS favourites,
       if(sum(purchases) > 0, 1, 0) AS label
FROM user_days GROUP BY user_id;

CREATE OR REPLACE VIEW training AS
SELECT views, has_cart, carts, has_favourite, favourites, label FROM users WHERE NOT held_out;
CREATE OR REPLACE VIEW testing AS SELECT * FROM users WHERE held_out;

-- @chart table "The split"
SELECT held_out, count(*) AS users, sum(label) AS buyers FROM users GROUP BY held_out ORDER BY held_out;

-- Spearman's rank correlation of each pair of features.
-- @chart heatmap "Correlation of the features"
SELECT feature, round(spearman(x, views), 3) AS views, round(spearman(x, has_cart), 3) AS has_cart,
       round(spearman(x, carts), 3) AS carts, round(spearman(x, has_favourite), 3) AS has_favourite,
       round(spearman(x, favourites), 3) AS favourites
FROM users LATERAL VIEW stack(5, 1, 'views', views, 2, 'has_cart', cast(has_cart AS BIGINT), 3, 'carts', carts,
                              4, 'has_favourite', cast(has_favourite AS BIGINT), 5, 'favourites', favourites) pairs
     AS place, feature, x
GROUP BY place, feature ORDER BY place;

CREATE OR REPLACE MODEL regression OPTIONS (model_type = 'logistic_reg') AS SELECT * FROM training;
CREATE OR REPLACE MODEL forest
OPTIONS (model_type = 'random_forest_classifier', num_trees = ${trees}, max_depth = 10, min_samples_leaf = 20,
         seed = ${seed})
AS SELECT * FROM training;

-- Most users buy, so "buys" for everyone scores the baseline. Only accuracy above that has been learned.
-- @chart table "Scores on the held-out users"
SELECT model, round(accuracy, 4) AS accuracy, round(baseline_accuracy, 4) AS baseline_accuracy,
       round(log_loss, 4) AS log_loss, round(roc_auc, 4) AS roc_auc
FROM (SELECT 'regression' AS model, * FROM ML.EVALUATE(MODEL regression, TABLE testing)
      UNION ALL SELECT 'forest' AS model, * FROM ML.EVALUATE(MODEL forest, TABLE testing)) both_models;

-- @chart line "ROC curves" x=false_positive_rate y=true_positive_rate by=curve
SELECT curve, round(false_positive_rate, 2) AS false_positive_rate, round(max(recall), 3) AS true_positive_rate
FROM (SELECT 'regression' AS curve, false_positive_rate, recall FROM ML.ROC_CURVE(MODEL regression, TABLE testing)
      UNION ALL SELECT 'forest', false_positive_rate, recall FROM ML.ROC_CURVE(MODEL forest, TABLE testing)
      UNION ALL SELECT 'chance', 0, 0 UNION ALL SELECT 'chance', 1, 1) curves
GROUP BY 1, 2 ORDER BY 1, 2;

-- @chart bar "Weights of the regression"
SELECT feature, round(weight, 4) AS weight FROM ML.WEIGHTS(MODEL regression);

-- @chart table "What the regression says"
SELECT * FROM ML.CONFUSION_MATRIX(MODEL regression, TABLE testing);

-- @chart table "By class"
SELECT label, round(precision, 3) AS precision, round(recall, 3) AS recall, round(f1_score, 3) AS f1_score, support
FROM ML.CLASSIFICATION_REPORT(MODEL regression, TABLE testing);

-- @chart bar "What the forest goes by"
SELECT feature, round(importance, 4) AS importance FROM ML.FEATURE_IMPORTANCE(MODEL forest);

-- @chart table "What the forest says"
SELECT * FROM ML.CONFUSION_MATRIX(MODEL forest, TABLE testing);

-- @chart table "By class"
SELECT label, round(precision, 3) AS precision, round(recall, 3) AS recall, round(f1_score, 3) AS f1_score, support
FROM ML.CLASSIFICATION_REPORT(MODEL forest, TABLE testing);

-- @heading A forecast of the last two days

-- The second question is a true forecast. Above, a cart filled after a purchase helps to "predict" it. Here the
-- features come from before the cut day, and the label from that day on. The classes are weighted to count equally.

DROP TABLE IF EXISTS outlook;
CREATE TABLE outlook STORED AS ORC AS
SELECT user_id, hash_fraction(user_id, ${seed}) >= 0.7 AS held_out, sum(if(is_early, views, 0)) AS views,
       sum(if(is_early, carts, 0)) AS carts, sum(if(is_early, favourites, 0)) AS favourites,
       sum(if(is_early, purchases, 0)) AS purchases, count_if(is_early) AS active_days,
       datediff('${cut_day}', max(if(is_early, day, NULL))) AS days_away,
       max(if(NOT is_early AND purchases > 0, 1, 0)) AS label
FROM (SELECT *, day < DATE '${cut_day}' AS is_early FROM user_days) days
GROUP BY user_id HAVING count_if(is_early) > 0;

CREATE OR REPLACE VIEW outlook_training AS
SELECT views, carts, favourites, purchases, active_days, days_away, label FROM outlook WHERE NOT held_out;
CREATE OR REPLACE VIEW outlook_testing AS SELECT * FROM outlook WHERE held_out;

CREATE OR REPLACE MODEL outlook_regression OPTIONS (model_type = 'logistic_reg', auto_class_weights = true)
AS SELECT * FROM outlook_training;
CREATE OR REPLACE MODEL outlook_forest
OPTIONS (model_type = 'random_forest_classifier', auto_class_weights = true, num_trees = ${trees}, max_depth = 10,
         min_samples_leaf = 20, seed = ${seed})
AS SELECT * FROM outlook_training;

-- @chart table "Scores of the forecast"
SELECT forecast, round(accuracy, 4) AS accuracy, round(baseline_accuracy, 4) AS baseline_accuracy,
       round(precision, 4) AS precision, round(recall, 4) AS recall, round(roc_auc, 4) AS roc_auc
FROM (SELECT 'regression' AS forecast, * FROM ML.EVALUATE(MODEL outlook_regression, TABLE outlook_testing)
      UNION ALL
      SELECT 'forest' AS forecast, * FROM ML.EVALUATE(MODEL outlook_forest, TABLE outlook_testing)) both_models;

-- @chart bar "What the forecast goes by"
SELECT feature AS early_feature, round(importance, 4) AS importance FROM ML.FEATURE_IMPORTANCE(MODEL outlook_forest);
