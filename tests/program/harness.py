"""Drives the built program from outside, as a user would.

The program is $SKEP, or build/skep. Run one file with `python3 tests/program/test_NAME.py`, or all through CTest.
"""

import os
import shlex
import subprocess
import tempfile
import unittest
from collections.abc import Mapping
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("SKEP", ROOT / "build" / "skep")).resolve()
TIMEOUT = 120

Argument = str | int | Path
Result = subprocess.CompletedProcess[str]


def launcher(ranks: int) -> list[str]:
    """The words that start a program on that many ranks; none for one rank, which runs without MPI."""
    return ["mpirun", "-np", str(ranks), "--oversubscribe", "--mca", "pml", "ob1"] if ranks > 1 else []


def stop(process: subprocess.Popen[Any]) -> None:
    """Ends a process and closes its pipes. It is asked first, since a killed mpirun leaves its ranks behind."""
    with process:
        process.terminate()
        try:
            process.wait(10)
        except subprocess.TimeoutExpired:
            process.kill()


class ProgramTest(unittest.TestCase):
    """Each test gets an empty `folder`. It is the program's working directory and holds its `warehouse`."""

    maxDiff = None

    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory(prefix="skep-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve()
        self.warehouse = self.folder / "warehouse"

    def write(self, name: str, content: str | bytes) -> Path:
        """Makes a file under `folder`, with the folders above it, and returns its path."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def environment(self) -> dict[str, str]:
        return {
            **os.environ,
            "SKEP_WAREHOUSE": str(self.warehouse),
            "TZ": "UTC",
            "OMPI_ALLOW_RUN_AS_ROOT": "1",
            "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
        }

    def start(
        self,
        *arguments: Argument,
        ranks: int = 1,
        env: Mapping[str, str] | None = None,
        program: Argument = PROGRAM,
        **options: Any,
    ) -> subprocess.Popen[str]:
        """Starts the program, which is ended with the test. `env` adds variables; `options` go to Popen."""
        defaults = {
            "cwd": self.folder,
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
            "encoding": "utf-8",
            "errors": "replace",
        }
        command = [*launcher(ranks), str(program), *map(str, arguments)]
        process = subprocess.Popen(command, env={**self.environment(), **(env or {})}, **{**defaults, **options})
        self.addCleanup(stop, process)
        return process

    def skep(
        self,
        *arguments: Argument,
        status: int | None = 0,
        input: str | None = None,
        timeout: float = TIMEOUT,
        **options: Any,
    ) -> Result:
        """Runs the program to its end and checks its exit status, unless that is None. `options` are start()'s."""
        if input is not None:
            options["stdin"] = subprocess.PIPE
        process = self.start(*arguments, **options)
        stdout, stderr = process.communicate(input, timeout)
        if status is not None:
            self.assertEqual(process.returncode, status, f"{shlex.join(process.args)}\n{stderr}")
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def run_command(self, program: Argument, *arguments: Argument, **options: Any) -> Result:
        """Runs any other program, as skep() runs this one."""
        return self.skep(*arguments, program=program, **options)

    def sql(self, script: str, *arguments: Argument, **options: Any) -> str:
        """What a script that must succeed prints. `options` are skep()'s."""
        return self.skep("-S", *arguments, "-e", script, **options).stdout

    def rows(self, script: str, *arguments: Argument, **options: Any) -> list[list[str]]:
        """The same, split into rows and fields."""
        return [line.split("\t") for line in self.sql(script, *arguments, **options).split("\n")[:-1]]

    def error(self, script: str, *arguments: Argument, **options: Any) -> str:
        """The standard error of a script that must fail."""
        return self.skep("-S", *arguments, "-e", script, status=1, **options).stderr
