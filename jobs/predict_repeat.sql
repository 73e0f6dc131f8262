-- Which of a merchant's new Double 11 customers will come back?
--
--   skep --hivevar data=DIR -f jobs/predict_repeat.sql
--
-- DIR holds user_log.csv, train.csv and test.csv, with or without their header lines. The table `predictions` gets a
-- probability for each row of test.csv that has no label.
-- action: 0 click, 1 add to cart, 2 buy, 3 follow.   label: 1 came back, 0 did not, -1 out of scope.

-- @title Who comes back?

SET hive.cli.print.header=true;
SET hivevar:seed=42;
SET hivevar:trees=200;

CREATE DATABASE IF NOT EXISTS predict_repeat;
USE predict_repeat;

DROP TABLE IF EXISTS log_file;
CREATE EXTERNAL TABLE log_file (
    user_id BIGINT, item_id BIGINT, cat_id INT, merchant_id INT, brand_id INT, month INT, day INT, action INT,
    age_range INT, gender INT, province STRING)
ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '${data}/user_log.csv';

DROP TABLE IF EXISTS train_file;
CREATE EXTERNAL TABLE train_file (user_id BIGINT, age_range INT, gender INT, merchant_id INT, label INT)
ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '${data}/train.csv';

DROP TABLE IF EXISTS test_file;
CREATE EXTERNAL TABLE test_file (user_id BIGINT, age_range INT, gender INT, merchant_id INT, label INT)
ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '${data}/test.csv';

-- What each user did at each merchant. The users' and the merchants' own features are sums of these.

DROP TABLE IF EXISTS dealings;
CREATE TABLE dealings STORED AS ORC AS
SELECT user_id, merchant_id, count(*) AS events, count_if(action = 1) AS carts, count_if(action = 2) AS purchases,
       count_if(action = 3) AS follows, count(DISTINCT item_id) AS items, count(DISTINCT 100 * month + day) AS days,
       count_if(month = 11 AND day = 11) AS festival_events
FROM log_file GROUP BY user_id, merchant_id;

-- A row for each customer, labelled or not. Age and gender are codes, so they become categories. A customer who is
-- missing from the log has done nothing. No feature is computed from the labels.

DROP TABLE IF EXISTS customers;
CREATE TABLE customers STORED AS ORC AS
WITH listed AS (
    SELECT * FROM train_file WHERE label IN (0, 1) UNION ALL SELECT * FROM test_file WHERE label IS NULL),
users AS (
    SELECT user_id, sum(events) AS events, sum(purchases) AS purchases, count_if(purchases > 0) AS merchants,
           count_if(purchases > 1) AS favoured
    FROM dealings GROUP BY user_id),
merchants AS (
    SELECT merchant_id, count(*) AS visitors, count_if(purchases > 0) AS buyers, count_if(purchases > 1) AS regulars
    FROM dealings GROUP BY merchant_id)
SELECT c.user_id, c.merchant_id, c.label, hash_fraction(c.user_id, ${seed}) >= 0.7 AS held_out,
       cast(coalesce(c.age_range, 0) AS STRING) AS age, cast(coalesce(c.gender, 2) AS STRING) AS gender,
       ln(1 + coalesce(d.events, 0)) AS log_events, coalesce(d.carts, 0) AS carts,
       coalesce(d.purchases, 0) AS purchases, coalesce(d.follows > 0, false) AS follows,
       ln(1 + coalesce(d.items, 0)) AS log_items, ln(1 + coalesce(d.days, 0)) AS log_days,
       d.festival_events / d.events AS festival_share,
       ln(1 + coalesce(u.events, 0)) AS log_user_events, u.purchases / u.events AS user_purchase_share,
       u.favoured / u.merchants AS user_loyalty,
       ln(1 + coalesce(m.visitors, 0)) AS log_merchant_visitors, m.buyers / m.visitors AS merchant_conversion,
       m.regulars / m.buyers AS merchant_loyalty
FROM listed c
LEFT JOIN dealings d ON d.user_id = c.user_id AND d.merchant_id = c.merchant_id
LEFT JOIN users u ON u.user_id = c.user_id
LEFT JOIN merchants m ON m.merchant_id = c.merchant_id;

