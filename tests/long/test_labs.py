"""Runs the commands of docs/labs, on a small log, and checks what each lab asks its reader to see."""

import os
import re
import sys
from pathlib import Path

from harness import PROGRAM, ROOT, ProgramTest

LABS = ROOT / "docs/labs"


def figures(name: str, operator: str, output: str) -> list[list[int]]:
    """The least, mean and most of each such operator."""
    found = re.findall(rf"^ *{operator}.*\n.*? {name}=([\d/]+)", output, re.MULTILINE)
    return [[int(figure) for figure in three.split("/")] for three in found]


class Labs(ProgramTest):
    def lab(self, number: int) -> str:
        pages = [LABS / "README.md", *LABS.glob(f"{number}-*.md")]
        blocks = [block for page in pages for block in re.findall(r"(?s)```sh\n(.*?)```", page.read_text("utf-8"))]
        path = os.pathsep.join([str(PROGRAM.parent), str(Path(sys.executable).parent), os.environ["PATH"]])
        variables = {"PATH": path, "ROWS": "400000", "SKEP_SHARE": str(ROOT)}
        return self.run_command("bash", "-euo", "pipefail", "-c", "".join(blocks), env=variables).stdout

    def test_scaling(self) -> None:
        one, _, four = figures("read", "Scan", self.lab(1))
        self.assertAlmostEqual(one[2] / four[2], 4, delta=0.1)
        self.assertIn("Weak scaling", (self.folder / "sweep/scaling.html").read_text("utf-8"))

    def test_counting(self) -> None:
        output = self.lab(2)
        exact, sketch, _ = figures("sent", "Aggregate", output)
        self.assertGreater(exact[2], 10 * sketch[2])
        self.assertRegex(output, r"DISTINCT item_id.*\n.*MPI_Allreduce")

    def test_joins(self) -> None:
        output = self.lab(3)
        self.assertEqual(re.findall(r"method=(\w+)", output), ["broadcast"] * 2 + ["partitioned"] * 3)
        window, join = figures("rows", "Window", output)[0], figures("rows", "Inner join", output)[-1]
        self.assertGreater(window[2], 2 * window[1])
        self.assertLess(join[2], 1.3 * join[1])

    def test_storage(self) -> None:
        output = self.lab(4)
        text, stored, partitioned = (read[1] for read in figures("read", "Scan", output))
        self.assertGreater(text, 5 * stored)
        self.assertGreater(stored, 3 * partitioned)
        self.assertEqual(re.findall(r"h5py: (\d+)", output), re.findall(r"skep: (\d+)", output))
        self.assertIn("h5py: ", output)
