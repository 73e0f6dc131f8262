-- Nine days of shopping on Taobao: traffic, conversion, loyalty, and features per user.
--
--   skep --hivevar data=DIR -f jobs/behavior.sql --report behavior.html
--
-- DIR holds UserBehavior.csv. kind is pv (a page view), cart, fav or buy, and ts is in seconds since 1970.

-- @title Nine days of shopping on Taobao

SET hive.cli.print.header=true;
SET hive.local.time.zone=Asia/Shanghai;
SET hivevar:first_day=2017-11-25;
SET hivevar:last_day=2017-12-03;
SET hivevar:session_pause=1800;

CREATE DATABASE IF NOT EXISTS behavior;
USE behavior;

DROP TABLE IF EXISTS log_file;
CREATE EXTERNAL TABLE log_file (user_id BIGINT, item_id BIGINT, cat_id INT, kind STRING, ts BIGINT)
ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '${data}/UserBehavior.csv';

-- What is missing, and what a wrong clock put outside the nine days. Those rows are left out from here on.
-- @chart table "The state of the log"
SELECT count(*) AS lines, count(*) - count(user_id) AS no_user, count(*) - count(item_id) AS no_item,
       count(*) - count(cat_id) AS no_category, count(*) - count(nullif(kind, '')) AS no_kind,
       count(*) - count(ts) AS no_time,
       count_if(to_date(from_unixtime(ts)) NOT BETWEEN '${first_day}' AND '${last_day}') AS stray_time
FROM log_file;

DROP TABLE IF EXISTS events;
CREATE TABLE events STORED AS ORC AS
SELECT user_id, item_id, cat_id, kind, ts, to_date(from_unixtime(ts)) AS day, hour(from_unixtime(ts)) AS hour
FROM log_file
WHERE user_id IS NOT NULL AND item_id IS NOT NULL AND cat_id IS NOT NULL AND kind <> ''
  AND to_date(from_unixtime(ts)) BETWEEN '${first_day}' AND '${last_day}';

-- @heading Shares and the funnel

-- @chart pie "Behaviour shares"
SELECT kind, count(*) AS events, round(100 * count(*) / sum(count(*)) OVER (), 2) AS percent
FROM events GROUP BY kind ORDER BY events DESC, kind;

-- A user passes a step if, for one and the same item, the first view, then the first cart or favourite, then a
-- purchase came in that order.
-- @chart funnel "From a view to a purchase"
WITH items AS (
    SELECT user_id, min(if(kind = 'pv', ts, NULL)) AS viewed, min(if(kind IN ('cart', 'fav'), ts, NULL)) AS kept,
           max(if(kind = 'buy', ts, NULL)) AS bought
    FROM events GROUP BY user_id, item_id),
people AS (
    SELECT max(CASE WHEN viewed <= kept AND kept <= bought THEN 3 WHEN viewed <= kept THEN 2
                    WHEN viewed IS NOT NULL THEN 1 ELSE 0 END) AS depth
    FROM items GROUP BY user_id)
SELECT count_if(depth >= 1) AS users_who_viewed, count_if(depth >= 2) AS then_kept, count_if(depth = 3) AS then_bought
FROM people;

-- @heading Traffic, in Beijing time

-- @chart line "Views by day" y=views
-- @chart line "Purchases by day" y=purchases
SELECT day, count_if(kind = 'pv') AS views, count_if(kind = 'buy') AS purchases, count(DISTINCT user_id) AS visitors
FROM events GROUP BY day ORDER BY day;

-- @chart bar "Views by hour of the day" y=views
-- @chart bar "Purchases by hour of the day" y=purchases
SELECT hour, count_if(kind = 'pv') AS views, count_if(kind = 'buy') AS purchases
FROM events GROUP BY hour ORDER BY hour;

-- Every hour of every day, the empty ones at zero.
-- @chart heatmap "Views by day and hour" y=day x=hour value=views
-- @chart line "Purchases hour by hour" x=time y=purchases
WITH calendar AS (
    SELECT day, hour
    FROM (SELECT explode(sequence(DATE '${first_day}', DATE '${last_day}')) AS day) days
    LATERAL VIEW explode(sequence(0, 23)) hours AS hour),
