SELECT array(1, 2.5, NULL), array(), array(1, 'a'), map('a', 1, 'b', NULL, 'a', 3), map(), struct(1, 'x'), named_struct('Id', 1, 'tags', array('t'));
--> [1.0,2.5,null]	[]	["1","a"]	{"a":3,"b":null}	{}	{"col1":1,"col2":"x"}	{"id":1,"tags":["t"]}
SELECT map('a');
--! in pairs
SELECT named_struct(1, 2);
--! constant string
SELECT named_struct('a', 1, 'A', 2);
--! two fields named a
SELECT array(5, NULL, 7)[2], array(5)[1], array(5)[-1], array(5)[NULL], map('a', 1)['a'], map('a', 1)['b'], map(1, 'x')[1L], map(1, 'x')['1'], map(0.0D, 'z')[-0.0D], array(array(1, 2))[0][1];
--> 7	NULL	NULL	NULL	1	NULL	x	x	z	2
SELECT 'abc'[0];
--! applies to an array or a map
SELECT s.name, s.Inner_one.n, a.n FROM (SELECT named_struct('name', 'x', 'inner_one', named_struct('n', 2)) s, array(named_struct('m', 0, 'n', 1), NULL) a) t;
--> x	2	[1,null]
SELECT named_struct('name', 1).nam;
--! no field nam in struct<name:int>
SELECT size(array(1, NULL)), size(map(1, 2)), size(array()), size(NULL), size(split(NULL, ','));
--> 2	1	0	-1	-1
SELECT size('abc');
--! an array or a map
SELECT array_contains(array(1, NULL, 3), 3), array_contains(array(1, NULL), 2), array_contains(array('', NULL), NULL), array_contains(NULL, 'a'), array_contains(array(1, 2), 2.0), array_contains(array(array(1)), array(1));
--> true	false	false	false	true	true
SELECT map_keys(map('b', 1, 'a', NULL)), map_values(map('b', 1, 'a', NULL)), map_keys(NULL);
--> ["b","a"]	[1,null]	[]
SELECT sort_array(array(3, NULL, -1)), sort_array(array('b', 'ab', 'B', '')), sort_array(array(2.5D, -1D)), sort_array(array(array(2), array(1, 9))), sort_array(sequence(100, 1)) = sequence(1, 100), sort_array(NULL);
--> [null,-1,3]	["","B","ab","b"]	[-1.0,2.5]	[[1,9],[2]]	true	NULL
SELECT sort_array_by(a, 'col1').col2, sort_array_by(a, 'col1', 'desc').col2, sort_array_by(a, 'col1', 'col2', 'ASC').col2 FROM (SELECT array(struct(2, 'z'), struct(1, 'y'), struct(2, 'x')) a) t;
--> ["y","z","x"]	["z","x","y"]	["y","x","z"]

SELECT sequence(1, 3), sequence(2, 0), sequence(0, 10, 4), sequence(5, 5), sequence(1, 3, -1), sequence(1, NULL), sequence(9223372036854775806L, 9223372036854775807L);
--> [1,2,3]	[2,1,0]	[0,4,8]	[5]	[]	NULL	[9223372036854775806,9223372036854775807]
SELECT concat_ws(' ', sequence(DATE '2016-02-28', '2016-03-01')), concat_ws(' ', sequence(DATE '2016-01-31', DATE '2016-04-29', INTERVAL '1' MONTH)), concat_ws(',', sequence(TIMESTAMP '2017-11-25 23:00:00', TIMESTAMP '2017-11-26 00:30:00', INTERVAL '1' HOUR));
--> 2016-02-28 2016-02-29 2016-03-01	2016-01-31 2016-02-29 2016-03-31	2017-11-25 23:00:00,2017-11-26 00:00:00
SELECT sequence(1, 2, 0);
--! step of sequence\(\) is 0
SELECT sequence(-9223372036854775807L, 9223372036854775807L);
--! limit of 10 million items
SELECT sequence(DATE '2017-01-01', DATE '2017-01-02', INTERVAL '1' HOUR);
--! whole days
SELECT sequence('a', 'b');
--! integers, dates or timestamps
SELECT named_struct('n', 1).n.m;
--! has fields, not int
