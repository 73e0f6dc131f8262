"""Each mode takes its measurements and gives them as the rows of a table."""

import statistics
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby

from bench import Bench, query_work
from engines import Engine, Work
from process import Timing
from tables import USER_LOG
from workload import Query, tables_of

BOUND_MEGABYTES = 256
OPEN_FILES = 256


@dataclass
class Sheet:
    """One mode's table. A row is a name, the measurements, and a ratio if they allow one."""

    mode: str
    cpu: bool  # shows CPU time, which other work on the machine disturbs less
    caption: str = ""
    heads: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    ratios: list[float] = field(default_factory=list)
    faults: list[tuple[str, str, str]] = field(default_factory=list)  # row, column, what went wrong
    skep_failed: bool = False

    def seconds(self, timing: Timing) -> float:
        return timing.cpu_seconds if self.cpu else timing.seconds

    def time_cell(self, timing: Timing) -> str:
        if timing.fault:
            return "wrong" if timing.fault.startswith("wrong") else "failed"
        return f"{'> ' if timing.stopped else ''}{self.seconds(timing):.3f}"

    def add(self, name: str, timings: dict[str, Timing], ratio: float | None, extras: dict[str, str]) -> None:
        cells = {head: self.time_cell(timing) for head, timing in timings.items()}
        cells |= {"Ratio": f"{ratio:.2f}" if ratio else ""} | extras
        self.heads = ["", *cells]
        self.rows.append([name, *cells.values()])
        self.ratios += [ratio] if ratio else []
        self.faults += [(name, head, timing.fault) for head, timing in timings.items() if timing.fault]
        self.skep_failed |= any(head.startswith("skep") and not timing.finished for head, timing in timings.items())
        print(self.mode, name, *(f"{head}: {cell}" for head, cell in cells.items()), sep="  ", file=sys.stderr)

    def ratio(self, above: Timing, below: Timing) -> float | None:
        return self.seconds(above) / self.seconds(below) if above.finished and below.finished else None

    def markdown(self) -> str:
        lines = [f"## {self.mode}", "", self.caption, ""]
        rule = ["---", *["---:"] * (len(self.heads) - 1)]
        lines += [f"| {' | '.join(row)} |" for row in (self.heads, rule, *self.rows)]
        if len(self.ratios) > 1:
            mean, least = statistics.geometric_mean(self.ratios), min(self.ratios)
            lines += ["", f"Geometric mean {mean:.2f} over {len(self.ratios)} of {len(self.rows)}; least {least:.2f}."]
        if self.faults:
            lines += ["", *(f"- {row}, {column}: {fault}" for row, column, fault in self.faults)]
        return "\n".join(lines)


def megabytes(size: int) -> str:
    return f"{size / 1e6:.0f}" if size else ""


def race(bench: Bench, measure: Callable[[Engine, float | None], Timing]) -> dict[str, Timing]:
    """Each engine's timing. A peer is told the time of the one before it, past which it no longer matters."""
    timings: dict[str, Timing] = {}
    for peer in bench.peers:
        timings[peer.name] = measure(peer, min((t.seconds for t in timings.values() if t.finished), default=None))
    return timings | {"skep": measure(bench.skep, None)}


def add_race(sheet: Sheet, name: str, timings: dict[str, Timing], extras: dict[str, str]) -> None:
    peers = [timing for engine, timing in timings.items() if engine != "skep" and timing.finished]
    ratio = sheet.ratio(min(peers, key=sheet.seconds), timings["skep"]) if peers else None
    peaks = {f"{engine} MB": megabytes(t.peak_bytes if t.finished else 0) for engine, t in timings.items()}
    sheet.add(name, timings, ratio, extras | peaks)


def time_queries(bench: Bench, queries: Sequence[Query], stored: bool, engine: Engine, to_beat: float | None) -> Timing:
    return bench.ask(engine, queries, query_work(engine, queries, stored, cores=1), to_beat)


def text(bench: Bench, queries: Sequence[Query], sheet: Sheet) -> None:
    sheet.caption = "One query from text on one core. `read()` is the time to read its files and do nothing."
    for query in (query for query in queries if query.runs_in("text")):
        timings = race(bench, partial(time_queries, bench, [query], False))
        reading = sum(bench.read_seconds(table) for table in tables_of([query]))
        add_race(sheet, query.name, timings, {"read()": f"{reading:.3f}"})


def stored(bench: Bench, queries: Sequence[Query], sheet: Sheet) -> None:
    sheet.caption = "One query on each engine's own storage, on one core."
    for query in (query for query in queries if query.runs_in("stored")):
        add_race(sheet, query.name, race(bench, partial(time_queries, bench, [query], True)), {})


