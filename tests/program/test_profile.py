"""skep profile: summaries against counts made here, findings, and the command line."""

import json
import random
import unittest
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from explorer import make_weblog
from harness import Argument, ProgramTest

TINY = ("--hiveconf", "skep.buffers=tiny")


class ProfileTest(ProgramTest):
    def profile(self, *arguments: Argument, **options: Any) -> Any:
        return json.loads(self.skep("profile", "-S", "--format", "json", *arguments, **options).stdout)

    def write_columns(self, columns: Mapping[str, Sequence[object]]) -> None:
        rows = [list(columns), *zip(*columns.values(), strict=True)]
        self.write("t.csv", "".join(",".join(map(str, row)) + "\n" for row in rows))

    def findings(self, **columns: Sequence[object]) -> list[tuple[str, str, object, int]]:
        self.write_columns(columns)
        return [(f["kind"], f["column"], f["value"], f["rows"]) for f in self.profile("t.csv")["findings"]]


class Summaries(ProfileTest):
    def test_counts_are_exact_and_the_same_however_the_work_is_split(self) -> None:
        chance = random.Random(1)
        size = 30_000
        columns: dict[str, list[Any]] = {
            "few": [chance.choice("abcde") for _ in range(size)],
            "skewed": [f"k{int(chance.paretovariate(0.3))}" for _ in range(size)],
            "late": [i if i < 25_000 else -(i % 40) for i in range(size)],
            "runs": sorted(chance.randrange(6000) << 50 for _ in range(size)),
            "unique": [f"u{i}" for i in range(size)],
            "fraction": [round(chance.gauss(0, 50), 2) for _ in range(size)],
            "strays": [chance.randrange(1 << 40) if i % 25 == 0 else chance.randrange(5000) for i in range(size)],
        }
        self.write_columns(columns)
        profile = self.profile("t.csv")
        self.assertEqual(profile["rows"], size)
        for column, values in zip(profile["columns"], columns.values(), strict=True):
            with self.subTest(column["name"]):
                self.check_counts(column, values)
                if "histogram" in column:
                    self.check_distribution(column, sorted(values))
        self.sql("CREATE TABLE t STORED AS ORC AS SELECT * FROM 't.csv'", ranks=2)
        self.assertEqual(self.profile("t.csv", ranks=3), profile)
        self.assertEqual(self.profile("t", *TINY, ranks=2), profile)
        self.assertEqual(self.profile("t", "--memory", "16M"), profile)

    def check_counts(self, column: Any, values: list[Any]) -> None:
        counts = Counter(values)
        self.assertLessEqual(column["floor"], len(values) / 10_000)
        ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
        expected = [{"value": value, "rows": rows} for value, rows in ranked[:12] if rows > column["floor"]]
        self.assertEqual(column["top"], expected)
        self.assertEqual(column["other"], len(values) - sum(top["rows"] for top in expected))
        self.assertAlmostEqual(column["distinct"], len(counts), delta=0.02 * len(counts))
        self.assertEqual((column["min"], column["max"]), (min(values), max(values)))

    def check_distribution(self, column: Any, ordered: list[Any]) -> None:
        bins = [one for one in column["histogram"] if one["rows"]]
        self.assertGreater(len(bins), 20)
        self.assertEqual(sum(one["rows"] for one in bins), len(ordered))
        for one in bins:
            self.assertEqual(one["rows"], sum(one["low"] <= value <= one["high"] for value in ordered))
        for name, value in column["quantiles"].items():
            rank = len(ordered) * int(name[1:]) // 100
            self.assertTrue(ordered[rank - 300] <= value <= ordered[rank + 300], name)

    def test_strings_say_what_they_could_be(self) -> None:
        self.sql("""CREATE TABLE t AS SELECT * FROM (VALUES
            ('7', '7', '2020-01-02', '2020-01-02', 'true', '7', '1511539200', ''),
            ('', '2.5', '2020-01-03', '2020-01-03 10:00:00', 'FALSE', 'x', '1511625600', ''),
            (NULL, '1e3', NULL, NULL, NULL, '8', '1511712000', NULL)) v(a, b, c, d, e, f, g, h)""")
        columns = self.profile("t")["columns"]
        self.assertEqual(
            [column["could_be"] for column in columns],
            ["bigint", "double", "date", "timestamp", "boolean", None, "bigint", None],
        )
        self.assertEqual([column["name"] for column in columns if column.get("is_time")], ["c", "d", "g"])
        self.assertEqual([columns[0][key] for key in ("nulls", "empty", "distinct")], [1, 1, 2])
        self.sql("CREATE DATABASE shop; CREATE TABLE shop.log AS SELECT 1 n")
        self.assertEqual(self.profile("shop.log")["rows"], 1)
        self.assertEqual((columns[1]["min"], columns[1]["max"]), (2.5, 1000))

    def test_long_values_are_cut_but_told_apart(self) -> None:
        self.write_columns({"n": [1, 2, 3], "text": ["é" * 600 + ending for ending in "aab"]})
        top = self.profile("t.csv")["columns"][1]["top"]
        self.assertEqual(top, [{"value": "é" * 512, "rows": rows, "cut": True} for rows in (2, 1)])


