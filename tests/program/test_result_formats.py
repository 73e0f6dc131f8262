"""--format and --output."""

import csv
import io
import json
import os
import resource
import subprocess
import unittest
import zipfile
from decimal import Decimal
from xml.etree import ElementTree

from harness import ProgramTest

AWKWARD = r"""SELECT * FROM (VALUES (1, 'a,b'), (2, ''), (NULL, NULL), (4, 'x\ny\r"z"'), (5, ' \\N ')) t(n, s)"""
SHEET = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"


def count_to(last: int) -> str:
    return f"SELECT explode(sequence(1, {last})) n"


def limit_file_size() -> None:
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))


class TextFormatsTest(ProgramTest):
    def test_csv_reads_back_unchanged(self) -> None:
        self.sql(AWKWARD, "--output", "out.csv")
        rows = list(csv.reader(io.StringIO((self.folder / "out.csv").read_bytes().decode(), newline="")))
        self.assertEqual(rows[:5], [["n", "s"], ["1", "a,b"], ["2", ""], ["\\N", ""], ["4", 'x\ny\r"z"']])
        self.assertEqual(self.sql("SELECT * FROM 'out.csv'", "--format", "json"), self.sql(AWKWARD, "--format", "json"))

    def test_json_is_exact(self) -> None:
        script = r"""SELECT 9007199254740993 a, 12345678901234567890.123456789 a, 1e-7 a_2, 'q"\\\001\n内' s, NULL z,
            DATE '2017-11-25' d, unhex('ff00') b, map(1, array('x', NULL)) m, named_struct('t', true) r"""
        expected = {
            "a": 9007199254740993,
            "a_3": Decimal("12345678901234567890.123456789"),
            "a_2": Decimal("1e-7"),
            "s": 'q"\\\x01\n内',
            "z": None,
            "d": "2017-11-25",
            "b": "/wA=",
            "m": {"1": ["x", None]},
            "r": {"t": True},
        }
        self.assertEqual(json.loads(self.sql(script, "--format", "json"), parse_float=Decimal), [expected])
        self.assertEqual(self.sql("SELECT 1 WHERE false", "--format", "json"), "[]\n")
        self.assertIn("row 1, column x: JSON cannot hold NaN", self.error("SELECT double('NaN') x", "--format", "json"))

    def test_values_longer_than_the_buffer(self) -> None:
        script = r"SELECT 1 n, repeat('é\"', 100000) s, array(repeat('y', 100000)) a"
        text = 'é"' * 100000
        self.assertEqual(self.rows(script), [["1", text, f'["{"y" * 100000}"]']])
        self.assertEqual(json.loads(self.sql(script, "--format", "json"))[0]["s"], text)
        self.assertIn(text, self.sql(script, "--format", "table"))

    def test_table_lines_up_wide_text_and_shows_control_characters(self) -> None:
        script = r"SELECT * FROM (VALUES ('内蒙古', 5), ('e\u0301', NULL), ('\033[2J\n', 12345)) t(place, n)"
        expected = [
            "+-----------+-------+",
            "| place     |     n |",
            "+-----------+-------+",
            "| 内蒙古    |     5 |",
            "| e\u0301         |  NULL |",
            r"| \x1b[2J\n | 12345 |",
            "+-----------+-------+",
        ]
        self.assertEqual(self.sql(script, "--format", "table").splitlines(), expected)

    def test_a_long_table_has_every_row(self) -> None:
        lines = self.sql(count_to(120000), "--format", "table").splitlines()
        cells = [line.strip("| ") for line in lines if line.startswith("|")]
        self.assertEqual([int(cell) for cell in cells if cell != "n"], list(range(1, 120001)))


class OutputFileTest(ProgramTest):
    def test_a_failed_run_leaves_the_old_file(self) -> None:
        old = self.write("out.tsv", "old")
        self.error("SELECT 1; SELECT nope", "--output", old)
        self.assertIn("cannot write", self.error(count_to(100000), "--output", old, preexec_fn=limit_file_size))
        self.assertEqual((old.read_text(), list(self.folder.iterdir())), ("old", [old]))

    def test_a_killed_run_leaves_nothing(self) -> None:
        try:
            os.close(os.open(self.folder, os.O_TMPFILE | os.O_WRONLY))
        except OSError:
            self.skipTest("the file system has no nameless files")
        job = self.start("--output", "out.tsv", stdin=subprocess.PIPE)
        assert job.stdin and job.stderr
        print("SELECT 1;", file=job.stdin, flush=True)
        self.assertIn("1 row", job.stderr.readline())
        job.kill()
        job.wait()
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_query_may_replace_its_input_through_a_link(self) -> None:
        data = self.write("data.csv", "n,s\n1,a\n2,b\n")
        data.chmod(0o640)
        (self.folder / "link.csv").symlink_to(data)
        self.sql("SELECT * FROM 'data.csv' WHERE n = 2", "--output", "link.csv")
        self.assertEqual((data.read_text(), data.stat().st_mode & 0o777), ("n,s\n2,b\n", 0o640))


class WorkbookTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        if "libxlsxwriter" in self.skep("--format", "xlsx", "--version", status=None).stderr:
            self.skipTest("built without libxlsxwriter")

    def cells(self, sheet: int) -> list[list[tuple[str, str]]]:
        with zipfile.ZipFile(self.folder / "out.xlsx") as workbook:
            root = ElementTree.fromstring(workbook.read(f"xl/worksheets/sheet{sheet}.xml"))
        self.assertEqual(list(root.iter(f"{SHEET}f")), [])
        return [[(cell.get("t", "n"), "".join(cell.itertext())) for cell in row] for row in root.iter(f"{SHEET}row")]

    def test_text_stays_text(self) -> None:
        self.sql(
            "SELECT '=1+1' `=a`, '-boOv' b, '007' c, 9007199254740993 d, '_x0041_' e;"
            "SELECT 12 a, cast(4.34 AS float) b, 1.50 c, DATE '1970-01-02' d, true e, NULL f",
            *("--output", "out.xlsx"),
        )
        texts = [["=a", "b", "c", "d", "e"], ["=1+1", "-boOv", "007", "9007199254740993", "_x005F_x0041_"]]
        self.assertEqual(self.cells(1), [[("inlineStr", text) for text in row] for row in texts])
        self.assertEqual(self.cells(2)[1], [("n", "12"), ("n", "4.34"), ("n", "1.5"), ("n", "25570"), ("b", "1")])

    def test_what_a_sheet_cannot_hold_is_an_error(self) -> None:
        self.assertIn("32767 characters", self.error("SELECT repeat('x', 32768)", "--output", "out.xlsx"))
        self.assertIn("not text", self.error("SELECT unhex('ff')", "--output", "out.xlsx"))
        self.assertIn("cannot write", self.error(count_to(10000), "--output", "out.xlsx", preexec_fn=limit_file_size))
        self.assertEqual(list(self.folder.iterdir()), [])


if __name__ == "__main__":
    unittest.main()
