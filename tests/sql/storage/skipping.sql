-- Skipping blocks by their least and greatest value never loses a row.
CREATE TABLE t (n INT, d DOUBLE, m DECIMAL(30,1), s STRING);
INSERT INTO t VALUES (1, -2.5, -1.5, '0123456789abcdefA'), (2, -1.0, 0.5, '0123456789abcdefB');
INSERT INTO t VALUES (3, CAST('-0.0' AS DOUBLE), 100000000000000000000.5, '0123456789abcdefC');
INSERT INTO t VALUES (4, CAST('NaN' AS DOUBLE), NULL, 'é');
INSERT INTO t VALUES (5, NULL, NULL, '');
INSERT INTO t VALUES (NULL, NULL, NULL, NULL);
SELECT n FROM t WHERE n >= 2 AND n < 4;
--> 2
--> 3
SELECT n FROM t WHERE d = 0;
--> 3
SELECT n FROM t WHERE d < -1;
--> 1
SELECT n FROM t WHERE d > 1.0E300;
--> 4
SELECT n FROM t WHERE m > 100000000000000000000;
--> 3
SELECT n FROM t WHERE m <= -1.5;
--> 1
-- Only the first 16 bytes are in a block's summary.
SELECT n FROM t WHERE s > '0123456789abcdefB';
--> 3
--> 4
SELECT n FROM t WHERE s < '0123456789abcdefB';
--> 1
--> 5
SELECT count(*) FROM t WHERE n IS NULL;
--> 1
SELECT count(*) FROM t WHERE n > 5;
--> 0
