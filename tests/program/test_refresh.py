"""COPY INTO loads each row of a changing folder exactly once."""

import gzip
import os
import random
import time
import unittest
from pathlib import Path

from harness import ProgramTest

COPY = "copy into t from 'logs'"


def lines(first: int, end: int) -> str:
    return "".join(f"{n},row {n}\n" for n in range(first, end))


class RefreshTest(ProgramTest):
    ranks = 1

    def setUp(self) -> None:
        super().setUp()
        self.sql("create table t (id int, text string) row format delimited fields terminated by ','")

    def log(self, name: str, content: str | bytes) -> Path:
        return self.write(f"logs/{name}", content)

    def append(self, name: str, content: str) -> None:
        with open(self.folder / "logs" / name, "a", newline="") as file:
            file.write(content)

    def rename(self, old: str, new: str) -> None:
        (self.folder / "logs" / old).rename(self.folder / "logs" / new)

    def refresh(self, *ids: range, statement: str = COPY) -> str:
        """Runs the statement, checks that the table then holds exactly these ids, and returns what it said."""
        done = self.skep("-S", "-e", f"{statement}; select * from t order by id", ranks=self.ranks)
        expected = sorted(n for part in ids for n in part)
        self.assertEqual(done.stdout, "".join(f"{n}\trow {n}\n" for n in expected))
        return done.stderr

    def test_loads_what_is_new_and_says_so(self) -> None:
        self.log("a.csv", lines(0, 5))
        self.log("empty.csv", "")
        self.assertIn("loaded 5 rows from 1 new file", self.refresh(range(5)))
        self.log("b.csv", lines(5, 7))
        self.assertRegex(self.refresh(range(7)), "loaded 2 rows from 1 new file.*skipped 2 files")
        entries = sorted(self.warehouse.rglob("*"))
        self.assertIn("loaded 0 rows", self.refresh(range(7)))
        self.assertEqual(sorted(self.warehouse.rglob("*")), entries)

    def test_skips_a_file_under_another_name(self) -> None:
        self.log("a.csv", lines(0, 5))
        self.log("twin.csv", lines(0, 5))
        self.refresh(range(5))
        self.rename("a.csv", "moved.csv")
        self.log("packed.csv.gz", gzip.compress(lines(0, 5).encode()))
        self.refresh(range(5))

    def test_grown_file_adds_its_new_rows(self) -> None:
        self.log("a.csv", "id,text\n" + lines(0, 5))
        self.refresh(range(5))
        self.append("a.csv", lines(5, 9))
        self.assertRegex(self.refresh(range(9)), "loaded 4 rows .* 1 grown file")
        self.log("backup_of_first_load", "id,text\n" + lines(0, 5))
        self.log("backup_between_loads", "id,text\n" + lines(0, 7))
        self.refresh(range(9))

    def test_growth_after_a_missing_or_split_line_end(self) -> None:
        self.log("a.csv", "0,row 0")
        self.refresh(range(1))
        self.append("a.csv", "\r\n1,row 1\r")
        self.refresh(range(2))
        self.append("a.csv", "\n2,row 2\r\n")
        self.refresh(range(3))

    def test_half_written_line_is_mended(self) -> None:
        self.log("a.csv", lines(0, 3))
        self.refresh(range(3))
        self.append("a.csv", lines(3, 5) + "5,ro")
        self.sql(COPY, ranks=self.ranks)
        self.append("a.csv", "w 5\n" + lines(6, 8))
        self.refresh(range(8))

    def test_rotation_loses_nothing(self) -> None:
        self.log("app.log", lines(0, 5))
        self.refresh(range(5))
        self.append("app.log", lines(5, 7))
        self.rename("app.log", "app.log.1")
        self.log("app.log", lines(7, 10))
        self.refresh(range(10))
        # The next rotation compresses the older file, and the one after that deletes it.
        for first in (10, 20):
            self.append("app.log", lines(first, first + 5))
            self.log("app.log.2.gz", gzip.compress((self.folder / "logs/app.log.1").read_bytes()))
            self.rename("app.log", "app.log.1")
            self.log("app.log", lines(first + 5, first + 10))
            self.refresh(range(first + 10))

    def test_rotation_out_of_the_glob(self) -> None:
        statement = "copy into t from 'logs/*.log'"
        self.log("app.log", lines(0, 5))
        self.log("app.conf", "not for loading\n")
        self.refresh(range(5), statement=statement)
        self.log("app.log-20171125.gz", gzip.compress(lines(0, 8).encode()))
        self.log("app.log", "")
        self.refresh(range(8), statement=statement)
        self.append("app.log", lines(8, 9))
        self.refresh(range(9), statement=statement)

    def test_other_change_names_both_choices(self) -> None:
        self.log("a.csv", lines(0, 3))
        self.log("b.csv", lines(10, 13))
        self.refresh(range(3), range(10, 13))
        self.append("a.csv", lines(3, 5))
        self.refresh(range(5), range(10, 13))
        self.log("a.csv", lines(0, 4))
        self.log("c.csv", lines(20, 21))
        self.assertRegex(self.error(COPY, ranks=self.ranks), r"(?s)a\.csv has changed.*'replace'.*'add'")
        self.assertEqual(self.sql("alter table t concatenate; select count(*) from t"), "8\n")
        kept = [range(4), range(10, 13), range(20, 21)]
        self.refresh(*kept, statement=f"{COPY} options (on_change = 'replace')")
        self.log("b.csv", lines(12, 15))
        self.refresh(*kept, range(12, 15), statement=f"{COPY} options (on_change = 'add')")
        self.refresh(*kept, range(12, 15))

    def test_bad_file_loads_nothing(self) -> None:
        self.log("a.csv", lines(0, 5))
        self.refresh(range(5))
        self.log("b.csv", lines(10, 12))
        self.append("a.csv", lines(5, 6) + "seven,row 7\n")
        self.assertIn("a.csv:7", self.error(COPY, ranks=self.ranks))
        self.log("a.csv", lines(0, 7))
        self.refresh(range(7), range(10, 12))

    def test_file_of_many_pieces(self) -> None:
        first = "".join(f"{n},{'x' * 1000}\n" for n in range(20_000))
        self.log("a.csv", first)
        self.sql(COPY)
        self.append("a.csv", lines(20_000, 20_002))
        self.assertEqual(self.sql(f"{COPY}; select count(*), max(id) from t", ranks=self.ranks), "20002\t20001\n")