class Findings(ProfileTest):
    def test_the_phantom_comes_first(self) -> None:
        make_weblog(self)
        [[phantom, rows]] = self.rows(
            "SELECT user_id, count(*) FROM weblog WHERE user_id <> '' AND user_id NOT IN (SELECT id FROM users) "
            "GROUP BY user_id"
        )
        [finding] = self.profile("data/weblog")["findings"]
        self.assertEqual((finding["kind"], finding["value"], finding["rows"]), ("dominant_value", phantom, int(rows)))
        dominant, orphans = self.profile("weblog", "--references", "user_id=users.id", ranks=2)["findings"]
        self.assertRegex(dominant["text"], "All have .* action 'csa'.* the top action is 'fsa' instead of 'csa'")
        self.assertEqual((orphans["kind"], orphans["value"], orphans["rows"]), ("orphans", phantom, int(rows)))
        self.assertEqual(self.profile("weblog", "--where", f"user_id <> '{phantom}'")["findings"], [])

    def test_a_log_with_no_phantom_has_none(self) -> None:
        make_weblog(self, "--no-phantom")
        self.assertEqual(self.profile("weblog", "--references", "user_id=users.id")["findings"], [])

    def test_only_what_the_tail_does_not_explain_is_dominant(self) -> None:
        chance = random.Random(2)
        size = 10_000
        found = self.findings(
            robots=["bot" if i % 4 == 0 else "crawler" if i % 5 == 0 else f"u{i % 997}" for i in range(size)],
            zipf=chance.choices(range(1, 2001), [rank**-1.3 for rank in range(1, 2001)], k=size),
            small_set=[f"s{i % 30}" if i % 7 == 0 else "usual" for i in range(size)],
            zeros=[i if i % 3 == 0 else 0 for i in range(size)],
            blanks=[f"b{i}" if i % 3 == 0 else "" for i in range(size)],
        )
        self.assertEqual(
            found, [("dominant_value", "robots", "bot", 2500), ("dominant_value", "robots", "crawler", 1500)]
        )

    def test_strays_are_outliers_and_long_tails_are_not(self) -> None:
        chance = random.Random(3)
        size = 5000
        found = self.findings(
            seen=[-86400, 1400000000, 2000000000, *(1511539200 + 100 * i for i in range(size - 3))],
            age=[999, 999, *(chance.randrange(18, 80) for _ in range(size - 2))],
            views=[int(chance.lognormvariate(8, 2)) for _ in range(size)],
        )
        self.assertEqual(found, [("outliers", "seen", -86400, 3), ("outliers", "age", 999, 2)])


class CommandLine(ProfileTest):
    def test_a_table_wins_over_a_folder_of_its_name(self) -> None:
        self.write("t/a.csv", "n\n1\n2\n")
        self.assertEqual(self.profile("t")["rows"], 2)
        self.sql("CREATE TABLE t AS SELECT 1 n")
        self.assertEqual([self.profile(target)["rows"] for target in ("t", "default.t", "./t")], [1, 1, 2])

    def test_text_for_a_terminal_has_no_controls(self) -> None:
        self.write("t.csv", "n,s\n1,\x1b[2J\n2,\x1b[2J\n")
        self.assertIn("2    100%  \\x1b[2J\n", self.skep("profile", "t.csv").stdout)

    def test_a_report_holds_values_only_as_data(self) -> None:
        self.write("t.csv", "n,s\n1,</script><b>\n")
        self.skep("profile", "t.csv", "--report", "t.html")
        page = (self.folder / "t.html").read_text()
        self.assertIn("\\u003c/script>\\u003cb>", page)
        self.assertNotRegex(page, r"<b>|<script src|https?://")

    def test_mistakes_are_named(self) -> None:
        self.write("t.csv", "n,s\n1,a\n")
        for arguments, status, message in [
            ([], 2, "needs one table or path"),
            (["t.csv", "u.csv"], 2, "needs one table or path"),
            (["t.csv", "--port", "1"], 2, "not an option of this command"),
            (["t.csv", "--references", "n"], 2, "not COLUMN=TABLE.COLUMN"),
            (["t.csv", "--where", "true; DROP TABLE t"], 2, "semicolon"),
            (["t.csv", "--where", "m > 1"], 1, "unknown column m"),
            (["t.csv", "--references", "n=nowhere.id"], 1, "nowhere"),
            (["absent.csv"], 1, "absent.csv"),
        ]:
            with self.subTest(arguments):
                self.assertIn(message, self.skep("profile", *arguments, status=status).stderr)


if __name__ == "__main__":
    unittest.main()
