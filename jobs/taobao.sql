-- Double 11 on Tmall: who bought what, and which customers came back.
--
--   skep --hivevar data=DIR -f jobs/taobao.sql --report taobao.html
--
-- DIR holds user_log.csv, train.csv and test.csv, with or without their header lines.
-- action: 0 click, 1 add to cart, 2 buy, 3 follow.   gender: 0 female, 1 male, 2 unknown.
-- age: 1 under 18, 2 to 24, 3 to 29, 4 to 34, 5 to 39, 6 to 49, 7 and 8 older, 0 unknown.
-- label: 1 came back, 0 did not, -1 out of scope, empty to be predicted.

-- @title Double 11 on Tmall

SET hive.cli.print.header=true;
SET hive.exec.dynamic.partition.mode=nonstrict;
SET hivevar:category=1280;
SET hivevar:brand=2661;

CREATE DATABASE IF NOT EXISTS taobao;
USE taobao;

-- The files, read where they lie.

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

-- The stored tables. An empty age or gender becomes the code for unknown.

DROP TABLE IF EXISTS user_log;
CREATE TABLE user_log (
    user_id BIGINT, item_id BIGINT, cat_id INT, merchant_id INT, brand_id INT, month INT, day INT, action INT,
    gender INT, province STRING)
PARTITIONED BY (age INT) STORED AS ORC;
INSERT OVERWRITE TABLE user_log PARTITION (age)
SELECT user_id, item_id, cat_id, merchant_id, brand_id, month, day, action, coalesce(gender, 2), province,
       coalesce(age_range, 0)
FROM log_file;

DROP TABLE IF EXISTS train;
CREATE TABLE train (user_id BIGINT, gender INT, merchant_id INT, label INT) PARTITIONED BY (age INT) STORED AS ORC;
INSERT OVERWRITE TABLE train PARTITION (age)
SELECT user_id, coalesce(gender, 2), merchant_id, label, coalesce(age_range, 0) FROM train_file WHERE label IN (0, 1);

DROP TABLE IF EXISTS test;
CREATE TABLE test STORED AS ORC AS
SELECT user_id, coalesce(gender, 2) AS gender, merchant_id, coalesce(age_range, 0) AS age
FROM test_file WHERE label IS NULL;

CREATE OR REPLACE VIEW purchases AS SELECT * FROM user_log WHERE action = 2;
CREATE OR REPLACE VIEW festival AS SELECT * FROM user_log WHERE month = 11 AND day = 11;

-- @heading The log as a whole

SELECT count(*) AS events, count(DISTINCT user_id) AS users FROM user_log;

-- @chart pie "Shares of the actions"
SELECT CASE action WHEN 0 THEN 'click' WHEN 1 THEN 'add to cart' WHEN 2 THEN 'buy' ELSE 'follow' END AS kind,
       count(*) AS events
FROM user_log GROUP BY action ORDER BY events DESC, kind;

-- @chart line "Events by day"
SELECT printf('%02d-%02d', month, day) AS date_of_year, count(*) AS events, count_if(action = 2) AS purchases
FROM user_log GROUP BY month, day ORDER BY date_of_year;

-- @chart bar "Distinct users by age group, exactly and by HyperLogLog" y=exact_users,estimated_users
SELECT age, events, exact_users, estimated_users,
       round(100 * (estimated_users - exact_users) / exact_users, 2) AS error_percent
FROM (SELECT age, count(*) AS events, count(DISTINCT user_id) AS exact_users,
             approx_count_distinct(user_id) AS estimated_users
      FROM user_log GROUP BY age) ages
ORDER BY age;

-- An event that stands more than once may be an order placed to inflate sales.
-- @chart table "Events that stand only once"
SELECT count(*) AS unrepeated_events
FROM (SELECT count(*) AS copies FROM user_log
      GROUP BY user_id, item_id, cat_id, merchant_id, brand_id, month, day, action) events
WHERE copies = 1;

-- @heading The buyers

-- @chart bar "Buyers by age and gender" by=sex
SELECT array('unknown', 'under 18', '18 to 24', '25 to 29', '30 to 34', '35 to 39', '40 to 49', '50 and over')[band]
           AS age_group,
       array('female', 'male', 'unknown')[gender] AS sex, count(DISTINCT user_id) AS buyers
FROM (SELECT least(age, 7) AS band, gender, user_id FROM purchases) banded
GROUP BY band, gender ORDER BY band, gender;

