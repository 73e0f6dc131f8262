CREATE TEMPORARY TABLE j AS SELECT '{"store": {"fruit": [{"weight": 8, "type": "apple"}, {"weight": 9.50, "type": "pear"}], "grid": [[1, 2], [3]], "open": true, "note": null}, "owner": "a\\"m\\u00e9\\ud83d\\ude00\\/", "a.b": -1, "k\\u0065y": 1e2}' AS doc;
SELECT get_json_object(doc, '$.owner'), get_json_object(doc, '$.store.fruit[1]'), get_json_object(doc, '$.store.fruit[0].weight'), get_json_object(doc, '$.store.open'), get_json_object(doc, '$.key'), get_json_object(doc, '$[\'a.b\']') FROM j;
--> a"mé😀/	{"weight":9.5,"type":"pear"}	8	true	100.0	-1
SELECT get_json_object(doc, '$.store.fruit[*].type'), get_json_object(doc, '$.store.fruit.weight'), get_json_object(doc, '$.store.grid[*][0]'), get_json_object(doc, '$.store.grid[*][1]'), get_json_object(doc, '$.store.grid[*][*]') FROM j;
--> ["apple","pear"]	[8,9.5]	[1,3]	2	[1,2,3]
SELECT get_json_object(doc, '$.store.note'), get_json_object(doc, '$.nope'), get_json_object(doc, '$.store.fruit[2]'), get_json_object(doc, '$.owner.x'), get_json_object(doc, 'owner'), get_json_object(doc, '$.'), get_json_object(doc, '$.store.grid[0') FROM j;
--> NULL	NULL	NULL	NULL	NULL	NULL	NULL
SELECT get_json_object(' [ {"a" : "x\\n\\/"} ] ', '$'), get_json_object('[1, 2]', '$[1]'), get_json_object('{"a":1,"a":2}', '$.a'), get_json_object('{"a":""}', '$.a'), get_json_object('{"a":12345678901234567890123}', '$.a');
--> [{"a":"x\n/"}]	2	2		12345678901234567890123
-- The whole document must be well formed, wherever the value lies.
SELECT count(*), count(get_json_object(s, '$.a')) FROM (SELECT explode(array('', '{', '{"a":1', '{"a":1,}', '{"a":1,"b":[1 2]}', '{"a":01}', '{"a":tru}', '{"a":"\\u12"}', '{a:1}', '{"a":"x', '{"a":1.}', '[{"a":1}', NULL)) s) t;
--> 13	0
SELECT get_json_object(concat('{"a":1,"b":', repeat('[', n), repeat(']', n), '}'), '$.a') FROM (SELECT explode(array(999, 1000, 100000)) n) t;
--> 1
--> NULL
--> NULL

SELECT json_tuple('{"a": 1, "b": {"c": [1, null]}, "d": null}', 'b', 'a', 'd', 'x', NULL);
--> {"c":[1,null]}	1	NULL	NULL	NULL
SELECT n, a FROM (SELECT posexplode(array('{"a":"x"}', '{"a":"y"', NULL, '[1]')) AS (n, s)) t LATERAL VIEW json_tuple(s, 'a') j AS a;
--> 0	x
--> 1	NULL
--> 2	NULL
--> 3	NULL
SELECT get_json_object('[{"a":1},{"a":2}]', '$.[1].a');
--> 2
