-- Java's "hello".hashCode(), Long.hashCode(), Double.hashCode() and BigDecimal.hashCode().
SELECT hash('hello'), hash(-7), hash(4294967298L), hash(1.0D), hash(CAST(1 AS FLOAT)), hash(1.50), hash(true), hash(NULL), hash(DATE '1970-01-03'), hash('é');
--> 99162322	-7	3	1072693248	1065353216	466	1	0	2	-1978
SELECT hash(1, NULL, 2), hash(array(1, 2)), hash(map(1, 3, 4, 4)), hash(struct(1, 'a')), hash(CAST('a' AS VARCHAR(3))), hash(TIMESTAMP '1970-01-01 00:00:01');
--> 963	33	2	128	128	1073741824
SELECT crc32('ABC'), crc32(''), md5('ABC'), md5(NULL), sha1('ABC'), sha(CAST('ABC' AS BINARY)) = sha1('ABC');
--> 2743272264	0	902fbdd2b1df0c4f70b4a5d23525e932	NULL	3c01bdbb26f358bab27f267924aa2c9a03fcfdb8	true
SELECT sha2('ABC', bits) FROM (SELECT explode(array(224, 256, 0, 384, 512, 100)) bits) t;
--> 107c5072b799c4771f328304cfe1ebb375eb6ea7f35a3aa753836fad
--> b5d4045c3f466fa91fe2cc6abe79232a1a57cdf104f7a26e716e0a1e2789df78
--> b5d4045c3f466fa91fe2cc6abe79232a1a57cdf104f7a26e716e0a1e2789df78
--> 1e02dc92a41db610c9bcdc9b5935d1fb9be5639116f6c67e97bc1a3ac649753baba7ba021c813e1fe20c0480213ad371
--> 397118fdac8d83ad98813c50759c85b8c47565d8268bf10da483153b747a74743a58a90e85aa9f705ce6984ffc128db567489817e4092d050d8a1cc596ddc119
--> NULL