-- The split is by user, so that nobody is on both sides of it.
-- @chart table "The split"
SELECT held_out, count(*) AS customers, sum(label) AS came_back
FROM customers WHERE label IS NOT NULL GROUP BY held_out ORDER BY held_out;

SET hivevar:features=age, gender, log_events, carts, purchases, follows, log_items, log_days, festival_share,
    log_user_events, user_purchase_share, user_loyalty, log_merchant_visitors, merchant_conversion, merchant_loyalty;

CREATE OR REPLACE VIEW training AS SELECT ${features}, label FROM customers WHERE label IS NOT NULL AND NOT held_out;
CREATE OR REPLACE VIEW testing AS SELECT * FROM customers WHERE label IS NOT NULL AND held_out;

CREATE OR REPLACE MODEL regression OPTIONS (model_type = 'logistic_reg') AS SELECT * FROM training;
CREATE OR REPLACE MODEL svm OPTIONS (model_type = 'linear_svm') AS SELECT * FROM training;
CREATE OR REPLACE MODEL forest
OPTIONS (model_type = 'random_forest_classifier', num_trees = ${trees}, max_depth = 8, min_samples_leaf = 50,
         seed = ${seed})
AS SELECT * FROM training;

-- About one customer in sixteen comes back, so a probability of a half is rare, and accuracy says little. roc_auc
-- shows how well the customers are ranked. Precision and recall are for a mailing to those above one in ten.
-- @chart table "Scores on the held-out users"
SELECT model, round(roc_auc, 4) AS roc_auc, round(log_loss, 4) AS log_loss, round(precision, 4) AS precision,
       round(recall, 4) AS recall
FROM (SELECT 'regression' AS model, * FROM ML.EVALUATE(MODEL regression, TABLE testing, threshold = 0.1)
      UNION ALL SELECT 'svm' AS model, * FROM ML.EVALUATE(MODEL svm, TABLE testing, threshold = 0.1)
      UNION ALL SELECT 'forest' AS model, * FROM ML.EVALUATE(MODEL forest, TABLE testing, threshold = 0.1)) models;

-- @chart line "ROC curves" x=false_positive_rate y=true_positive_rate by=curve
SELECT curve, round(false_positive_rate, 2) AS false_positive_rate, round(max(recall), 3) AS true_positive_rate
FROM (SELECT 'regression' AS curve, false_positive_rate, recall FROM ML.ROC_CURVE(MODEL regression, TABLE testing)
      UNION ALL SELECT 'forest', false_positive_rate, recall FROM ML.ROC_CURVE(MODEL forest, TABLE testing)
      UNION ALL SELECT 'chance', 0, 0 UNION ALL SELECT 'chance', 1, 1) curves
GROUP BY 1, 2 ORDER BY 1, 2;

-- @chart bar "What the forest goes by"
SELECT feature, round(importance, 4) AS importance FROM ML.FEATURE_IMPORTANCE(MODEL forest)
ORDER BY importance DESC, feature;

-- The forest that answers learns from every labelled customer.

CREATE OR REPLACE MODEL returns
OPTIONS (model_type = 'random_forest_classifier', num_trees = ${trees}, max_depth = 8, min_samples_leaf = 50,
         seed = ${seed})
AS SELECT ${features}, label FROM customers WHERE label IS NOT NULL;

DROP TABLE IF EXISTS predictions;
CREATE TABLE predictions STORED AS ORC AS
SELECT user_id, merchant_id, probability
FROM ML.PREDICT(MODEL returns, (SELECT * FROM customers WHERE label IS NULL))
ORDER BY user_id, merchant_id;

-- @chart table "Predictions"
SELECT count(*) AS predictions, round(avg(probability), 4) AS mean_probability FROM predictions;

-- @chart table "The likeliest to come back"
SELECT user_id, merchant_id, round(probability, 4) AS probability FROM predictions
ORDER BY probability DESC, user_id, merchant_id LIMIT 10;
