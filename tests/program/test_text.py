"""Text files whose bytes or size a SQL test file cannot hold."""

import bz2
import gzip
import io
import unittest
import zipfile

from harness import ProgramTest


def table(location: str, properties: str = "'comment'=''") -> str:
    return (
        "CREATE TEMPORARY EXTERNAL TABLE t (n INT, s STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','"
        f" LOCATION '{location}' TBLPROPERTIES ({properties});"
    )


def zipped(member: str) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(member, "1,a\n")
    return packed.getvalue()


class TextTest(ProgramTest):
    def test_gzip_and_plain_files_keep_their_order(self) -> None:
        for part in range(6):
            text = ("n,s\r\n" + "".join(f"{part * 500 + i},é\r\n" for i in range(500))).encode()
            self.write(f"logs/{part}", gzip.compress(text) if part % 3 else text)
        expected = "".join(f"{i}\n" for i in range(3000))
        self.assertEqual(self.sql(table("logs") + "SELECT n FROM t", ranks=3), expected)

    def test_an_error_gives_the_files_own_line(self) -> None:
        text = ('1,"a\nb"\r\n' * 40000 + "x,c\n").encode()
        for content, ranks in ((text, 3), (gzip.compress(text), 1)):
            self.write("log", content)
            self.assertIn("log:80001: 'x' in column n", self.error(table("log") + "SELECT sum(n) FROM t", ranks=ranks))

    def test_declared_encodings(self) -> None:
        for encoding, word in (("UTF-16", "λέξη"), ("Shift_JIS", "表"), ("ISO-8859-1", "café")):
            self.write("log", (f"1,{word}\n" * 20000).encode(encoding))
            query = "SELECT s, count(*) FROM t GROUP BY s"
            self.assertEqual(
                self.sql(table("log", f"'serialization.encoding'='{encoding}'") + query), f"{word}\t20000\n"
            )
            self.assertRegex(self.error(table("log") + query), "(?s)not UTF-8.*serialization.encoding")
        self.write("log", b"1,a\n2,\x81\n")
        self.assertIn("log:2: the text is not valid GBK", self.error("SELECT * FROM read_csv('log', encoding = 'GBK')"))

    def test_other_kinds_of_file_are_named(self) -> None:
        kinds = {
            "a zip archive": zipped("log.csv"),
            "a workbook": zipped("[Content_Types].xml"),
            "a bzip2 file": bz2.compress(b"1,a\n"),
            "a Parquet file": b"PAR1\x15\x04\x15\x00PAR1",
            "an ORC file": b"ORC\n\x0b\n\x03\x00\x00\x00ORC\x17",
            "cut off": gzip.compress(b"1,a\n")[:-3],
        }
        for kind, content in kinds.items():
            self.write("log", content)
            self.assertIn(kind, self.error("SELECT count(*) FROM 'log'"))
        self.write("log", "ORCHID,1\n")
        self.assertEqual(self.sql("SELECT * FROM 'log'"), "ORCHID\t1\n")

    def test_a_late_value_never_changes_silently(self) -> None:
        for late in ("007", "2.5", "none"):
            rows = [f"{i},a\n" for i in range(1, 400000)]
            rows[222221] = f"{late},a\n"
            self.write("log", "".join(rows))
            self.assertIn(f"log:222222: '{late}' in column _c0", self.error("SELECT max(_c0) FROM 'log'"))

    def test_limits_of_width(self) -> None:
        self.write("log", ",".join(["1"] * 10000))
        self.assertEqual(self.sql("SELECT _c9999 FROM 'log'"), "1\n")
        self.write("log", ",".join(["1"] * 10001))
        self.assertIn("more than the limit of 10000", self.error("SELECT count(*) FROM 'log'"))
        self.write("log", "1,a\n2" + "," * 100000)
        self.assertIn("log:2: a record has more than the limit of 100000", self.error(table("log") + "SELECT * FROM t"))

    def test_csv_output_reads_back_unchanged(self) -> None:
        query = (
            "SELECT * FROM (VALUES (NULL, NULL, NULL), ('', '1.50', 1), ('a,\"b\"\\r\\n', '7', NULL),"
            " ('\\\\N', NULL, 3), ('a', '2', 4)) t (a, b, c)"
        )
        for columns in ("a, b, c", "a", "b", "c"):
            selected = query.replace("*", columns)
            self.skep("--format", "csv", "--output", "out.csv", "-e", selected)
            self.assertEqual(
                self.sql("FROM 'out.csv' SELECT *", "--format", "json"), self.sql(selected, "--format", "json")
            )


if __name__ == "__main__":
    unittest.main()
