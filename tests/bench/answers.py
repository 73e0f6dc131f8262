"""Compares an engine's answer with DuckDB's. Both are tab-separated text, read as streams since some are large."""

import filecmp
import math
from collections.abc import Sequence
from pathlib import Path


def same_field(expected: bytes, got: bytes, tolerance: float) -> bool:
    if expected == got:
        return True
    # Integers are exact unless the query is an estimate: a 63-bit id can be wrong by less than any tolerance.
    if expected.lstrip(b"-").isdigit() and got.lstrip(b"-").isdigit() and tolerance < 1e-6:
        return False
    try:
        return math.isclose(float(expected), float(got), rel_tol=tolerance, abs_tol=1e-12)
    except ValueError:
        return False


def same_row(expected: bytes, got: bytes, tolerance: float) -> bool:
    wanted, found = expected.rstrip(b"\n").split(b"\t"), got.rstrip(b"\n").split(b"\t")
    return len(wanted) == len(found) and all(same_field(a, b, tolerance) for a, b in zip(wanted, found, strict=True))


def show(row: bytes) -> str:
    return repr(row.rstrip(b"\n").decode(errors="replace")[:200]) if row else "no more rows"


def difference(answer: Path, references: Sequence[tuple[Path, float]]) -> str:
    """How `answer` differs from the references one after another, each within its tolerance; empty if it does not."""
    filecmp.clear_cache()
    if len(references) == 1 and filecmp.cmp(answer, references[0][0], shallow=False):
        return ""
    number = 0
    with answer.open("rb") as rows:
        for reference, tolerance in references:
            with reference.open("rb") as expected_rows:
                for expected in expected_rows:
                    got, number = rows.readline(), number + 1
                    if got != expected and not (got and same_row(expected, got, tolerance)):
                        return f"wrong answer: row {number} is {show(got)}, where DuckDB has {show(expected)}"
        extra = rows.readline()
    return f"wrong answer: row {number + 1} is {show(extra)}, where DuckDB has no more rows" if extra else ""
