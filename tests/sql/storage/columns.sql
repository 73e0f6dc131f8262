-- Files stay as they were written while the table's columns change.
CREATE TABLE t (n TINYINT, `a/b` STRING);
INSERT INTO t VALUES (-1, 'x'), (2, 'y');
ALTER TABLE t ADD COLUMNS (later STRING, other INT);
ALTER TABLE t CHANGE n number BIGINT;
INSERT INTO t VALUES (5000000000, 'x', 'z', 7);
SELECT * FROM t;
--> -1	x	NULL	NULL
--> 2	y	NULL	NULL
--> 5000000000	x	z	7
SELECT number FROM t WHERE other = 7;
--> 5000000000
SELECT later, `a/b`, count(*) FROM t GROUP BY later, `a/b` ORDER BY 1, 2;
--> NULL	x	1
--> NULL	y	1
--> z	x	1
ALTER TABLE t CHANGE number number STRING;
--! column number of t has stored rows
ALTER TABLE t RENAME TO u;
CREATE TABLE t AS SELECT 'new' AS s;
ALTER TABLE u CONCATENATE;
SELECT number, later FROM u;
--> -1	NULL
--> 2	NULL
--> 5000000000	z
DROP TABLE u;
SELECT * FROM t;
--> new