traffic AS (
    SELECT day, hour, count_if(kind = 'pv') AS views, count_if(kind = 'buy') AS purchases
    FROM events GROUP BY day, hour)
SELECT calendar.day, calendar.hour, coalesce(views, 0) AS views, coalesce(purchases, 0) AS purchases,
       printf('%s %02d:00', calendar.day, calendar.hour) AS time
FROM calendar LEFT JOIN traffic ON calendar.day = traffic.day AND calendar.hour = traffic.hour
ORDER BY day, hour;

-- @heading Loyalty

-- Of the users first seen on a day, how many were there one, three and seven days later.
-- It is NULL where that day lies past the log's end.
-- @chart table "Retention"
WITH visits AS (SELECT DISTINCT user_id, day FROM events),
     aged AS (SELECT min(day) OVER (PARTITION BY user_id) AS first_seen, day FROM visits)
SELECT first_seen, count_if(day = first_seen) AS users,
       if(datediff('${last_day}', first_seen) >= 1, count_if(datediff(day, first_seen) = 1), NULL) AS day_1,
       if(datediff('${last_day}', first_seen) >= 3, count_if(datediff(day, first_seen) = 3), NULL) AS day_3,
       if(datediff('${last_day}', first_seen) >= 7, count_if(datediff(day, first_seen) = 7), NULL) AS day_7
FROM aged GROUP BY first_seen ORDER BY first_seen;

-- A session ends with a pause of more than ${session_pause} seconds.
-- @chart table "Sessions"
WITH pauses AS (
    SELECT user_id, kind, ts, ts - lag(ts) OVER (PARTITION BY user_id ORDER BY ts) AS pause FROM events),
numbered AS (
    SELECT user_id, kind, ts,
           sum(if(pause <= ${session_pause}, 0, 1)) OVER (PARTITION BY user_id ORDER BY ts) AS session
    FROM pauses),
sessions AS (
    SELECT count(*) AS events, max(ts) - min(ts) AS seconds, count_if(kind = 'buy') AS purchases
    FROM numbered GROUP BY user_id, session)
SELECT count(*) AS sessions, round(avg(events), 2) AS mean_events, percentile(seconds, 0.5) AS median_seconds,
       count_if(events = 1) AS bounces, count_if(purchases > 0) AS with_purchase
FROM sessions;

-- @heading Features per user

-- They are kept for the models that predict who buys.
DROP TABLE IF EXISTS features;
CREATE TABLE features STORED AS ORC AS
SELECT user_id, count_if(kind = 'pv') AS views, count_if(kind = 'cart') AS carts, count_if(kind = 'fav') AS favourites,
       count_if(kind = 'buy') AS purchases, count(DISTINCT day) AS active_days,
       count(DISTINCT if(kind = 'buy', item_id, NULL)) AS items_bought,
       count(DISTINCT if(kind = 'buy', day, NULL)) AS days_with_purchase,
       max(if(kind = 'buy', day, NULL)) AS last_purchase
FROM events GROUP BY user_id;

-- @chart histogram "Additions to the cart per user" y=users
SELECT carts, count(*) AS users FROM features GROUP BY carts ORDER BY carts;

-- @chart histogram "Favourites per user" y=users
SELECT favourites, count(*) AS users FROM features GROUP BY favourites ORDER BY favourites;

-- @chart table "The mean buyer, and the mean user who did not buy"
SELECT purchases > 0 AS buyer, count(*) AS users, round(avg(views), 1) AS views, round(avg(carts), 1) AS carts,
       round(avg(favourites), 1) AS favourites, round(avg(active_days), 1) AS active_days
FROM features GROUP BY purchases > 0 ORDER BY buyer;

-- Each is set against the buyers' mean. The log has no prices, so items stand in for money.
-- @chart table "Buyers by recency, frequency and money"
WITH buyers AS (
    SELECT datediff('${last_day}', last_purchase) AS recency, days_with_purchase AS frequency, items_bought AS money
    FROM features WHERE purchases > 0),
scored AS (
    SELECT recency <= avg(recency) OVER () AS recent, frequency > avg(frequency) OVER () AS frequent,
           money > avg(money) OVER () AS big
    FROM buyers)
SELECT recent, frequent, big, count(*) AS buyers FROM scored GROUP BY recent, frequent, big
ORDER BY recent DESC, frequent DESC, big DESC;