class RefreshOnRanksTest(RefreshTest):
    ranks = 3


class RefreshRaceTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.sql("create table t (id int, text string) row format delimited fields terminated by ','")

    def assert_holds(self, count: int) -> None:
        self.assertEqual(self.sql("select count(*), count(distinct id) from t"), f"{count}\t{count}\n")

    def test_jobs_at_once_double_nothing(self) -> None:
        for day in range(3):
            self.write(f"logs/{day}.csv", lines(day * 50_000, (day + 1) * 50_000))
            for job in [self.start("-S", "-e", COPY) for _ in range(4)]:
                _, said = job.communicate(timeout=60)
                self.assertEqual(job.returncode, 0, said)
            self.assert_holds((day + 1) * 50_000)

    def test_kill_doubles_nothing(self) -> None:
        chance = random.Random(5)
        for day in range(10):
            self.write(f"logs/{day}.csv", lines(day * 50_000, (day + 1) * 50_000))
            job = self.start("-S", "-e", COPY)
            time.sleep(chance.uniform(0, 0.06))
            job.kill()
            job.wait()
        self.sql(COPY)
        self.assert_holds(500_000)

    def test_loaded_files_are_not_read_again(self) -> None:
        old = self.write("logs/old.csv", lines(0, 100))
        self.sql(COPY)
        status = old.stat()
        old.write_bytes(b"?" * status.st_size)
        os.utime(old, ns=(status.st_atime_ns, status.st_mtime_ns))
        for stored in self.warehouse.rglob("*.h5"):
            stored.write_bytes(b"")
        self.write("logs/new.csv", lines(100, 103))
        self.assertEqual(self.sql(f"{COPY}; select count(*) from t"), "103\n")

    def test_dropped_rows_stay_away_until_truncate(self) -> None:
        self.write("logs/a.csv", lines(0, 4))
        self.sql(f"{COPY}; insert overwrite table t select * from t where id > 0; {COPY}")
        self.assert_holds(3)
        self.sql(f"truncate table t; {COPY}")
        self.assert_holds(4)


if __name__ == "__main__":
    unittest.main()