def time_job(bench: Bench, queries: Sequence[Query], engine: Engine, to_beat: float | None) -> Timing:
    work = query_work(engine, queries, stored=False, cores=2)
    if engine is bench.skep:
        return bench.ask(engine, queries, work)
    loaded = bench.ask(engine, queries, replace(work, load_first=True), to_beat)
    direct = bench.ask(engine, queries, work, loaded.seconds if loaded.finished else to_beat)
    return min(loaded, direct, key=lambda timing: (not timing.finished, timing.seconds))


def job(bench: Bench, queries: Sequence[Query], sheet: Sheet) -> None:
    sheet.caption = (
        "A job's queries in one process from text, on two cores, launcher included. "
        "A peer is timed with and without loading first, and the faster counts."
    )
    core = (query for query in queries if query.suite == "core")
    for name, members in groupby(core, key=lambda query: query.name.split(".")[0]):
        add_race(sheet, name, race(bench, partial(time_job, bench, list(members))), {})


def load(bench: Bench, queries: Sequence[Query], sheet: Sheet) -> None:
    sheet.caption = "Text into each engine's own storage, synced to disk, on two cores."
    for table in tables_of(query for query in queries if query.runs_in("stored")):
        timings = race(bench, partial(bench.load, table))
        add_race(
            sheet, table.name, timings, {f"{name} disk MB": megabytes(t.disk_bytes) for name, t in timings.items()}
        )


def scaling(bench: Bench, queries: Sequence[Query], sheet: Sheet) -> None:
    sheet.caption = "skep from text on one rank and on two, less the time that `SELECT 1` takes on as many."

    def net_time(query: Query, ranks: int) -> Timing:
        start = bench.measure(bench.skep, Work(["SELECT 1"], [], cores=ranks))
        timing = bench.ask(bench.skep, [query], query_work(bench.skep, [query], stored=False, cores=ranks))
        seconds, cpu_seconds = timing.seconds - start.seconds, timing.cpu_seconds - start.cpu_seconds
        return replace(timing, seconds=max(seconds, 0.001), cpu_seconds=max(cpu_seconds / ranks, 0.001))

    for query in (query for query in queries if query.runs_in("scaling")):
        one, two = net_time(query, 1), net_time(query, 2)
        peaks = {"1 rank MB": megabytes(one.peak_bytes), "2 ranks MB each": megabytes(two.peak_bytes)}
        sheet.add(query.name, {"skep, 1 rank": one, "skep, 2 ranks": two}, sheet.ratio(one, two), peaks)


def memory(bench: Bench, queries: Sequence[Query], sheet: Sheet) -> None:
    sheet.caption = (
        f"Stored tables on two cores, with `--memory {BOUND_MEGABYTES}M` per rank and DuckDB under the same total. "
        "The ratio is skep's bounded time over its unbounded time, so lower is better."
    )

    def time_within(engine: Engine, query: Query, bound: int) -> Timing:
        return bench.ask(engine, [query], replace(query_work(engine, [query], stored=True, cores=2), megabytes=bound))

    for query in (query for query in queries if query.runs_in("memory")):
        timings = {"duckdb": time_within(bench.duckdb, query, BOUND_MEGABYTES)} if bench.duckdb in bench.peers else {}
        free, bounded = time_within(bench.skep, query, 0), time_within(bench.skep, query, BOUND_MEGABYTES)
        timings |= {"skep, unbounded": free, "skep": bounded}
        peaks = {f"{name} MB": megabytes(timing.peak_bytes) for name, timing in timings.items()}
        sheet.add(query.name, timings, sheet.ratio(bounded, free), peaks)


def layout(bench: Bench, queries: Sequence[Query], sheet: Sheet) -> None:
    sheet.caption = (
        f"user_log from text into skep's layouts, on two cores with at most {OPEN_FILES} open files. "
        "The ratio is the time over the first row's, so lower is better."
    )
    first: Timing | None = None
    for query in (query for query in queries if query.runs_in("layout")):
        peer = bench.load(USER_LOG, bench.duckdb)
        work = replace(query_work(bench.skep, [query], stored=False, cores=2), open_files=OPEN_FILES)
        timing = bench.ask(bench.skep, [query], work)
        first = first or timing
        share = f"{timing.disk_bytes / peer.disk_bytes:.2f}" if timing.finished and peer.finished else ""
        sizes = {"Disk MB": megabytes(timing.disk_bytes), "Over DuckDB's disk": share}
        sheet.add(query.name, {"skep": timing}, sheet.ratio(timing, first), sizes)


# In this order each mode finds the stores and the reference answers that an earlier one left.
MODES = {mode.__name__: mode for mode in (load, stored, text, job, scaling, memory, layout)}
