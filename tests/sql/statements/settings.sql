SET hivevar:day=11;
SET hivevar:name_11=singles;
SET my.key = a b ;
SELECT ${day}, ${hivevar:day} + 1, '${hiveconf:my.key}', '${name_${day}}';
--> 11	12	a b	singles
SET my.key;
--> my.key=a b
SET nothing;
--> nothing is undefined
SELECT '${my.key}', '$', '${', '${a b}';
--~ \$\{my.key\} is not set
--> ${my.key}	$	${	${a b}
SELECT ${nope};
--! \$\{nope\} is not set.*--hivevar
CREATE EXTERNAL TABLE t (a INT) LOCATION '${nope}/t';
--! variable with no value.*\$\{nope\} is not set

-- A value is expanded when it is used, if it could not be when it was set.
SET hivevar:early=${late};
SET hivevar:late=7;
SELECT ${early};
--> 7
SET hivevar:loop=${loop}x;
SELECT '${loop}';
--! 40 levels deep
SET hive.variable.substitute=false;
SELECT '${day}';
--> ${day}
RESET hive.variable.substitute;
SELECT '${day}';
--> 11

SET mapreduce.job.reduces=4;
SET hive.exec.dynamic.partition.mode=nonstrict;
SET skep.bad.value=null;
--! unknown setting skep.bad.value.*Did you mean skep.bad.values
SET skep.bad.values=maybe;
--! error or null
SET hive.cli.print.header=TRUE;
SET hive.cli.print.header;
--> hive.cli.print.header=true
SET env:HOME=/;
--! environment cannot be set

SET hive.local.time.zone=Asia/Shanghai;
SELECT from_unixtime(0);
--> 1970-01-01 08:00:00
SET hive.local.time.zone=GMT+3;
SELECT from_unixtime(0);
--> 1970-01-01 03:00:00
SET hive.local.time.zone=Mars/Olympus;
--! unknown time zone
