-- Forms that the parser rewrites into plain calls.
CREATE TABLE `order` AS SELECT * FROM (VALUES (1, 'ab', NULL), (2, 'cd', 5), (3, 'ef', NULL)) v(date, user, end);

SELECT date FROM order WHERE (date, user) IN ((1, 'ab'), (2, 'xx'));
--> 1
SELECT date sort FROM order WHERE user LIKE ANY ('a%', '%f') && ! (end IS DISTINCT FROM NULL) ORDER BY sort DESC;
--> 3
--> 1
SELECT count(*) FILTER (WHERE date > 1), sum(date) FILTER (WHERE end IS NULL) FROM order;
--> 2	4
SELECT last_value(end IGNORE NULLS) OVER (ORDER BY date) FROM order ORDER BY date;
--> NULL
--> 5
--> 5
SELECT NULL IS TRUE, NULL IS NOT FALSE, 'a' || 'b' 'c' || 1, 1 == 1, [1, 2][1], int('7'), substring('hello' FROM 2 FOR 3);
--> false	true	abc1	true	2	7	ell

SELECT extract(year FROM DATE '2017-11-25'), extract(week FROM DATE '2017-11-25'),
       floor(TIMESTAMP '2017-11-25 08:05:00' TO hour);
--> 2017	47	2017-11-25 08:00:00
SELECT TIMESTAMP '2017-11-25 08:05:00' + INTERVAL (date) HOUR, (TIMESTAMP '2017-11-25 08:05:00' - 5 minutes),
       DATE '2017-11-25' + INTERVAL '1-2' YEAR TO MONTH, date + 1 days
FROM order WHERE date = 2;
--> 2017-11-25 10:05:00	2017-11-25 08:00:00	2019-01-25	3

(SELECT date FROM order ORDER BY date DESC LIMIT 2) ORDER BY date LIMIT 1;
--> 2
FROM order SELECT /*+ MAPJOIN(x) */ user ORDER BY user LIMIT 1 OFFSET 2;
--> ef

SELECT user, FROM order;
--! a comma before 'FROM'
SELECT lag(end IGNORE NULLS) OVER (ORDER BY date) FROM order;
--! lag\(\) does not take IGNORE NULLS
