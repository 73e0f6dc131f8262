"""The rewrites that speed depends on, as EXPLAIN shows them, and the limits on a query's size."""

import re
import unittest

from harness import ProgramTest


class PlanTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.sql("""
            CREATE TABLE big PARTITIONED BY (part) AS
            SELECT n AS k, n % 1000 AS v, 'x' AS s, n % 3 AS part FROM explode(sequence(1, 150000)) t (n);
            CREATE TABLE middle AS SELECT n AS k, n % 10 AS v FROM explode(sequence(1, 1000)) t (n);
            CREATE TABLE small AS SELECT n AS k, n AS v FROM explode(sequence(1, 10)) t (n);""")

    def plan(self, query: str) -> list[str]:
        return [re.sub(r"  \(estimated.*", "", line).strip() for line in self.sql(f"EXPLAIN {query}").splitlines()]

    def lines(self, query: str, start: str) -> list[str]:
        return [line for line in self.plan(query) if line.startswith(start)]


class Rewrites(PlanTest):
    def test_a_scan_takes_its_columns_and_conditions(self) -> None:
        self.assertEqual(
            self.plan("SELECT s FROM (SELECT * FROM big) b WHERE k > 5 AND part = 1 AND v = 2 AND k <= 9"),
            [
                "Scan big: k, v, s; partitions part = 1; where v = 2, then k > 5, then k <= 9; "
                "bounds k from 6 to 9, v from 2 to 2"
            ],
        )

    def test_a_filter_reaches_every_scan(self) -> None:
        query = """
            SELECT * FROM (SELECT k, count(*) AS n, rank() OVER (PARTITION BY k ORDER BY max(v)) AS r
                           FROM (SELECT k, v FROM big UNION ALL SELECT k, v FROM middle) u GROUP BY k) g
            LEFT JOIN small USING (k) LATERAL VIEW explode(array(n, r)) t AS x WHERE k = 7"""
        self.assertEqual(["where k = 7" in line for line in self.lines(query, "Scan")], [True] * 3)
        self.assertEqual(self.lines(query, "Filter"), [])

    def test_comma_joins_get_keys_and_hold_the_smaller_side(self) -> None:
        query = """SELECT 1 FROM small s, big b, middle m
                   WHERE (m.k = b.v AND m.v = 1 OR m.k = b.v AND b.k = 1) AND s.k = m.v"""
        self.assertEqual(len(self.lines(query, "Inner join on")), 2)
        self.assertEqual([line.split()[1] for line in self.lines(query, "Scan")], ["big:", "middle:", "small:"])

    def test_outer_joins_turn_inner_or_around(self) -> None:
        query = "SELECT b.s FROM small s LEFT JOIN big b ON s.k = b.k"
        self.assertEqual(self.plan(query)[0], "Right join on k = k")
        self.assertEqual(self.plan(query + " WHERE b.v > s.v")[0], "Inner join on k = k; where v > v")

    def test_sorts_are_limited_or_dropped(self) -> None:
        self.assertEqual(
            self.lines("SELECT * FROM (SELECT k FROM big ORDER BY v) b LIMIT 2, 3", "Sort"), ["Sort by v; top 5"]
        )
        self.assertEqual(self.lines("SELECT sum(k) FROM (SELECT k FROM big ORDER BY v) b", "Sort"), [])
        ranked = "SELECT * FROM (SELECT row_number() OVER (PARTITION BY v ORDER BY k) AS n FROM big) b WHERE n < 4"
        self.assertEqual(self.lines(ranked, "Window"), ["Window row_number() by v; order k; top 3"])

    def test_nothing_is_computed_twice(self) -> None:
        totals = "SELECT count(1), count(*), sum(k) / count(*) FROM big HAVING sum(big.k) > 0"
        self.assertEqual(self.lines(totals, "Aggregate"), ["Aggregate count(), sum(k)"])
        union = "SELECT k FROM big UNION (SELECT k FROM middle UNION SELECT k FROM small)"
        self.assertEqual(self.lines(union, "Aggregate"), ["Aggregate by k"])
        self.assertEqual(len(self.lines("SELECT k FROM big WHERE v NOT IN (SELECT v FROM small)", "Scan")), 2)

    def test_a_grouping_used_twice_reads_the_partitions_of_both_uses_once(self) -> None:
        query = """WITH g AS (SELECT part, v, count(*) AS n FROM big GROUP BY part, v)
                   SELECT count(*) FROM g a JOIN g b USING (v) WHERE a.part = 0 AND b.part = 1"""
        self.assertEqual(self.lines(query, "Scan"), ["Scan big: v, part; partitions (part = 0) OR (part = 1)"])
        self.assertEqual(self.sql(query), "1000\n")

    def test_a_correlated_equality_reads_each_table_once(self) -> None:
        query = "SELECT (SELECT count(*) FROM big b WHERE b.v = s.k + 1) FROM small s"
        self.assertEqual(len(self.lines(query, "Scan")), 2)

    def test_a_large_subquery_is_cut_to_the_keys_that_are_asked_for(self) -> None:
        query = (
            "SELECT count(*) FROM small s WHERE NOT EXISTS (SELECT 1 FROM big b WHERE b.v = s.k AND b.k < 2 * s.v - 5)"
        )
        self.assertEqual(len(self.lines(query, "Semi join")), 1)
        self.assertEqual(self.sql(query), "5\n")


class Sizes(PlanTest):
    def run_file(self, query: str, status: int = 0) -> str:
        result = self.skep("-S", "-f", self.write("query.sql", query), status=status)
        return result.stderr if status else result.stdout

    @staticmethod
    def stack(count: int, level: str) -> str:
        levels = "".join(f", c{i + 1} AS ({level.format(f'c{i}')})" for i in range(count))
        return f"WITH c0 AS (SELECT k FROM small){levels} SELECT count(*) FROM c{count}"

    def test_large_queries_run(self) -> None:
        items = ", ".join(map(str, range(5, 50000)))
        self.assertEqual(self.run_file(f"SELECT count(*) FROM small WHERE k IN ({items})"), "6\n")
        union = " UNION ".join(f"SELECT {i % 700} AS k" for i in range(3000))
        self.assertEqual(self.run_file(f"SELECT count(*) FROM ({union}) u WHERE k > 0"), "699\n")
        self.assertEqual(self.run_file(self.stack(600, "SELECT (k + k) % 11 AS k FROM {0} WHERE k > 0")), "10\n")

    def test_queries_past_the_limits_are_refused(self) -> None:
        for query, message in [
            (self.stack(2000, "SELECT k FROM {0}"), "nested more than 3000 deep"),
            (self.stack(40, "SELECT k FROM {0} UNION ALL SELECT k FROM {0}"), "repeats its views"),
            (self.stack(40, "SELECT k FROM {0} UNION SELECT k FROM {0}"), "more than 200000 operators"),
            ("SELECT " + ", ".join(["(SELECT 1)"] * 1100), "more than 2000 operators deep"),
            (f"SELECT 1 FROM small GROUP BY CUBE ({', '.join(f'k + {i}' for i in range(13))})", "4096 grouping sets"),
        ]:
            with self.subTest(message):
                self.assertIn(message, self.run_file(query, status=1))


if __name__ == "__main__":
    unittest.main()
