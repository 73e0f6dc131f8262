SELECT current_database(), current_user() = logged_in_user(), length(current_user()) > 0, version() RLIKE '^\\d+\\.\\d+\\.\\d+$';
--> default	true	true	true
CREATE DATABASE shop;
USE shop;
SELECT current_database();
--> shop
SELECT count(DISTINCT u), count_if(u RLIKE '^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$') FROM (SELECT uuid() u FROM (SELECT explode(sequence(1, 100))) s) t;
--> 100	100
SELECT reflect('java.lang.Math', 'max', 1, 2);
--! needs a JVM
SELECT reflect2('a', 'length');
--! needs a JVM
SELECT java_method('java.lang.Math', 'max', 1, 2);
--! needs a JVM
