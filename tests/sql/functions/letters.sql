SELECT upper('aZ`{é'), ucase('straße'), lower('Az@[É'), lcase('ΟΔΟΣ ΣΑ'), upper('ΐ') = concat('Ι', decode(unhex('CC88CC81'), 'UTF-8')), length(lower('İ')), upper('内a');
--> AZ`{É	STRASSE	az@[é	οδος σα	true	2	内A
SELECT initcap('hELLO  wORLD o\'neil-x éCOLE'), initcap(NULL);
--> Hello  World O'neil-x École	NULL
SELECT ascii('abc'), ascii(''), ascii('é'), chr(65), chr(321), chr(233), length(chr(-1));
--> 97	0	-61	A	A	é	0
SELECT translate('abcdef', 'adc', '19'), translate('abcdef', 'ada', '192'), translate('a b é', ' ', ''), translate('内蒙a', '蒙a', 'x古'), translate('a', NULL, 'b');
--> 1b9ef	1bc9ef	abé	内x古	NULL
SELECT translate('abc', f, 'é') FROM (SELECT explode(array('a', 'cb')) f) t;
--> ébc
--> aé
SELECT soundex('Miller'), soundex('Ashcraft'), soundex('Tymczak'), soundex('Pfister'), soundex('o\'h'), soundex('12'), soundex('Müller');
--> M460	A261	T522	P236	O000		NULL
SELECT levenshtein('kitten', 'sitting'), levenshtein('', 'abc'), levenshtein('flaw', 'lawn'), levenshtein('内蒙古', '蒙古国'), levenshtein(repeat('ab', 32), repeat('ba', 32)), levenshtein(repeat('ab', 40), repeat('b', 70));
--> 3	3	2	2	2	40
SELECT levenshtein(space(20000), space(20000));
--! multiply to 100 million
SELECT lower('蒙Σ aΣ蒙 aΣb');
--> 蒙σ aς蒙 aσb
