"""The three engines, each turning the same description of work into a command."""

import hashlib
import json
import re
import shutil
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import process
from process import Command, Failure, Timing
from tables import Table


@dataclass(frozen=True)
class Work:
    statements: Sequence[str]  # ${out} in them is an empty folder
    tables: Sequence[Table]
    stored: bool = False  # the tables are read from the engine's own storage
    cores: int = 1
    large: bool = False  # the result is, and its order may come from the input's
    copies: bool = False  # rows are written, and must keep their order
    load_first: bool = False  # a peer reads the tables into memory before the statements
    megabytes: int = 0  # a bound on memory per core
    open_files: int = 0


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)


def output_of(*words: str | Path) -> str:
    return subprocess.run(words, check=True, capture_output=True, text=True).stdout.strip()


class Engine(ABC):
    name: str

    def __init__(self, program: Path, data: Path) -> None:
        self.program = program
        self.data = data
        self.version = self.find_version()
        # What one version stored is not read by another.
        self.folder = data / "engines" / self.name
        stamp = self.folder / "version"
        if not stamp.exists() or stamp.read_text() != self.version:
            remove(self.folder)
            self.folder.mkdir(parents=True)
            stamp.write_text(self.version)
        self.out = self.folder / "out"
        self.answer = self.folder / "answer.txt"

    @abstractmethod
    def find_version(self) -> str: ...

    @abstractmethod
    def command(self, work: Work) -> Command: ...

    @abstractmethod
    def store(self, table: Table) -> Path:
        """Where the table lies once it is loaded."""

    @abstractmethod
    def load(self, table: Table) -> str:
        """The statement that copies the table from text to there."""

    def unload(self, table: Table) -> None:
        self.loaded_mark(table).unlink(missing_ok=True)
        self.drop(table)

    def drop(self, table: Table) -> None:
        remove(self.store(table))

    def loaded_mark(self, table: Table) -> Path:
        return self.folder / f"{table.name}.loaded"

    def reset(self, work: Work) -> None:
        """Makes ready for a run, outside its time."""
        remove(self.out)
        self.out.mkdir()

    def script(self, statements: Sequence[str]) -> str:
        return "".join(f"{text};\n" for text in statements).replace("${out}", str(self.out))

    def text_path(self, table: Table) -> str:
        return str(self.data / table.file / "*" if table.pieces else self.data / table.file)

    def run(self, work: Work, limit: float | None = None) -> Timing:
        """Leaves what the statements print in `answer`."""
        return process.run(self.command(work), self.answer, limit)

    def require(self, work: Work) -> None:
        if fault := self.run(work).fault:
            raise Failure(f"{self.name}: {fault}")


class Skep(Engine):
    """The warehouse has the databases `text` and `stored`, and `scratch` for what a query writes."""

    name = "skep"

    def find_version(self) -> str:
        return f"build {hashlib.sha256(self.program.read_bytes()).hexdigest()[:12]}"

    def command(self, work: Work) -> Command:
        words = [str(self.program), "-S", "--warehouse", str(self.folder / "warehouse")]
        words += ["--database", "stored" if work.stored else "text"] if work.tables else []
        words += ["-n", str(work.cores)] if work.cores > 1 else []
        words += ["--memory", f"{work.megabytes}M", "--temp", str(self.out)] if work.megabytes else []
        limits = ["prlimit", f"--nofile={work.open_files}"] if work.open_files else []
        script = self.script(work.statements)
        for table in work.tables:
            if table.inferred:
                script = re.sub(rf"\b{table.name}\b", f"'{self.text_path(table)}'", script)
        as_root = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
        return Command([*limits, *words, "-f"], script, work.cores, as_root)

    def declaration(self, table: Table) -> str:
        columns = ", ".join(f"{name} {kind}" for name, kind in table.columns.items())
        return (
            f"CREATE EXTERNAL TABLE IF NOT EXISTS text.{table.name} ({columns}) ROW FORMAT DELIMITED FIELDS "
            f"TERMINATED BY {table.separator!r} COLLECTION ITEMS TERMINATED BY '&' LOCATION '{self.data / table.file}'"
        )

    def reset(self, work: Work) -> None:
        super().reset(work)
        writes = any("scratch." in text for text in work.statements)
        statements = ["DROP DATABASE IF EXISTS scratch CASCADE"] if writes else []
        statements += [f"CREATE DATABASE IF NOT EXISTS {name}" for name in ("text", "stored", "scratch")]
        statements += [self.declaration(table) for table in work.tables if not table.inferred]
        self.require(Work(statements, []))

    @property
    def scratch(self) -> Path:
        return self.folder / "warehouse" / "scratch.db"

    def store(self, table: Table) -> Path:
        return self.folder / "warehouse" / "stored.db" / table.name

    def load(self, table: Table) -> str:
        return f"CREATE TABLE stored.{table.name} AS SELECT * FROM {table.name}"

    def drop(self, table: Table) -> None:
        self.require(Work([f"DROP TABLE IF EXISTS stored.{table.name}"], []))


