SELECT base64(CAST('a' AS BINARY)), base64('ab'), base64('abc'), length(base64(repeat('a', 300))), hex(unbase64('+/8=')), hex(unbase64('-_8')), CAST(unbase64('YW\nJj') AS STRING), length(unbase64(''));
--> YQ==	YWI=	YWJj	400	FBFF	FBFF	abc	0
SELECT c, hex(encode('aé', c)), decode(encode('aé', c), c) FROM (SELECT explode(array('UTF-8', 'ISO-8859-1', 'utf-16', 'UTF-16LE', 'UTF-16BE')) c) t;
--> UTF-8	61C3A9	aé
--> ISO-8859-1	61E9	aé
--> utf-16	FEFF006100E9	aé
--> UTF-16LE	6100E900	aé
--> UTF-16BE	006100E9	aé
SELECT decode(unhex('FFFE6100'), 'UTF-16'), decode(unhex('0061'), 'UTF-16'), decode(unhex('D6D0'), 'GBK'), length(encode(repeat('a', 100), 'UTF-32BE')), encode(NULL, 'UTF-8');
--> a	a	中	400	NULL
SELECT encode('é', 'US-ASCII');
--! a character that US-ASCII lacks
SELECT decode(unhex('FF'), 'UTF-8');
--! bytes that are not UTF-8
SELECT decode(unhex('F8888080AF'), 'UTF-8');
--! bytes that are not UTF-8
SELECT encode('a', 'nope');
--! unknown character set 'nope'

SELECT base64(aes_encrypt('ABC', '1234567890123456')), CAST(aes_decrypt(unbase64('y6Ss+zCYObpCbgfWfyNWTw=='), '1234567890123456') AS STRING), length(aes_decrypt(aes_encrypt(space(16), space(32)), space(32))), aes_encrypt('ABC', 'short'), aes_decrypt('ABC', space(24));
--> y6Ss+zCYObpCbgfWfyNWTw==	ABC	16	NULL	NULL
