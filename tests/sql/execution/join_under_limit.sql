-- A rank that has enough rows for the LIMIT stops looking for matches. No other rank may then take a right row for
-- unmatched. Which rank that is depends on the keys' hashes, so several pairs of hot keys are tried.
CREATE TABLE numbers AS SELECT explode(sequence(1, 24)) AS n;
SET skep.join=partitioned;
SELECT l.k = r.k FROM (SELECT if(n <= 12, -n, 106 + n % 2) AS k FROM numbers) l
RIGHT JOIN (SELECT explode(array(-2, 106, 107)) AS k) r ON l.k = r.k LIMIT 1;
--> true
SELECT l.k = r.k FROM (SELECT if(n <= 12, -n, 108 + n % 2) AS k FROM numbers) l
RIGHT JOIN (SELECT explode(array(-2, 108, 109)) AS k) r ON l.k = r.k LIMIT 1;
--> true
SELECT l.k = r.k FROM (SELECT if(n <= 12, -n, 110 + n % 2) AS k FROM numbers) l
RIGHT JOIN (SELECT explode(array(-2, 110, 111)) AS k) r ON l.k = r.k LIMIT 1;
--> true
