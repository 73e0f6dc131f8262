"""Runs one process on pinned cores and measures it."""

import os
import signal
import subprocess
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Command:
    words: list[str]
    script: str  # goes to a file, whose path is the last word
    cores: int
    environment: dict[str, str] = field(default_factory=dict)


@dataclass
class Timing:
    seconds: float = 0
    cpu_seconds: float = 0
    peak_bytes: int = 0  # of the largest process, which for skep is one rank
    disk_bytes: int = 0
    stopped: bool = False  # at its time limit, so `seconds` is a lower bound
    fault: str = ""  # why it failed, or how its answer is wrong

    @property
    def finished(self) -> bool:
        return not self.stopped and not self.fault


class Failure(Exception):
    """A step that later measurements need went wrong."""


def run(command: Command, output: Path, limit: float | None = None) -> Timing:
    """Standard output goes to `output`, and the script and standard error to files beside it."""
    script, log = output.with_suffix(".script"), output.with_suffix(".log")
    script.write_text(command.script, "utf-8")
    environment = os.environ | command.environment | {"TZ": "UTC"}
    allowed = os.sched_getaffinity(0)
    if len(allowed) < command.cores:
        raise Failure(f"this needs {command.cores} cores")
    with output.open("wb") as stdout, log.open("wb") as stderr:
        # The child inherits the cores, which spares it the time of a wrapper such as taskset.
        os.sched_setaffinity(0, sorted(allowed)[-command.cores :])
        start = time.perf_counter()
        try:
            child = subprocess.Popen(
                [*command.words, script], stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr, env=environment
            )
        finally:
            os.sched_setaffinity(0, allowed)
    timer = threading.Timer(limit or threading.TIMEOUT_MAX, os.kill, (child.pid, signal.SIGTERM))
    timer.start()
    try:
        _, status, usage = os.wait4(child.pid, 0)
    finally:
        timer.cancel()
    seconds = time.perf_counter() - start
    child.returncode = os.waitstatus_to_exitcode(status)

    timing = Timing(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024)
    if child.returncode and limit and seconds >= limit:
        timing.stopped = True
    elif child.returncode:
        timing.fault = f"exit status {child.returncode}: {' '.join(log.read_text('utf-8', 'replace').split())[:300]}"
    return timing


def files_under(path: Path) -> list[Path]:
    return [path] if path.is_file() else [file for file in path.rglob("*") if file.is_file()]


def read_through(path: Path) -> float:
    """Reads a file or a folder, which brings it into the page cache. Returns the seconds that took."""
    files, block = files_under(path), bytearray(128 * 1024)
    start = time.perf_counter()
    for file in files:
        with file.open("rb", buffering=0) as stream:
            while stream.readinto(block):
                pass
    return time.perf_counter() - start


def size_of(path: Path) -> int:
    return sum(file.stat().st_size for file in files_under(path))
