"""The stored format: the warehouse of release 0.1 still opens, and docs/storage.md says how h5py reads files."""

import re
import shutil
import struct
from pathlib import Path
from typing import Any

from harness import ROOT, ProgramTest

FIXTURE = Path(__file__).with_name("format_1")

TABLES = "deflated large loaded numbers outside packed parts plain repeats"
EVERY_TYPE = """SELECT b, t, s, i, l, f, d, narrow, wide, text, v, c, hex(raw), day, moment, a, m, r FROM old.{}"""
EVERY_VALUE = [
    *["true", "-128", "32767", "-70000", "9223372036854775807", "1.5", "-0.25", "-999.99"],
    *["-12345678901234567890123456789.125", "北京", "abcd", "ab ", "00FF", "1969-12-31", "2017-11-25 08:05:09.123456"],
    *['["x",null,""]', "{7:[0.5]}", '{"x":-1.5,"y":"2000-01-01"}'],
]


def documented_reader() -> dict[str, Any]:
    """The functions that the page defines."""
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/storage.md").read_text(), re.DOTALL)
    names: dict[str, Any] = {}
    exec(code, names)
    return names


class FormatOne(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        shutil.copytree(FIXTURE / "warehouse", self.warehouse)

    def check_contents(self) -> None:
        for table in "plain", "deflated":
            self.assertEqual(self.rows(EVERY_TYPE.format(table)), [EVERY_VALUE, ["NULL"] * len(EVERY_VALUE)])
        self.assertEqual(self.sql("SHOW DATABASES"), "default\nold\n")
        self.assertEqual(self.sql("SHOW TABLES IN old"), TABLES.replace(" ", "\n") + "\n")
        self.assertEqual(self.rows("SELECT * FROM old.numbers"), [[str(n), f"s{n}"] for n in range(1, 21)])
        self.assertEqual(self.sql("SELECT n FROM old.numbers WHERE s = 's9'; SELECT n FROM old.large"), "9\n19\n20\n")
        self.assertEqual(self.rows("SELECT * FROM old.packed"), [[str(n * 9), "ab"[n % 2]] for n in range(1, 36)])
        repeats = [[str(n * 300), str(n % 3 * 1234567891234567)] for n in range(1, 21)]
        self.assertEqual(self.rows("SELECT * FROM old.repeats"), repeats)
        self.assertEqual(self.sql("SELECT * FROM old.parts"), "2\tNULL\tNULL\tNULL\n1\tc/d\t-1.5\t0.5\n")
        self.assertEqual(self.sql("SELECT * FROM old.loaded"), "1\tNULL\n2\tNULL\n3\tNULL\n")

    def test_it_opens_from_its_checkpoint(self) -> None:
        self.check_contents()

    def test_it_opens_from_its_entries(self) -> None:
        (self.warehouse / "_skep/checkpoint").unlink()
        self.check_contents()

    def test_it_takes_new_rows(self) -> None:
        script = "INSERT INTO old.loaded VALUES (4, 'x'); ALTER TABLE old.loaded CONCATENATE; SELECT n FROM old.loaded"
        self.assertEqual(self.sql(script), "1\n2\n3\n4\n")


class Documentation(ProgramTest):
    def only_file(self, folder: str) -> Path:
        (path,) = (self.warehouse / folder).glob("*.h5")
        return path

    def test_h5py_reads_every_type(self) -> None:
        self.write("rows.txt", "1\n2\n")
        self.skep("-S", "-f", FIXTURE / "made_by.sql")
        reader = documented_reader()
        column, items = reader["column"], reader["items"]
        expected = {
            **{"b": 1, "t": -128, "s": 32767, "i": -70000, "l": 2**63 - 1, "f": 1.5, "d": -0.25, "narrow": -99999},
            **{"wide": -12345678901234567890123456789125, "text": "北京".encode(), "v": b"abcd", "c": b"ab"},
            **{"raw": b"\0\xff", "day": -1, "moment": 1511597109123456},
        }
        for table in "plain", "deflated":
            path = self.only_file(f"old.db/{table}")
            self.assertEqual(
                {name: column(path, name) for name in expected}, {k: [v, None] for k, v in expected.items()}
            )
            self.assertEqual(items(column(path, "a")[0]), [b"x", None, b""])
            key, value = items(column(path, "m")[0])
            self.assertEqual((key, items(value)), (struct.pack("<q", 7), [struct.pack("<d", 0.5)]))
            self.assertEqual(int.from_bytes(items(column(path, "r")[0])[0], "little", signed=True), -15)

    def test_h5py_reads_a_partition_of_many_blocks(self) -> None:
        count = 70_001
        self.write("rows.txt", "".join(f"{n}\n" for n in range(count)))
        self.sql(f"CREATE EXTERNAL TABLE source (n INT) LOCATION '{self.folder}/rows.txt'")
        reader = documented_reader()
        column, items = reader["column"], reader["items"]
        for compression in "NONE", "ZLIB":
            self.sql(f"""
                CREATE TABLE t (n BIGINT, few STRING, many STRING, long ARRAY<STRING>, large BIGINT)
                PARTITIONED BY (age INT) TBLPROPERTIES ('orc.compress' = '{compression}');
                INSERT INTO t PARTITION (age = 2)
                SELECT n, CASE WHEN n % 3 > 0 THEN n % 3 END, n, array(repeat('x', n % 200)), n * 9999999999
                FROM source""")
            path = self.only_file("default.db/t/age=2")
            self.assertEqual(column(path, "n"), list(range(count)))
            self.assertEqual(column(path, "large"), [n * 9999999999 for n in range(count)])
            self.assertEqual(column(path, "few"), [b"%d" % (n % 3) if n % 3 else None for n in range(count)])
            self.assertEqual(column(path, "many"), [b"%d" % n for n in range(count)])
            self.assertEqual([items(row) for row in column(path, "long")], [[b"x" * (n % 200)] for n in range(count)])
            with reader["h5py"].File(path) as file:
                self.assertEqual((file["n"].dtype, file["few.codes"].dtype), ("uint32", "uint8"))
                self.assertEqual(file["n"].compression, "gzip" if compression == "ZLIB" else None)
                self.assertEqual(file[".index"][:4].tolist(), [1, count, 16384, 5])
                self.assertEqual(file["n"].id.get_type().get_precision(), 32 if compression == "ZLIB" else 17)
            self.sql("DROP TABLE t")
