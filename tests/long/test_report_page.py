"""The page that --report writes, in a browser that is offline."""

import unittest
from typing import Any

from browser import BrowserTest
from harness import ROOT, Argument

KINDS = ["bar", "line", "scatter", "pie", "funnel", "histogram", "heatmap"]
MARKUP = ["</script><script>window.broken = 1</script>", "<img src=x onerror=broken=1>", "' or 1=1 --", "<!--"]
CHARTS = "[...document.querySelectorAll('canvas')].map((canvas) => Chart.getChart(canvas))"
# How many of each canvas's pixels have the blue of the first series, which no axis or label has.
BLUE_PIXELS = f"""{CHARTS}.map(({{ ctx, chartArea: area }}) =>
    ctx.getImageData(area.left, area.top, area.width, area.height).data
        .filter((red, i, all) => i % 4 === 0 && red < 90 && all[i + 2] > 190).length)"""


def values(*rows: tuple[Any, ...], names: str) -> str:
    listed = ", ".join(f"({', '.join('NULL' if cell is None else repr(cell) for cell in row)})" for row in rows)
    return f"SELECT * FROM (VALUES {listed}) t ({names});\n"


class ReportPageTest(BrowserTest):
    def show(self, *arguments: Argument) -> None:
        self.skep("-S", *arguments, "--report", "report.html")
        self.devtools("Network.enable")
        self.devtools(
            "Network.emulateNetworkConditions", offline=True, latency=0, downloadThroughput=-1, uploadThroughput=-1
        )
        self.visit((self.folder / "report.html").as_uri())
        self.assertEqual(self.complaints(), [])
        self.assertEqual(self.evaluate("performance.getEntriesByType('resource').length"), 0)

    def drawn(self) -> Any:
        """For each canvas, its series' data by their names."""
        return self.evaluate(f"{CHARTS}.map((c) => Object.fromEntries(c.data.datasets.map((d) => [d.label, d.data])))")

    def test_every_kind_draws_its_numbers_and_labels_its_axes(self) -> None:
        sales = values((1, 30), (2, 12), (4, 3), names="day, units_sold")
        self.show("-e", "".join(f"-- @chart {kind}\n" for kind in KINDS) + sales)
        self.assertEqual(self.evaluate("[...document.querySelectorAll('.card')].map((c) => c.dataset.kind)"), KINDS)
        bar, line, scatter, pie, histogram = ([*series.values()] for series in self.drawn())
        self.assertEqual((bar, pie, histogram), ([[30, 12, 3]], [[30, 12, 3]], [[1, 1, 0, 1]]))
        for [points] in line, scatter:
            self.assertEqual([(point["x"], point["y"]) for point in points], [(1, 30), (2, 12), (4, 3)])
        self.assertGreater(min(self.evaluate(BLUE_PIXELS)), 20)
        self.assertEqual(
            self.evaluate(f"{CHARTS}.map((chart) => Object.values(chart.scales).map((s) => s.options.title.text))"),
            [["Day", "Units sold"]] * 3 + [[], ["Day", "Rows"]],
        )
        self.assertEqual(
            self.texts(".funnel p"), ["1: 30", "↓ 40.0%", "2: 12", "↓ 25.0%, or 10.0% of the first", "4: 3"]
        )
        self.assertEqual(self.texts(".heatmap td"), ["30", "12", "3"])
        self.click(".card summary")
        self.wait_for("document.querySelector('.rows')")
        self.assertEqual(self.texts(".rows td"), ["1", "30", "2", "12", "4", "3"])
        self.assertEqual(self.texts("pre"), [sales.rstrip(";\n")] * len(KINDS))

    def test_groups_series_and_says_what_it_changed(self) -> None:
        rows = values(("北京", "女", 5), ("北京", "男", 4), ("Αθήνα", "男", 2), names="city, sex, buyers")
        self.show(
            "-e",
            f"""-- @chart bar by=sex\n-- @chart bar\n-- @chart pie\n-- @chart heatmap\n{rows}
            -- @chart line\nSELECT n, n AS m FROM (SELECT explode(sequence(1, 10001)) AS n) numbers""",
        )
        named, implied, pie, _ = self.drawn()
        self.assertEqual([named, implied], [{"女": [5, None], "男": [4, 2]}] * 2)
        self.assertEqual([*pie.values()], [[9, 2]])
        self.assertEqual(self.texts(".heatmap tbody tr > *"), ["北京", "5", "4", "Αθήνα", "", "2"])
        self.assertEqual(
            self.texts(".caveat"),
            ["Rows with the same label are added up.", "This shows only the first 10,000 of 10,001 rows."],
        )

    def test_draws_awkward_numbers_without_an_error(self) -> None:
        charts = "".join(f"-- @chart {kind}\n" for kind in KINDS)
        queries = [
            "SELECT 1, 2 WHERE false;\n",
            "SELECT CAST(NULL AS INT), CAST(NULL AS INT);\n",
            "SELECT CAST('NaN' AS DOUBLE), CAST('-Infinity' AS DOUBLE);\n",
            values((0, 0), (0, 0), names="a, b"),
            values((-1e300, -1e300), (1e-300, 1e300), (None, 2.0), names="a, b"),
            values((2**62, 1), (2**62 + 1, 1), names="a, b"),
        ]
        times = [("0001-01-01", "9999-12-31"), ("2020-01-01 00:00:00.1", "2020-01-01 00:00:00.2"), ("2020-01-01", None)]
        lines = "".join(f"-- @chart line\n{values((first, 1), (last, 2), names='a, b')}" for first, last in times)
        self.show("-e", "".join(charts + query for query in queries) + lines)
        self.assertEqual(len(self.texts(".card")), len(KINDS) * len(queries) + len(times))

    def test_markup_stays_text(self) -> None:
        labels = [*MARKUP, "__proto__"]
        tag = MARKUP[1]
        charts = "".join(f'-- @chart {kind} "{tag}"\n' for kind in ("bar", "line", "pie", "funnel", "heatmap", "table"))
        rows = values(*((label, label, 1) for label in labels), names=f"`{tag}`, series, n")
        self.show("-e", f"-- @title {MARKUP[0]}\n-- @heading {tag}\n-- {tag}\n{charts}{rows}")
        self.assertEqual(self.evaluate("[window.broken, document.images.length, document.title]"), [None, 0, MARKUP[0]])
        self.assertEqual(self.texts("h2, h3, .card > h3 + p"), [tag] * 8)
        self.assertEqual(self.texts(".rows td:first-child"), labels)
        self.assertEqual(self.evaluate(f"{CHARTS}[0].data.labels"), labels)
        self.assertEqual(self.texts(".funnel p:not(.faint)"), [f"{label}: 1" for label in labels])
        self.assertIn(MARKUP[0], self.texts("pre")[0])

    def test_each_jobs_page_draws_and_fits_a_phone(self) -> None:
        self.resize(360)
        for job in sorted(path.stem for path in (ROOT / "jobs").glob("*.sql")):
            with self.subTest(job):
                self.show("--hivevar", f"data={ROOT / 'data'}", "-f", ROOT / "jobs" / f"{job}.sql")
                is_drawn = [count > 20 for count in self.evaluate(BLUE_PIXELS)]
                self.assertEqual(is_drawn, [any(map(any, series.values())) for series in self.drawn()])
                self.assertLessEqual(self.evaluate("document.documentElement.scrollWidth"), 360)


if __name__ == "__main__":
    unittest.main()
