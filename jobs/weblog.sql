-- The server logs of a price comparison site: its traffic, and what one robot does to the figures.
--
--   skep --hivevar data=DIR -f jobs/weblog.sql --report weblog.html
--
-- DIR holds a log for each day under weblog/, and the registered users as weblog_users.csv.
-- Run it again when more logs have come: only their new lines are loaded.
-- action: csa adds a product to a comparison, fsa to the favourites. user_id is empty for an anonymous visitor.

-- @title Web log: traffic, and the users who are not on file

SET hive.cli.print.header=true;

CREATE DATABASE IF NOT EXISTS weblog;
USE weblog;

CREATE TABLE IF NOT EXISTS logged (
    request_type INT, session_id STRING, user_id STRING, path STRING, action STRING, ts DOUBLE, query STRING,
    category_id INT, shop_id STRING, product_id STRING, referrer STRING, sku_id BIGINT, results INT)
ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' STORED AS ORC;
COPY INTO logged FROM '${data}/weblog';

DROP TABLE IF EXISTS users;
CREATE EXTERNAL TABLE users (id STRING, registration_date STRING, registration_type INT, sex STRING, dob STRING)
ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '${data}/weblog_users.csv';

-- The log has seconds since 1970. This gives the time on the clocks of Athens, summer time included.
CREATE OR REPLACE VIEW requests AS
SELECT *, from_utc_timestamp(CAST(ts AS TIMESTAMP), 'Europe/Athens') AS local_time FROM logged;

DROP TABLE IF EXISTS unknown_users;
CREATE TABLE unknown_users STORED AS ORC AS
SELECT user_id, count(*) AS requests, count(DISTINCT to_date(local_time)) AS days,
       sort_array(collect_set(nullif(action, ''))) AS actions
FROM requests WHERE user_id <> '' AND NOT EXISTS (SELECT 1 FROM users WHERE users.id = requests.user_id)
GROUP BY user_id;

-- @heading The log

SELECT count(*) AS requests, count(DISTINCT session_id) AS sessions,
       count(DISTINCT nullif(user_id, '')) AS signed_in_users, min(to_date(local_time)) AS first_day,
       max(to_date(local_time)) AS last_day
FROM requests;

-- @chart line "Traffic by day"
SELECT to_date(local_time) AS day, count(*) AS requests, count(DISTINCT session_id) AS sessions
FROM requests GROUP BY to_date(local_time) ORDER BY day;

-- @chart bar "Traffic by hour, Athens time"
SELECT hour(local_time) AS hour, count(*) AS requests FROM requests GROUP BY hour(local_time) ORDER BY hour;

-- @chart heatmap "Traffic by day and hour"
SELECT to_date(local_time) AS day, hour(local_time) AS hour, count(*) AS requests
FROM requests GROUP BY to_date(local_time), hour(local_time) ORDER BY day, hour;

-- @chart bar "The commonest searches"
SELECT query, count(*) AS searches FROM logged WHERE path = '/search' AND query <> ''
GROUP BY query ORDER BY searches DESC, query LIMIT 10;

-- @heading Users who are not on file

-- The log has them signed in, and the users file lacks them.
-- @chart table "The busiest unknown users"
SELECT user_id AS unknown_user, requests, days, actions FROM unknown_users ORDER BY requests DESC, user_id LIMIT 10;

-- @chart bar "The busiest users of all"
SELECT user_id, count(*) AS requests FROM logged WHERE user_id <> ''
GROUP BY user_id ORDER BY requests DESC, user_id LIMIT 10;

-- Anonymous visitors count in both.
-- @chart bar "The top actions, with and without the unknown users"
SELECT action, count(*) AS all_requests, count_if(unknown_users.user_id IS NULL) AS without_unknown_users
FROM logged LEFT JOIN unknown_users ON logged.user_id = unknown_users.user_id WHERE action <> ''
GROUP BY action ORDER BY all_requests DESC, action;

-- @chart line "Actions by day, with and without the unknown users"
SELECT to_date(local_time) AS day, count(*) AS all_actions,
       count_if(unknown_users.user_id IS NULL) AS without_unknown_users
FROM requests LEFT JOIN unknown_users ON requests.user_id = unknown_users.user_id WHERE action <> ''
GROUP BY to_date(local_time) ORDER BY day;
