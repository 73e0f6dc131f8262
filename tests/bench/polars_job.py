"""Runs one piece of work in Polars, under the Python that has it. The argument is a JSON file from engines.Polars.

The last line on standard error gives the seconds and CPU seconds spent after Python and Polars had started.
"""

import json
import re
import sys
import time
from pathlib import Path
from typing import Any

import polars as pl

TYPES: dict[str, Any] = {
    "INT": pl.Int32,
    "BIGINT": pl.Int64,
    "DOUBLE": pl.Float64,
    "STRING": pl.String,
    "ARRAY<STRING>": pl.String,
    "TIMESTAMP": pl.Datetime("us"),
    "DECIMAL(12,2)": pl.Decimal(12, 2),
}


def scan(table: dict[str, Any]) -> pl.LazyFrame:
    if table["path"].endswith(".parquet"):
        return pl.scan_parquet(table["path"])
    if table["inferred"]:
        return pl.scan_csv(table["path"])
    rows = pl.scan_csv(
        table["path"],
        has_header=False,
        separator=table["separator"],
        quote_char='"' if table["quoted"] else None,
        schema={name: TYPES[kind] for name, kind in table["columns"].items()},
    )
    arrays = [name for name, kind in table["columns"].items() if kind.startswith("ARRAY")]
    return rows.with_columns(pl.col(arrays).str.split("&")) if arrays else rows


def main() -> None:
    work = json.loads(Path(sys.argv[1]).read_text("utf-8"))
    start, cpu_start = time.perf_counter(), time.process_time()
    tables = {table["name"]: scan(table) for table in work["tables"]}
    if work["load_first"]:
        tables = {name: rows.collect(engine="streaming").lazy() for name, rows in tables.items()}
    layout: dict[str, Any] = {"separator": "\t", "include_header": False, "null_value": "NULL", "quote_style": "never"}
    for text in work["statements"]:
        if re.match(r"(SELECT|WITH)\b", text):
            result = pl.SQLContext(tables).execute(text)
        else:
            result = eval(f"({text})", {"pl": pl, "col": pl.col, **tables})
        if result is not None and work["large"]:
            result.sink_csv("/dev/stdout", engine="streaming", **layout)
        elif result is not None:
            sys.stdout.write(result.collect(engine="streaming").write_csv(**layout))
    sys.stdout.flush()
    print(time.perf_counter() - start, time.process_time() - cpu_start, file=sys.stderr)


if __name__ == "__main__":
    main()
