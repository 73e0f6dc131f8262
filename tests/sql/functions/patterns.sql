SELECT 'foobar' RLIKE 'oba', 'foobar' REGEXP '^f.*r$', 'abc' RLIKE '^b', 'abc' RLIKE '', NULL RLIKE 'a', '蒙' RLIKE '^.$', 'ABC' RLIKE '(?iu)abc';
--> true	true	false	false	NULL	true	true
SELECT regexp_extract('foothebar', 'foo(.*?)(bar)', 2), regexp_extract('a12', '(\\d+)'), regexp_extract('a12', '\\d', 0), regexp_extract('a', '(b)', 1), regexp_extract('a', '(b)?a', 1), regexp_extract('a', 'a(b)?', 1);
--> bar	12	1		NULL	NULL
SELECT regexp_extract('a', 'a');
--! has no group 1
SELECT regexp_extract_all('a1 b22', '[a-z](\\d+)'), regexp_extract_all('x', '\\d', 0);
--> ["1","22"]	[]
SELECT regexp_replace('foobar', 'oo|ar', ''), regexp_replace('2017-11', '(\\d+)-(?<m>\\d+)', '${m}/$1'), regexp_replace('a', '(a)', '$10\\$'), regexp_replace('a蒙', 'x*', '-'), regexp_replace('aab', 'a*', '-'), regexp_replace('a.b', '\\.', '[$0]');
--> fb	11/2017	a0$	-a-蒙-	--b-	a[.]b
SELECT regexp_replace('a', 'a', '$');
--! names no group
SELECT regexp_replace('a', 'a', '\\');
--! ends in a backslash
SELECT 'a' RLIKE '(';
--! the regular expression '\(' is malformed
SELECT 'a' RLIKE '[a[b]';
--! is malformed

-- Where Java's syntax is not PCRE2's.
SELECT regexp_replace('a内蒙b', '[\\u4e00-\\u9fa5]', '#'), regexp_replace('a内b', '\\p{IsHan}', '#'), regexp_replace('a1-é', '\\p{Alnum}', '#'), regexp_replace('a1-', '[\\P{Alpha}]', '#'), regexp_replace('a😀', '\\uD83D\\uDE00', '#');
--> a##b	a#b	##-é	a##	a#
SELECT regexp_replace('abcde', '[a-z&&[^aeiou]]+', '#'), regexp_replace('amz', '[a-c[m-p]]', '#'), regexp_replace('a-b.c d', '[\\w-.]', '#'), regexp_replace('a]^', '[]^]', '#'), regexp_replace('a[.', '\\Q[.\\E', '#'), regexp_replace('aé', '(?U)\\w', '#');
--> a#e	##z	##### #	a##	a#	##

SELECT split('a,b,,', ','), split('', ','), split('a|b', '\\|'), split('a.b', '[.]'), split('a1b22c', '\\d+'), split(',a', ','), split('a蒙', ''), split('a\tb', '\\t'), split(NULL, ',');
--> ["a","b","",""]	[""]	["a","b"]	["a","b"]	["a","b","c"]	["","a"]	["a","蒙",""]	["a","b"]	NULL
SELECT str_to_map('a:1,b,c:2:3,a:4,,'), str_to_map('a=1& b=2', '&\\s*', '='), str_to_map(''), str_to_map(NULL);
--> {"a":"4","b":null,"c":"2:3"}	{"a":"1","b":"2"}	{"":null}	{}
SELECT size(str_to_map(concat_ws(',', sequence(1, 100), sequence(51, 150))));
--> 150

-- A pattern for each row, more of them than the cache holds, and enough rows for machine code.
SELECT count_if(n RLIKE concat('^', n % 400, '$')), count_if(n RLIKE '^1.5$') FROM (SELECT explode(sequence(1, 900)) n) t;
--> 399	10
SELECT repeat('ab', 50000) RLIKE '^(a|b)*$';
--> true
SELECT concat(repeat('a', 60), 'b!') RLIKE '^(a|aa)+\\1b$';
--! backtracks too much
-- A long text is searched in windows, which no match may notice.
SELECT count_if(regexp_extract(concat(repeat('é', n), 'ab12', space(1100)), '(?<=é)\\w+2\\b', 0) = 'ab12'), count_if(concat(space(n), 'b', space(1100)) RLIKE '^b|\\Gb'), count_if(length(regexp_replace(space(1100 + n), '$', 'x')) = 1101 + n) FROM (SELECT explode(sequence(1, 600)) n) t;
--> 600	0	600
