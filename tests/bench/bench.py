"""Takes measurements: makes the inputs that they need, repeats them, checks their answers and remembers them."""

import hashlib
import json
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import answers
import process
from engines import DuckDB, Engine, Polars, Skep, Work, find_peers, remove
from process import Failure, Timing
from tables import Table
from workload import Query, tables_named, tables_of

REPEAT_SECONDS = 1.5  # a run is not repeated once this much time has gone into it


@dataclass(frozen=True)
class Settings:
    skep: Path
    cache: Path
    scale: float
    sparse_ids: bool
    shuffle: bool
    peers: Sequence[str]
    runs: int
    reuse: bool
    cut_off: bool
    timeout: float
    minutes: float

    @property
    def variants(self) -> list[str]:
        return ["--sparse-ids"] * self.sparse_ids + ["--shuffle"] * self.shuffle


class OutOfTime(Exception):
    pass


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def query_work(engine: Engine, queries: Sequence[Query], stored: bool, cores: int) -> Work:
    statements = [text for query in queries for text in query.spelling(engine.name)]
    return Work(statements, tables_of(queries), stored, cores, large=any(query.large for query in queries))


class Bench:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.data = settings.cache / "".join([f"scale-{settings.scale:g}", *(word[1:] for word in settings.variants)])
        (self.data / "answers").mkdir(parents=True, exist_ok=True)
        duckdb, python = find_peers(settings.cache)
        self.skep = Skep(settings.skep, self.data)
        self.duckdb = DuckDB(duckdb, self.data)
        self.polars = Polars(python, self.data)
        self.peers: list[Engine] = [peer for peer in (self.polars, self.duckdb) if peer.name in settings.peers]
        self.journal = self.data / "timings.jsonl"
        self.journal.touch()
        self.earlier = {key: Timing(**timing) for key, timing in map(json.loads, self.journal.read_text().splitlines())}
        self.deadline = time.monotonic() + settings.minutes * 60
        self.warm: list[Path] = []
        self.reading: dict[str, float] = {}

    def make_text(self, table: Table) -> None:
        target, draft = self.data / table.file, self.data / "draft"
        if target.exists():
            return
        sources = tables_named(table.query)
        for source in sources:
            self.make_text(source)
        print(f"Making {target}", file=sys.stderr)
        remove(draft)
        draft.mkdir()
        if table.dataset:
            options = ["--prepared", "--scale", str(self.settings.scale), *self.settings.variants]
            subprocess.run(
                [self.skep.program, "generate", "-S", table.dataset, "--output", draft, *options], check=True
            )
        else:
            query = table.query.replace("${rows}", str(max(round(table.rows * self.settings.scale), table.pieces, 1)))
            made = draft / ("whole" if table.pieces else table.file)
            copy = f"COPY ({query}) TO '{made}' (FORMAT csv, DELIMITER '{table.separator}', {table.copy_options})"
            self.duckdb.require(Work([copy], sources, copies=True))
            if table.pieces:
                (draft / table.file).mkdir()
                subprocess.run(
                    ["split", "-d", "-n", f"l/{table.pieces}", made, draft / table.file / "part"], check=True
                )
                made.unlink()
        for file in draft.iterdir():
            file.replace(self.data / file.name)

    def read_seconds(self, table: Table) -> float:
        if table.name not in self.reading:
            self.reading[table.name] = min(process.read_through(self.data / table.file) for _ in range(2))
        return self.reading[table.name]

    def prepare(self, engine: Engine, work: Work) -> None:
        for table in work.tables:
            self.make_text(table)
            if work.stored and not engine.loaded_mark(table).exists():
                if fault := self.load(table, engine, needed=True).fault:
                    raise Failure(f"cannot load {table.name}: {fault}")
        inputs = [engine.store(table) if work.stored else self.data / table.file for table in work.tables]
        if inputs != self.warm:
            for path in inputs:
                process.read_through(path)
            self.warm = inputs

    def best_run(self, engine: Engine, work: Work, limit: float, runs: int, before: Callable[[], None]) -> Timing:
        self.prepare(engine, work)
        timings: list[Timing] = []
        while len(timings) < runs and sum(timing.seconds for timing in timings) < REPEAT_SECONDS:
            engine.reset(work)
            before()
            timings.append(engine.run(work, limit))
            if not timings[-1].finished:
                return timings[-1]
        return replace(min(timings, key=lambda t: t.seconds), cpu_seconds=min(t.cpu_seconds for t in timings))

    def measure(
        self,
        engine: Engine,
        work: Work,
        review: Callable[[Timing], Timing] = lambda timing: timing,
        before: Callable[[], None] = lambda: None,
        to_beat: float | None = None,
        needed: bool = False,
    ) -> Timing:
        """The best of a few runs, as amended by `review`. `needed` work is run for its effect, so exactly once."""
        key = digest(engine.name, engine.version, work)
        limit = to_beat if to_beat and self.settings.cut_off else self.settings.timeout
        known = self.earlier.get(key) if self.settings.reuse and not needed else None
        if known and not known.fault and (not known.stopped or known.seconds >= limit):
            return known
        if not needed and time.monotonic() > self.deadline:
            raise OutOfTime
        try:
            timing = self.best_run(engine, work, limit, 1 if needed else self.settings.runs, before)
            timing = review(timing) if timing.finished else timing
        except Failure as failure:
            timing = Timing(fault=str(failure))
        if not needed:
            with self.journal.open("a") as journal:
                print(json.dumps([key, asdict(timing)]), file=journal)
        return timing

    def load(self, table: Table, engine: Engine, to_beat: float | None = None, needed: bool = False) -> Timing:
        def review(timing: Timing) -> Timing:
            engine.loaded_mark(table).touch()
            return replace(timing, disk_bytes=process.size_of(engine.store(table)))

        work = Work([engine.load(table)], [table], cores=2, copies=True)
        timing = self.measure(engine, work, review, lambda: engine.unload(table), to_beat, needed)
        return replace(timing, fault="stopped at the time limit") if needed and timing.stopped else timing

    def reference_path(self, query: Query) -> Path:
        return self.data / "answers" / f"{query.name}-{digest(query.reference or query.spelling('duckdb'))}.txt"

    def reference(self, query: Query) -> Path:
        """DuckDB's answer."""
        path = self.reference_path(query)
        if not path.exists():
            stored = all(self.duckdb.loaded_mark(table).exists() for table in tables_of([query]))
            work = query_work(self.duckdb, [query], stored, cores=2)
            work = replace(work, statements=[query.reference]) if query.reference else work
            self.prepare(self.duckdb, work)
            self.duckdb.reset(work)
            self.duckdb.require(work)
            self.duckdb.answer.replace(path)
        return path

    def fault_in_answer(self, engine: Engine, queries: Sequence[Query], work: Work) -> str:
        # A peer that estimates or writes is not held to the reference: only skep's accuracy is on trial.
        if engine is not self.skep and any(query.reference for query in queries):
            return ""
        first = self.reference_path(queries[0])
        if engine is self.duckdb and len(queries) == 1 and not first.exists():
            shutil.copy(engine.answer, first)
        if queries[0].check:
            engine.require(replace(work, statements=[queries[0].check], cores=1))
        answer = engine.answer.replace(self.data / "answer.txt")
        return answers.difference(answer, [(self.reference(query), query.tolerance) for query in queries])

    def ask(self, engine: Engine, queries: Sequence[Query], work: Work, to_beat: float | None = None) -> Timing:
        """Times `work`, which must give the answers to `queries`."""

        def review(timing: Timing) -> Timing:
            written = process.size_of(self.skep.scratch) if engine is self.skep else 0
            return replace(timing, disk_bytes=written, fault=self.fault_in_answer(engine, queries, work))

        return self.measure(engine, work, review, to_beat=to_beat)
