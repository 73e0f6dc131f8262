"""--report: what reaches the page's data, and what a wrong comment or a failed run does."""

import json
import random
import re
import resource
import unittest
from collections import Counter
from itertools import pairwise
from typing import Any

from harness import Argument, ProgramTest

SALES = "SELECT 'mon' AS day, 'tea' AS kind, 3 AS sold, 0.5 AS share"


def numbers(count: int) -> str:
    return f"(SELECT explode(sequence(1, {count})) AS n) numbers"


class ReportTest(ProgramTest):
    def parts(self) -> Any:
        page = (self.folder / "report.html").read_text("utf-8")
        [data] = re.findall(r'<script id="data" type="application/json">([^<]*)</script>', page)
        return json.loads(data)["parts"]

    def report(self, script: str, *arguments: Argument, **options: Any) -> Any:
        self.sql(script, "--report", "report.html", *arguments, **options)
        return self.parts()

    def files(self) -> list[str]:
        return sorted(path.name for path in self.folder.iterdir())

    def test_holds_each_result_with_its_sql_and_prints_it_too(self) -> None:
        script = """-- @title "Tea; and more"
            SET hivevar:drink=tea;
            -- Not a caption.

            -- @heading Sales
            /* -- @chart nothing */
            -- What was sold,
            -- by day.
            -- @author someone
            -- @CHART Bar "All \\"${drink}\\"" Y = `sold`, SHARE
            -- @chart pie
            SELECT 'mon' AS day, 9007199254740993 AS sold, CAST(NULL AS DOUBLE) AS share;
            -- Private.
            SELECT array('${drink}') AS kinds WHERE false"""
        self.assertEqual(self.sql(script, "--report", "report.html"), "mon\t9007199254740993\tNULL\n")
        title, heading, sales, empty = self.parts()
        self.assertEqual([title, heading], [{"title": "Tea; and more"}, {"heading": "Sales"}])
        self.assertEqual(sales["caption"], "What was sold, by day.")
        self.assertEqual(sales["rows"], [["mon", "9007199254740993", None]])
        self.assertEqual(
            sales["charts"],
            [
                {"kind": "bar", "title": 'All "tea"', "label": [0], "measures": [1, 2], "split": []},
                {"kind": "pie", "title": "", "label": [0], "measures": [1], "split": []},
            ],
        )
        self.assertEqual(empty["sql"], "SELECT array('tea') AS kinds WHERE false")
        self.assertEqual((empty["caption"], empty["rows"], empty["rowCount"]), ("", [], 0))

    def test_chooses_the_columns_that_are_not_named(self) -> None:
        cases = [
            ("line", SALES, [0], [2, 3], []),
            ("bar by=kind", SALES, [0], [2], [1]),
            ("bar by=day y=share", SALES, [1], [3], [0]),
            ("scatter x=share", SALES, [3], [2], []),
            ("pie y=sold,share", SALES, [], [2, 3], []),
            ("heatmap", SALES, [0], [2, 3], []),
            ("heatmap", "SELECT 1, 2, 3", [0], [2], [1]),
            ("heatmap value=b,c", "SELECT 1 AS a, 2 AS b, 3 AS c", [0], [1, 2], []),
            ("histogram", "SELECT 1, 2", [0], [], []),
        ]
        parts = self.report("".join(f"-- @chart {comment}\n{query};\n" for comment, query, *_ in cases))
        for (comment, _, *roles), part in zip(cases, parts, strict=True):
            self.assertEqual([part["charts"][0][role] for role in ("label", "measures", "split")], roles, comment)

    def test_a_wrong_comment_fails_and_leaves_the_old_page(self) -> None:
        self.write("report.html", "old")
        for comment, message in {
            "": "a word is missing",
            "pye": "unknown kind of chart 'pye'\nDid you mean pie",
            "heat map": "unknown kind of chart 'heat'",
            'bar "Sales': "a quote is not closed",
            "bar Sales": "unexpected 'Sales'\n.*title in quotes",
            "bar y=": "a word is missing",
            "bar y=sould": "the result has no column sould\nDid you mean sold",
            "bar y=kind": "kind is of type string, and must be a number",
            "bar x=day,kind": "x= names too many columns",
            "bar by=kind y=sold,share": "with by=, y= takes one column",
            "bar x=sold by=share": "the result has no number to draw",
            "pie by=kind": "pie has no option 'by'\n.*x=COLUMN y=COLUMN",
            "scatter": "day is of type string",
            "histogram x=sold bins=1": "bins= needs a number from 2 to 200",
        }.items():
            with self.subTest(comment):
                printed = self.error(f"SELECT 1;\n-- @chart {comment}\n{SALES}", "--report", "report.html")
                quoted = re.escape(f"@chart {comment}".strip())
                self.assertRegex(printed, f"^-e:3:1: error: in the comment `{quoted}`: {message}")
        self.assertEqual(self.files(), ["report.html"])
        self.assertEqual((self.folder / "report.html").read_text(), "old")

    def test_comments_mean_nothing_without_a_report(self) -> None:
        self.assertEqual(self.sql("-- @chart pye\nSELECT 1"), "1\n")

    def test_warns_of_a_chart_with_no_query(self) -> None:
        done = self.skep("-e", "-- @chart bar\nSET a=b", "--report", "report.html")
        self.assertIn("warning: a @chart comment stands before a statement that has no result", done.stderr)
        self.assertEqual(self.parts(), [])

    def test_a_querys_warning_goes_with_its_result(self) -> None:
        self.write("log.csv", "1,a\n2,b\n3\n")
        short, sound = self.report("SELECT * FROM 'log.csv'; SELECT 1")
        self.assertIn("too few fields in 1 row", short["warnings"][0])
        self.assertEqual(sound["warnings"], [])

    def test_a_failed_run_writes_nothing(self) -> None:
        self.error("SELECT 1; SELECT nope", "--report", "report.html")
        printed = self.error("CREATE DATABASE early", "--report", "missing/report.html")
        self.assertIn("cannot write missing/report.html", printed)

        def limit_files() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

        self.assertIn("cannot write r.html", self.error("SELECT 1", "--report", "r.html", preexec_fn=limit_files))
        self.skep("-e", "SELECT 1", "--report", "r.html", "--output", "r.html", status=2)
        self.assertEqual(self.files(), [])

    def test_keeps_a_stated_part_of_a_large_result(self) -> None:
        done = self.skep(
            *("--report", "report.html", "--output", "all.tsv", "-e"),
            f"""SELECT n FROM {numbers(12000)};
            -- @chart line
            SELECT n, n FROM {numbers(12000)};
            SELECT {", ".join(["repeat('中', 400)"] * 5)} FROM {numbers(1000)}""",
        )
        table, chart, wide = self.parts()
        self.assertEqual([(len(p["rows"]), p["rowCount"]) for p in (table, chart)], [(1000, 12000), (10000, 12000)])
        self.assertIn("warning: `@chart line` draws only the first 10000 of 12000 rows", done.stderr)
        self.assertEqual(wide["rows"][0][0], "中" * 333 + "…")
        self.assertAlmostEqual(len(wide["rows"]) * 5025, 4 << 20, delta=10000)
        self.assertEqual(len((self.folder / "all.tsv").read_bytes().splitlines()), 25000)

    def test_histograms_count_every_row_into_round_bins(self) -> None:
        chance = random.Random(1)
        samples = [
            [round(chance.gauss(0, 40), 1) for _ in range(12000)],
            [n / 100 for n in range(30)],
            [chance.choice((-1, 1)) * 10 ** chance.uniform(-200, 200) for _ in range(300)],
            [1.7e9 + n for n in range(700, 0, -1)],
            [0.0, 3.0, 3.0],
            [2.5],
        ]
        for i, sample in enumerate(samples):
            self.write(f"{i}.csv", "x\n" + "".join(f"{value!r}\n" for value in sample))
        parts = self.report("".join(f"-- @chart histogram\nSELECT * FROM '{i}.csv';" for i in range(len(samples))))
        for sample, part in zip(samples, parts, strict=True):
            [chart] = part["charts"]
            counts = [sum(low <= value < high for value in sample) for low, high in pairwise(chart["edges"])]
            self.assertEqual((chart["weights"], sum(counts)), (counts, len(sample)))
            self.assertLessEqual(len(counts), 30)
        self.assertEqual(parts[1]["charts"][0]["edges"], [n / 100 for n in range(31)])
        self.assertEqual(parts[3]["charts"][0]["edges"][:2], [1.7e9, 1.7e9 + 50])
        self.assertEqual(parts[4]["charts"][0]["edges"], [0, 1, 2, 3, 4])

    def test_a_histogram_takes_counts_and_skips_what_is_no_number(self) -> None:
        [part] = self.report(
            """-- @chart histogram y=n bins=2
            SELECT x, n FROM (VALUES (1.0, 5), (4.0, 2), (7.0, 1), (NULL, 9), (CAST('NaN' AS DOUBLE), 9)) t (x, n)"""
        )
        [chart] = part["charts"]
        self.assertEqual((chart["edges"], chart["weights"], chart["skipped"]), ([0, 5, 10], [7, 1], 2))

    def test_text_cannot_leave_the_data(self) -> None:
        [part] = self.report(
            """-- @chart bar "</script><!--"
            SELECT '</script>"\\\\\\n' AS `<b>`, 1, unhex('ff0041')"""
        )
        self.assertEqual(part["rows"], [['</script>"\\\n', "1", "\ufffd\ufffdA"]])
        self.assertEqual((part["charts"][0]["title"], part["columns"][0]["name"]), ("</script><!--", "<b>"))

    def test_is_the_same_however_the_script_is_run(self) -> None:
        self.write("log.csv", "".join(f"{n % 7},{n}\n" for n in range(5000)))
        script = "-- @chart bar 'Rows'\r\nSELECT _c0, count(*) FROM 'log.csv' GROUP BY _c0 ORDER BY _c0;\r\n"
        alone = self.report(script)
        counts = sorted(Counter(n % 7 for n in range(5000)).items())
        self.assertEqual(alone[0]["rows"], [[str(key), str(count)] for key, count in counts])
        self.assertEqual(self.report(script, ranks=3), alone)
        self.assertEqual(self.report(script, "-n", 2), alone)
        (self.folder / "report.html").unlink()
        self.skep("--report", "report.html", input=script)
        self.assertEqual(self.parts(), alone)
        wrong = self.error(script.replace("'Rows'", "y=nope"), "--report", "wrong.html", ranks=3)
        self.assertEqual(wrong.count("the result has no column nope"), 1)
        self.assertEqual(self.files(), ["log.csv", "report.html"])


if __name__ == "__main__":
    unittest.main()
