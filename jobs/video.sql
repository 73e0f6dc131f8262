-- Rankings from a crawl of YouTube.
--
--   skep --hivevar data=DIR -f jobs/video.sql --report video.html
--
-- DIR holds the raw crawl as crawl/0.txt, crawl/1.txt and so on, and the uploaders as video_user.txt.

-- @title YouTube rankings

SET hive.cli.print.header=true;
SET hive.exec.dynamic.partition.mode=nonstrict;
SET hivevar:category=Music;

CREATE DATABASE IF NOT EXISTS video;
USE video;

-- In the crawl, tabs part the related ids as well as the columns, so the last column takes the rest of the line.

DROP TABLE IF EXISTS crawl_file;
CREATE EXTERNAL TABLE crawl_file (
    video_id STRING, uploader STRING, age INT, category STRING, length INT, views BIGINT, rate DOUBLE, ratings INT,
    comments INT, related STRING)
ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t' LOCATION '${data}/crawl/[0-9]*.txt'
TBLPROPERTIES ('serialization.last.column.takes.rest' = 'true');

DROP TABLE IF EXISTS uploader_file;
CREATE EXTERNAL TABLE uploader_file (uploader STRING, videos INT, friends INT)
ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t' LOCATION '${data}/video_user.txt';

-- The clean-up. A row with fewer than nine fields is a video that was gone when the crawler came, and is dropped.
-- "Film & Animation" becomes two categories.

DROP TABLE IF EXISTS videos;
CREATE TABLE videos STORED AS ORC AS
SELECT video_id, uploader, age, split(replace(category, ' ', ''), '&') AS categories, length, views, rate, ratings,
       comments, split(related, '\t') AS related
FROM crawl_file WHERE comments IS NOT NULL;

DROP TABLE IF EXISTS uploaders;
CREATE TABLE uploaders STORED AS ORC AS SELECT * FROM uploader_file;

DROP TABLE IF EXISTS by_category;
CREATE TABLE by_category (video_id STRING, uploader STRING, views BIGINT, rate DOUBLE, ratings INT, comments INT)
PARTITIONED BY (category STRING) STORED AS ORC;
INSERT OVERWRITE TABLE by_category PARTITION (category)
SELECT video_id, uploader, views, rate, ratings, comments, category
FROM videos LATERAL VIEW explode(categories) listed AS category;

SELECT count(*) AS videos, sum(views) AS views FROM videos;

-- @heading The most viewed videos

-- @chart bar "The ten most viewed"
SELECT video_id, uploader, categories, views FROM videos ORDER BY views DESC, video_id LIMIT 10;

-- @chart bar "The categories of the 20 most viewed"
WITH best AS (SELECT video_id, views, categories FROM videos ORDER BY views DESC, video_id LIMIT 20)
SELECT category, count(*) AS videos_in_top_20 FROM best LATERAL VIEW explode(categories) listed AS category
GROUP BY category ORDER BY videos_in_top_20 DESC, category;

-- A video counts once for each link to it, and only if the crawl reached it.
-- @chart bar "Where the 50 most viewed lead" x=category y=links_from_top_50
WITH best AS (SELECT video_id, views, related FROM videos ORDER BY views DESC, video_id LIMIT 50),
     links AS (SELECT explode(related) AS target FROM best)
SELECT rank() OVER (ORDER BY count(*) DESC) AS place, category, count(*) AS links_from_top_50
FROM links JOIN by_category ON links.target = by_category.video_id
GROUP BY category ORDER BY place, category;

-- @chart scatter "Ratings against views, among the 50 most viewed"
SELECT views, ratings FROM videos ORDER BY views DESC, video_id LIMIT 50;

-- @heading The categories

-- @chart bar "The ten largest categories"
SELECT category, count(*) AS videos FROM by_category GROUP BY category ORDER BY videos DESC, category LIMIT 10;

-- @chart bar "Distinct uploaders, exactly and by HyperLogLog"
SELECT category, count(DISTINCT uploader) AS exact_uploaders, approx_count_distinct(uploader) AS estimated_uploaders
FROM by_category GROUP BY category ORDER BY category;

-- This reads one partition.

-- @chart bar "The most viewed in ${category}" x=video_id
SELECT category, video_id, views FROM by_category WHERE category = '${category}' ORDER BY views DESC, video_id LIMIT 10;

-- @chart table "The ten most viewed of each category"
SELECT category, place, video_id, views
FROM (SELECT category, video_id, views,
             row_number() OVER (PARTITION BY category ORDER BY views DESC, video_id) AS place
      FROM by_category) ranked
WHERE place <= 10 ORDER BY category, place;

-- @chart table "The ten most rated of each category"
SELECT category, place, video_id, ratings
FROM (SELECT category, video_id, ratings,
             row_number() OVER (PARTITION BY category ORDER BY ratings DESC, video_id) AS place
      FROM by_category) ranked
WHERE place <= 10 ORDER BY category, place;

-- @heading The uploaders

CREATE OR REPLACE VIEW busiest AS
SELECT uploader, videos AS uploads, friends FROM uploaders ORDER BY uploads DESC, uploader LIMIT 10;

-- @chart bar "The ten who uploaded most" y=uploads
SELECT uploader, uploads, friends FROM busiest ORDER BY uploads DESC, uploader;

-- @chart table "The 20 most viewed of their videos"
SELECT busiest.uploader, videos.video_id, videos.views
FROM busiest JOIN videos ON busiest.uploader = videos.uploader
ORDER BY views DESC, video_id LIMIT 20;
