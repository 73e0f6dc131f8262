-- The pipeline's second step. It reads only the tables that jobs/taobao.sql has stored.

-- @title Double 11: what there is to train on

SET hive.cli.print.header=true;
USE taobao;

-- @chart line "Purchases by day" x=day y=purchases
SELECT printf('%02d-%02d', month, day) AS day, count(*) AS purchases FROM purchases GROUP BY 1 ORDER BY 1;

-- @chart bar "Customers who came back, by age" x=age y=percent
SELECT age, count(*) AS customers, round(100 * avg(label), 1) AS percent FROM train GROUP BY age ORDER BY age;

-- A customer with no events at the merchant has no features.
SELECT count(*) AS customers, count(*) - count(seen.user_id) AS without_events
FROM train LEFT JOIN (SELECT DISTINCT user_id, merchant_id FROM user_log) seen
    ON seen.user_id = train.user_id AND seen.merchant_id = train.merchant_id;
