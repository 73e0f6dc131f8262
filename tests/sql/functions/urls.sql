SELECT p, parse_url('HTTPS://ann:pw@shop.example:8080/a b/c.html?k=tv&kk=&q=%20#top?x', p) FROM (SELECT explode(array('PROTOCOL', 'AUTHORITY', 'USERINFO', 'HOST', 'PATH', 'QUERY', 'FILE', 'REF', 'host')) p) t;
--> PROTOCOL	https
--> AUTHORITY	ann:pw@shop.example:8080
--> USERINFO	ann:pw
--> HOST	shop.example
--> PATH	/a b/c.html
--> QUERY	k=tv&kk=&q=%20
--> FILE	/a b/c.html?k=tv&kk=&q=%20
--> REF	top?x
--> host	NULL
SELECT parse_url(u, 'QUERY', 'k'), parse_url(u, 'QUERY', 'kk'), parse_url(u, 'QUERY', 'q'), parse_url(u, 'HOST', 'k'), parse_url(u, 'PATH'), parse_url(u, 'REF') FROM (SELECT 'http://a.example?kk=&q&k=1&k=2' u) t;
--> 1		NULL	NULL		NULL
SELECT parse_url('a.example/x', 'HOST'), parse_url('a.example:80/x', 'HOST'), parse_url('http://a.example:x/', 'HOST'), parse_url('', 'HOST'), parse_url('http://[2001:db8::1]:80/', 'HOST'), parse_url('file:/tmp/a', 'PATH'), parse_url('app://a.example/', 'HOST');
--> NULL	NULL	NULL	NULL	[2001:db8::1]	/tmp/a	a.example
SELECT h, p, k FROM (SELECT explode(array('http://a.example/x?k=1', 'nothing', NULL)) u) t LATERAL VIEW parse_url_tuple(u, 'HOST', 'PATH', 'QUERY:k') v AS h, p, k;
--> a.example	/x	1
--> NULL	NULL	NULL
--> NULL	NULL	NULL
