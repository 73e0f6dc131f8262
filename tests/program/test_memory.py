"""Queries under a memory bound, and with skewed keys."""

import re
import unittest

from harness import ProgramTest

ROWS = 1_500_000

# Half of the rows have the key 0. `scrambled` is a permutation, since 1,500,007 is prime.
SETUP = f"""
CREATE TABLE t AS
SELECT n, if(n % 2 = 0, 0, n) AS skewed, n * 7919 % 1500007 * 1000000007 AS scrambled, concat('row ', n) AS label
FROM (SELECT high * 1000L + low AS n FROM (SELECT explode(sequence(0, {ROWS // 1000 - 1})) AS high) h
      LATERAL VIEW explode(sequence(1, 1000)) l AS low) numbers
"""

LARGE_QUERIES = {
    "SELECT count(*), max(c) FROM (SELECT count(*) AS c FROM t GROUP BY scrambled, label) g": [ROWS, 1],
    "SELECT count(DISTINCT label), count(DISTINCT scrambled) FROM t": [ROWS, ROWS],
    "SELECT count(*), count(b.n) FROM t a LEFT JOIN t b ON a.label = b.label AND a.scrambled = b.scrambled": [
        ROWS,
        ROWS,
    ],
    # The held side has one key that is larger than memory.
    "SELECT count(*), sum(length(b.label)) > 0 FROM t a JOIN t b ON a.n - 1 = b.skewed": [ROWS, "true"],
    # One window partition is larger than memory, and checks a full sort.
    "SELECT count(*) FROM (SELECT scrambled > lag(scrambled) OVER (ORDER BY scrambled) AS rises FROM t) w "
    "WHERE rises": [ROWS - 1],
    "SELECT max(r), max(longest) FROM (SELECT row_number() OVER w AS r, max(length(label)) OVER w AS longest FROM t "
    "WINDOW w AS (PARTITION BY skewed ORDER BY scrambled)) x": [ROWS // 2, 11],
}


class Bounded(ProgramTest):
    def test_long_strings_that_repeat_are_sorted_in_the_room_they_need(self) -> None:
        self.sql("CREATE TABLE t AS SELECT repeat(n % 3, 1000) s, n FROM (SELECT explode(sequence(1, 60000)) n) e")
        query = """
            SELECT sum(length(s)) FROM (SELECT s FROM (SELECT 0 AS n, 'a' AS s UNION ALL SELECT n, s FROM t) u
                                        ORDER BY hash(n) LIMIT 600000) sorted"""
        self.assertEqual(self.sql(query, "--memory", "48M"), "60000001\n")

    def test_large_queries_spill_and_leave_nothing(self) -> None:
        self.sql(SETUP)
        temp = self.folder / "temp"
        temp.mkdir()
        expected = [[str(value) for value in row] for row in LARGE_QUERIES.values()]
        for ranks in (1, 2):
            with self.subTest(ranks=ranks):
                self.assertEqual(
                    self.rows(";".join(LARGE_QUERIES), "--memory", "24M", "--temp", temp, ranks=ranks), expected
                )
        self.assertEqual(list(temp.iterdir()), [])

        query = next(iter(LARGE_QUERIES))
        report = self.sql(f"EXPLAIN ANALYZE {query}", "--memory", "24M", "--temp", temp)
        self.assertIn("spilled=", report)
        self.assertLessEqual(max(int(most) for most in re.findall(r"memory=\d+/\d+/(\d+)", report)), 24 << 20)
        self.assertIn("--temp", self.error(query, "--memory", "24M", "--temp", temp / "missing"))
        self.assertIn("--memory", self.error("SELECT size(collect_list(label)) FROM t", "--memory", "8M", ranks=2))

    def test_a_sort_agrees_on_its_ranges_when_one_rank_has_less_room(self) -> None:
        """The groups of the first branch are all on rank 0 while the second is sorted."""
        self.sql("CREATE TABLE t AS SELECT explode(sequence(1, 400000)) AS n")
        query = """
            SELECT count(*), sum(c) FROM (SELECT count(*) AS c FROM (
                SELECT n % 100000 AS n FROM (SELECT explode(sequence(1, 300000)) AS n) e
                UNION ALL SELECT n FROM (SELECT n FROM t ORDER BY n * 7919L % 400009 LIMIT 600000) s) u GROUP BY n) g"""
        self.assertEqual(self.rows(query, "--memory", "16M", ranks=2), [["400001", "700000"]])

    def test_a_hot_key_is_spread_over_the_ranks(self) -> None:
        self.sql(SETUP)
        for join in ("t a JOIN t b ON a.skewed = b.n - 1", "t a JOIN t b ON a.n - 1 = b.skewed"):
            report = self.sql(f"SET skep.join=partitioned; EXPLAIN ANALYZE SELECT count(*) FROM {join}", ranks=4)
            found = re.search(r"rows=\d+/(\d+)/(\d+) .*method=partitioned", report)
            assert found, report
            self.assertLess(int(found[2]), 1.5 * int(found[1]), report)


if __name__ == "__main__":
    unittest.main()
