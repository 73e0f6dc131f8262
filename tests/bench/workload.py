"""The benchmark's queries, read from queries/SUITE.toml. README.md describes the keys."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import tomllib
from tables import TABLES, Table


@dataclass(frozen=True)
class Query:
    suite: str
    name: str
    sql: str
    duckdb: str = ""
    polars: str = ""
    reference: str = ""
    check: str = ""
    tolerance: float = 1e-9
    large: bool = False
    repeat: int = 1
    also: Sequence[str] = ()
    modes: Sequence[str] = ("text", "stored")

    def spelling(self, engine: str) -> list[str]:
        """What the engine runs: one text, or `repeat` of them that differ in ${i}."""
        text = ({"duckdb": self.duckdb, "polars": self.polars}.get(engine) or self.sql).strip()
        return [text.replace("${i}", str(i)) for i in range(self.repeat)]

    def runs_in(self, mode: str) -> bool:
        return mode in self.modes or mode in self.also


def tables_named(text: str) -> list[Table]:
    words = set(re.findall(r"\w+", text))
    return [table for name, table in TABLES.items() if name in words]


def tables_of(queries: Iterable[Query]) -> list[Table]:
    return tables_named(" ".join(query.sql for query in queries))


def read_queries() -> list[Query]:
    return [
        Query(suite=path.stem, name=f"{job}.{name}", **keys)
        for path in sorted(Path(__file__).with_name("queries").glob("*.toml"))
        for job, queries in tomllib.loads(path.read_text("utf-8")).items()
        for name, keys in queries.items()
    ]