-- @chart histogram "Purchases per buyer" y=buyers
SELECT purchases, count(*) AS buyers FROM (SELECT count(*) AS purchases FROM purchases GROUP BY user_id) counted
GROUP BY purchases ORDER BY purchases;

SELECT count(DISTINCT user_id) AS buyers_under_18_or_over_49 FROM purchases WHERE age IN (1, 7, 8);

SELECT ${category} AS cat_id, count(DISTINCT user_id) AS women_who_bought
FROM purchases WHERE gender = 0 AND cat_id = ${category};

DROP TABLE IF EXISTS frequent_buyers;
CREATE TABLE frequent_buyers AS
SELECT user_id, count(*) AS purchases FROM purchases GROUP BY user_id HAVING count(*) > 5;
-- @chart bar "The most frequent buyers"
SELECT user_id AS frequent_buyer, purchases FROM frequent_buyers ORDER BY purchases DESC, user_id LIMIT 10;

DROP TABLE IF EXISTS brand_purchases;
CREATE TABLE brand_purchases AS
SELECT brand_id, count(*) AS purchases FROM purchases WHERE brand_id IS NOT NULL GROUP BY brand_id ORDER BY brand_id;
-- @chart bar "The best-selling brands"
SELECT brand_id, purchases FROM brand_purchases ORDER BY purchases DESC, brand_id LIMIT 10;

-- @heading The day itself

SELECT count(DISTINCT user_id) AS festival_visitors,
       count(DISTINCT CASE WHEN action = 3 THEN user_id END) AS followers,
       count(DISTINCT CASE WHEN action = 2 THEN user_id END) AS buyers
FROM festival;

SELECT ${brand} AS brand_id, count(*) AS festival_purchases FROM festival WHERE action = 2 AND brand_id = ${brand};

-- @chart pie "Purchases on 11 November by gender"
SELECT CASE gender WHEN 0 THEN 'female' WHEN 1 THEN 'male' ELSE 'unknown' END AS buyer, count(*) AS festival_purchases
FROM festival WHERE action = 2 GROUP BY gender ORDER BY buyer;

-- @chart bar "The five best-selling categories"
SELECT cat_id, count(*) AS festival_purchases FROM festival WHERE action = 2
GROUP BY cat_id ORDER BY festival_purchases DESC, cat_id LIMIT 5;

-- The four municipalities end in 市, "city", which maps leave out.
-- @chart bar "The ten provinces that bought most"
SELECT place AS province, count(*) AS festival_purchases
FROM (SELECT if(province LIKE '%市', substr(province, 1, length(province) - 1), province) AS place
      FROM festival WHERE action = 2) places
GROUP BY place ORDER BY festival_purchases DESC, place LIMIT 10;

-- @heading The repeat customers

SELECT count(*) AS labelled_pairs, count(DISTINCT CASE WHEN label = 1 THEN user_id END) AS repeat_customers,
       round(100 * avg(label), 2) AS repeat_percent
FROM train;

SELECT count(*) AS pairs_to_predict FROM test;

-- @chart bar "The merchants with the most repeat customers"
SELECT merchant_id, count(DISTINCT user_id) AS repeat_customers FROM train WHERE label = 1
GROUP BY merchant_id ORDER BY repeat_customers DESC, merchant_id LIMIT 10;

-- 1 is under 18, 7 and 8 are 50 and over, and 0 is unknown.
-- @chart bar "Repeat customers by age group"
SELECT age, count(DISTINCT user_id) AS repeat_customers FROM train WHERE label = 1 GROUP BY age ORDER BY age;

-- What they had bought from the merchant that they came back to.
-- @chart bar "The repeat customers' items"
SELECT purchases.item_id, count(*) AS bought_by_repeat_customers
FROM purchases JOIN train ON purchases.user_id = train.user_id AND purchases.merchant_id = train.merchant_id
WHERE train.label = 1
GROUP BY purchases.item_id ORDER BY bought_by_repeat_customers DESC, item_id LIMIT 10;

-- Every user and merchant who have met, by either file.
-- @chart table "The first pairs of user and merchant"
SELECT user_id, merchant_id FROM user_log
UNION
SELECT user_id, merchant_id FROM train
ORDER BY user_id, merchant_id LIMIT 15;

DROP TABLE IF EXISTS returns_to;
CREATE TABLE returns_to AS SELECT map(user_id, merchant_id) AS merchant_by_user FROM train WHERE label = 1;
-- @chart table "The first repeat customers, as maps"
SELECT merchant_by_user FROM returns_to
ORDER BY map_keys(merchant_by_user)[0], map_values(merchant_by_user)[0] LIMIT 5;
