SELECT mask('abcd-EFGH-8765'), mask('abcd-EFGH-8765', 'U', 'l', '#'), mask('É蒙1', -1, -1, -1, '*'), mask(-4096), mask(DATE '2017-11-25'), mask(DATE '2017-11-25', 'X', 'x', 'n', -1, 1, 1, -1, -1), mask(NULL);
--> xxxx-XXXX-nnnn	llll-UUUU-####	É*1	-1111	0001-01-01	2017-11-01	NULL
SELECT mask_first_n('1234-5678'), mask_last_n('1234-5678', 2), mask_show_first_n('1234-5678'), mask_show_last_n('1234-5678', 2), mask_show_last_n(987654), mask_first_n('ab', 9);
--> nnnn-5678	1234-56nn	1234-nnnn	nnnn-nn78	117654	xx
SELECT mask_hash('ABC') = sha2('ABC', 256);
--> true
SELECT mask(1.5);
--! a string, an integer or a date