class DuckDB(Engine):
    name = "duckdb"

    def find_version(self) -> str:
        return output_of(self.program, "--version").split()[0].lstrip("v")

    def scan(self, table: Table) -> str:
        if table.inferred:
            return f"FROM read_csv('{self.text_path(table)}')"
        arrays = [name for name, kind in table.columns.items() if kind.startswith("ARRAY")]
        types = table.columns | dict.fromkeys(arrays, "STRING")
        splits = ", ".join(f"string_split({name}, '&') AS {name}" for name in arrays)
        quote = '"' if table.quoted else ""
        # A quoted empty field is empty text to skep and Polars. In a number column it must still be NULL.
        nulls = "" if set(types.values()) != {"STRING"} else ", allow_quoted_nulls = false"
        return (
            f"SELECT * {f'REPLACE ({splits})' if arrays else ''} FROM read_csv('{self.text_path(table)}', "
            f"auto_detect = false, header = false, delim = '{table.separator}', quote = '{quote}', escape = '{quote}', "
            f"columns = {types}{nulls})"
        )

    def command(self, work: Work) -> Command:
        statements = [f"SET threads = {work.cores}", "SET temp_directory = '${out}/spill'"]
        statements += [] if work.large or work.copies else ["SET preserve_insertion_order = false"]
        statements += [f"SET memory_limit = '{work.megabytes * work.cores}MiB'"] if work.megabytes else []
        body = [
            f"COPY ({text}) TO '/dev/stdout' (HEADER false, DELIMITER '\t', QUOTE '', NULLSTR 'NULL')"
            if work.large
            else text
            for text in work.statements
        ]
        for table in work.tables:
            if work.stored:
                statements.append(f"ATTACH '{self.store(table)}' AS {table.name}_store (READ_ONLY)")
                statements.append(f"CREATE VIEW {table.name} AS FROM {table.name}_store.{table.name}")
            elif table.inferred:  # a view would inspect the file twice
                body = [re.sub(rf"\b{table.name}\b", f"({self.scan(table)})", text) for text in body]
            else:
                statements.append(f"CREATE {'TABLE' if work.load_first else 'VIEW'} {table.name} AS {self.scan(table)}")
        layout = ["-list", "-noheader", "-separator", "\t", "-nullvalue", "NULL"]
        words = [str(self.program), "-init", "/dev/null", "-batch", "-bail", *layout, "-f"]
        return Command(words, self.script(statements + body), work.cores)

    def store(self, table: Table) -> Path:
        return self.folder / f"{table.name}.duckdb"

    def load(self, table: Table) -> str:
        return f"ATTACH '{self.store(table)}' AS store; CREATE TABLE store.{table.name} AS FROM {table.name}"

    def drop(self, table: Table) -> None:
        super().drop(table)
        remove(self.store(table).with_suffix(".duckdb.wal"))


class Polars(Engine):
    """`program` is a Python that has Polars. Its own start is not timed; that of DuckDB's shell is charged instead."""

    name = "polars"
    START_SECONDS = 0.03
    PYTHON_SECONDS = 1.0  # added to a time limit, for the start that does not count

    def find_version(self) -> str:
        return output_of(self.program, "-c", "import importlib.metadata as m; print(m.version('polars'))")

    def command(self, work: Work) -> Command:
        tables = [
            asdict(table) | {"path": str(self.store(table)) if work.stored else self.text_path(table)}
            for table in work.tables
        ]
        statements = [text.replace("${out}", str(self.out)) for text in work.statements]
        job = {"tables": tables, "statements": statements, "large": work.large, "load_first": work.load_first}
        words = [str(self.program), str(Path(__file__).with_name("polars_job.py"))]
        return Command(words, json.dumps(job), work.cores, {"POLARS_MAX_THREADS": str(work.cores)})

    def run(self, work: Work, limit: float | None = None) -> Timing:
        timing = super().run(work, limit and limit + self.PYTHON_SECONDS)
        log = self.answer.with_suffix(".log").read_text("utf-8", "replace").strip().splitlines()
        if timing.stopped:
            return replace(timing, seconds=limit or 0, cpu_seconds=limit or 0)
        if timing.fault:
            return replace(timing, fault=next((line for line in reversed(log) if "Error" in line), timing.fault)[:300])
        seconds, cpu_seconds = (float(word) + self.START_SECONDS for word in log[-1].split())
        return replace(timing, seconds=seconds, cpu_seconds=cpu_seconds)

    def store(self, table: Table) -> Path:
        return self.folder / f"{table.name}.parquet"

    def load(self, table: Table) -> str:
        return f"{table.name}.sink_parquet('{self.store(table)}', compression='lz4', sync_on_close='all')"


def find_peers(cache: Path) -> tuple[Path, Path]:
    """DuckDB's shell and a Python with Polars: those on the PATH, or else a private install from conda-forge."""
    duckdb, python = shutil.which("duckdb"), shutil.which("python3")
    probe = "import importlib.util as u, sys; sys.exit(not u.find_spec('polars'))"
    if duckdb and python and subprocess.run([python, "-c", probe], check=False).returncode == 0:
        return Path(duckdb), Path(python)
    prefix = cache / "peers"
    if not (prefix / "bin" / "duckdb").exists():
        if not shutil.which("micromamba"):
            raise Failure("put duckdb and a python3 with Polars on the PATH, or micromamba so that it can fetch them")
        packages = ["duckdb-cli", "polars", "python"]
        subprocess.run(["micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", *packages], check=True)
    return prefix / "bin" / "duckdb", prefix / "bin" / "python3"
