SELECT year('2016-12-31 23:59:58'), quarter('2016-12-31'), month(DATE '2016-12-31'), day(TIMESTAMP '2016-12-31 23:59:58'),
       dayofmonth('2016-2-9'), dayofweek('2016-12-31'), dayofweek('2017-01-01'), dayofyear('2016-12-31'), year('soon');
--> 2016	4	12	31	9	7	1	366	NULL
SELECT weekofyear('2016-01-03'), weekofyear('2016-01-04'), weekofyear('2018-12-31'), EXTRACT(WEEK FROM DATE '2017-11-25');
--> 53	1	1	47
SELECT hour('2016-12-31 23:59:58'), minute(TIMESTAMP '1969-12-31 23:59:58.5'), second('12:58:59'), hour('2016-12-31'), hour('25:00:00');
--> 23	59	59	0	NULL
SELECT year(INTERVAL 30 MONTH), month(INTERVAL 30 MONTH), day(INTERVAL 50 HOUR), hour(INTERVAL 50 HOUR), second(INTERVAL 61 SECOND);
--> 2	6	2	2	1
SELECT year(1511539200);
--! argument 1 of year must be a date, a timestamp or a string, not int

SELECT to_date('2016-02-28 10:00:00'), date_add('2016-02-28', 2), date_sub('2016-03-01', 1), date_add('9999-12-31', 1),
       datediff('2016-03-01 00:00:01', '2016-02-28 23:59:59'), datediff('2016-01-01', '2017-01-01');
--> 2016-02-28	2016-03-01	2016-02-29	NULL	2	-366
SELECT add_months('2016-01-30', 1), add_months('2016-02-29', 1), add_months('2016-03-15', -15), last_day('2100-02-01'),
       next_day('2015-01-14', 'TU'), next_day('2015-01-14', 'wednesday'), next_day('2015-01-14', 'x');
--> 2016-02-29	2016-03-31	2014-12-15	2100-02-28	2015-01-20	2015-01-21	NULL
SELECT months_between('1997-02-28 10:30:00', '1996-10-30'), months_between('2016-03-31', '2016-02-29'),
       months_between('2016-01-15', '2016-03-15 12:00:00');
--> 3.94959677	1.0	-2.0
SELECT trunc('2015-08-17', 'MM'), trunc('2015-08-17', 'Q'), trunc('2015-08-17 10:00:00', 'YEAR'), trunc('2015-08-17', 'x');
--> 2015-08-01	2015-07-01	2015-01-01	NULL
SELECT date_trunc('week', '2017-11-26 10:20:30'), date_trunc('HOUR', '1969-11-26 10:20:30'), date_trunc('month', DATE '2017-11-26');
--> 2017-11-20 00:00:00	1969-11-26 10:00:00	2017-11-01 00:00:00
SELECT date_trunc('2017-11-26', 'day');
--! date_trunc has no unit '2017-11-26'
