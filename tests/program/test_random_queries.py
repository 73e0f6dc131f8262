"""Random queries must give what they give in SQLite, at any rank count and buffer size.

SKEP_RANDOM_ROUNDS runs more rounds, and SKEP_RANDOM_SEED sets the seed of the first. A round has its own tables.
"""

import os
import sqlite3
import unittest
from contextlib import closing
from dataclasses import dataclass

from harness import ProgramTest
from random_queries import TABLE_SIZES, Cell, Generator, table_rows

FIRST_SEED = int(os.environ.get("SKEP_RANDOM_SEED", "0"))
ROUNDS = int(os.environ.get("SKEP_RANDOM_ROUNDS", "4"))
QUERIES_PER_ROUND = 150
# The rank count of each round in turn, and whether its buffers are tiny.
SETUPS = [(1, False), (1, True), (2, False), (3, True)]
END = "end of result\n"


@dataclass
class Case:
    sql: str
    is_ordered: bool
    expected: list[str]


def line(row: tuple[Cell, ...], null: str) -> str:
    return "\t".join(null if cell is None else str(cell) for cell in row)


def make_cases(seed: int) -> list[Case]:
    cases = []
    with closing(sqlite3.connect(":memory:")) as database:
        for table in TABLE_SIZES:
            database.execute(f"CREATE TABLE {table} (a INT, b INT, s TEXT, c INT)")
            database.executemany(f"INSERT INTO {table} VALUES (?, ?, ?, ?)", table_rows(seed, table))
        for number in range(QUERIES_PER_ROUND):
            sql, is_ordered = Generator(f"{seed} {number}", for_sqlite=False).statement()
            twin, _ = Generator(f"{seed} {number}", for_sqlite=True).statement()
            cases.append(Case(sql, is_ordered, [line(row, "NULL") for row in database.execute(twin)]))
    return cases


@unittest.skipIf(sqlite3.sqlite_version_info < (3, 39), "SQLite has RIGHT and FULL JOIN from version 3.39")
class RandomQueries(ProgramTest):
    def create_tables(self, seed: int) -> str:
        """Makes a database whose tables are text, stored and partitioned in turn, and returns its name."""
        script = f"CREATE DATABASE round{seed}; USE round{seed};"
        for number, table in enumerate(TABLE_SIZES):
            path = self.write(
                f"{seed}/{table}.tsv", "".join(line(row, "\\N") + "\n" for row in table_rows(seed, table))
            )
            form = (seed // len(SETUPS) + number) % 3
            script += f"""
                CREATE EXTERNAL TABLE {table}{"_text" * (form > 0)} (a INT, b BIGINT, s STRING, c INT)
                ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t' LOCATION '{path}';"""
            if form > 0:
                partitioning = "PARTITIONED BY (c)" * (form == 2)
                script += f"CREATE TABLE {table} {partitioning} AS SELECT * FROM {table}_text;"
        self.sql(script)
        return f"round{seed}"

    def check(self, cases: list[Case], database: str, ranks: int, is_tiny: bool) -> None:
        script = f"USE {database}; SET skep.buffers={'tiny' if is_tiny else 'normal'};\n"
        script += "".join(f"{case.sql};\nSELECT '{END.strip()}';\n" for case in cases)
        result = self.skep("-S", "-f", self.write("queries.sql", script), ranks=ranks, status=None)
        outputs = result.stdout.split(END)[:-1]
        for case, output in zip(cases, outputs, strict=False):
            with self.subTest(database=database, ranks=ranks, tiny=is_tiny):
                compare = self.assertEqual if case.is_ordered else self.assertCountEqual
                compare(output.split("\n")[:-1], case.expected, f"\n{case.sql}")
        if len(outputs) < len(cases):
            with self.subTest(database=database, ranks=ranks, tiny=is_tiny):
                self.fail(f"status {result.returncode}: {result.stderr}\n{cases[len(outputs)].sql}")
            self.check(cases[len(outputs) + 1 :], database, ranks, is_tiny)

    def test_agree_with_sqlite(self) -> None:
        for seed in range(FIRST_SEED, FIRST_SEED + ROUNDS):
            self.check(make_cases(seed), self.create_tables(seed), *SETUPS[seed % len(SETUPS)])


if __name__ == "__main__":
    unittest.main()
