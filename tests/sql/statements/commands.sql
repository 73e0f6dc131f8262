--file first.sql
--| SET hivevar:n=2;
--| SOURCE second.sql;
--| SELECT ${n} + 1
--file second.sql
--| SELECT ${n};
SOURCE ${dir}/first.sql;
--> 2
--> 3
SOURCE missing.sql;
--! cannot read the script .*missing.sql
--file again.sql
--| SOURCE again.sql;
SOURCE again.sql;
--! sources itself
SELECT 1; QUIT; SELECT 2;
--> 1
ADD JAR /opt/udf.jar;
--~ no JVM
CREATE TEMPORARY FUNCTION clean AS 'com.example.Clean';
--! com.example.Clean.*JVM
DROP TEMPORARY FUNCTION IF EXISTS clean;
dfs -ls /;
--! does not run dfs
CREATE TABLE h (a INT) STORED BY 'org.apache.hadoop.hive.hbase.HBaseStorageHandler';
--! JVM
CREATE TABLE j (a INT) ROW FORMAT SERDE 'com.example.Serde';
--! com.example.Serde
SHOW FUNCTIONS LIKE 'row_n*';
--> row_number
DESCRIBE FUNCTION lenght;
--! Did you mean length
EXPLAIN CREATE TABLE plain (id INT);
--! no query to explain
