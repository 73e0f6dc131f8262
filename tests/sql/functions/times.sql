SET hive.local.time.zone=UTC;
SELECT date_format('2017-01-01 00:05:09.012', 'yy/M/d h:m:s.SSS a'), date_format('2017-12-31 13:00:00', 'EEE EEEE MMM MMMM D u F k K');
--> 17/1/1 12:5:9.012 AM	Sun Sunday Dec December 365 7 5 13 1
-- Weeks run from Sunday, so the last day of 2017 is in the first week of 2018.
SELECT date_format('2017-12-31', 'YYYY ww W'), date_format('2017-12-30', 'YYYY ww W'),
       date_format(DATE '2017-03-04', "yyyy'T'''MM年"), date_format('2017-03-04 00:00:00.123456', 'SSSSSS'), date_format('x', 'yyyy');
--> 2018 01 6	2017 52 5	2017T'03年	123456	NULL
SELECT date_format('2017-03-04', 'yyyy-MM-ddTHH');
--! the letter T has no meaning in a date pattern
SELECT date_format('2017-03-04', "yyyy'");
--! not closed

SELECT unix_timestamp('1970-01-02 00:00:01'), unix_timestamp('1970-01-02'), unix_timestamp('19700102', 'yyyyMMdd'),
       unix_timestamp(19700102, 'yyyyMMdd'), unix_timestamp('1970-1-2 and more', 'yyyy-MM-dd'), unix_timestamp('1970-02-30', 'yyyy-MM-dd');
--> 86401	NULL	86400	86400	86400	NULL
SELECT unix_timestamp('02/jan/1970:08:00:00 +0800', 'dd/MMM/yyyy:HH:mm:ss Z'), unix_timestamp('1970-01-02T00:00:00Z', "yyyy-MM-dd'T'HH:mm:ssXXX"),
       unix_timestamp('Friday, January 2 1970 12:30 AM', 'EEE, MMM d yyyy h:mm a'), unix_timestamp('1:00 pm', 'h:mm a'),
       to_unix_timestamp(DATE '1970-01-02'), unix_timestamp('1970 032', 'yyyy DDD'), from_unixtime(unix_timestamp('17', 'yy'), 'yyyy');
--> 86400	86400	88200	46800	86400	2678400	2017
SELECT from_unixtime(0), from_unixtime('86400', 'dd'), from_unixtime(253402300800), from_unixtime(0, NULL), from_unixtime(0, 'X Z');
--> 1970-01-01 00:00:00	02	NULL	NULL	Z +0000

SELECT from_utc_timestamp('2017-07-01 12:00:00', 'PST'), from_utc_timestamp('2017-01-01 12:00:00.5', 'GMT+8'),
       from_utc_timestamp(0, '-05:30'), to_utc_timestamp('2017-01-01 08:00:00', 'Asia/Shanghai');
--> 2017-07-01 05:00:00	2017-01-01 20:00:00.5	1969-12-31 18:30:00	2017-01-01 00:00:00
-- The clocks skipped the first time and showed the second twice.
SELECT to_utc_timestamp('2017-03-12 02:30:00', 'America/New_York'), to_utc_timestamp('2017-11-05 01:30:00', 'America/New_York'),
       to_utc_timestamp('2017-11-05 02:00:00', 'America/New_York');
--> 2017-03-12 07:30:00	2017-11-05 05:30:00	2017-11-05 07:00:00
SELECT from_utc_timestamp('2017-01-01', 'Mars/Olympus');
--! unknown time zone 'Mars/Olympus'
SELECT from_utc_timestamp('2017-01-01', '../zoneinfo/UTC');
--! unknown time zone

SET hive.local.time.zone=America/New_York;
CREATE TABLE events (ts BIGINT, zone STRING, pattern STRING);
INSERT INTO events VALUES (1509861599, 'UTC', 'HH:mm z'), (1509861600, 'Asia/Tokyo', 'HH:mm XXX'), (-1, 'UTC', 'yyyy'),
                          (NULL, 'UTC', 'yyyy'), (1509861599000, NULL, 'yyyy');
SELECT from_unixtime(ts), hour(from_unixtime(ts)), to_date(from_unixtime(ts)), from_unixtime(ts, 'MM-dd HH'),
       substr(from_unixtime(ts), 1, 7), from_unixtime(ts, pattern), hour(from_utc_timestamp(ts * 1000, zone)) FROM events;
--> 2017-11-05 01:59:59	1	2017-11-05	11-05 01	2017-11	01:59 EDT	5
--> 2017-11-05 01:00:00	1	2017-11-05	11-05 01	2017-11	01:00 -05:00	15
--> 1969-12-31 18:59:59	18	1969-12-31	12-31 18	1969-12	1969	23
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL
SELECT unix_timestamp('1969-12-31 19:00:00'), unix_timestamp(current_timestamp) = unix_timestamp(),
       current_date = to_date(from_unixtime(unix_timestamp())), current_database(), current_user() = logged_in_user();
--> 0	true	true	default	true

-- Logs write times with a zone, or with only the hour. As in Hive, the clock's reading is kept.
SELECT hour('2019-10-01 05:00:04 UTC'), CAST('2007-07-02 16:10:09 +0200' AS TIMESTAMP),
       date_format('2014-12-06 02', 'yyyyMMdd HH'), minute('2014-12-06T02:30:00-05:30'), hour('2014-12-06 02:30:00 PM');
--> 5	2007-07-02 16:10:09	20141206 02	30	NULL
SELECT add_months('2017-12-31 14:15:16', 2, 'yyyy-MM-dd HH:mm:ss'), add_months('1969-12-15 10:00:00', 1, 'MMM HH');
--> 2018-02-28 14:15:16	Jan 10
