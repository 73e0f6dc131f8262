"""What `cmake --install` and CPack deliver, used away from the checkout."""

import re
from pathlib import Path

from harness import PROGRAM, ROOT, ProgramTest

BUILD = PROGRAM.parent
LOG = ROOT / "data/user_log.csv"


class Installation(ProgramTest):
    def install(self) -> Path:
        """The prefix is moved afterwards, since nothing in it may depend on its place."""
        self.run_command("cmake", "--install", BUILD, "--prefix", "first")
        return (self.folder / "first").rename(self.folder / "prefix")

    def in_module(self, commands: str) -> str:
        script = f"""source /usr/share/modules/init/bash; module use prefix/share/modulefiles; module load skep
                     set -e; {commands}"""
        return self.run_command("bash", "-c", script).stdout

    def main_job(self, program: Path, share: Path) -> str:
        job = ["-S", "-n", "2", "--hivevar", f"data={share}/data", "-f", f"{share}/jobs/taobao.sql"]
        return self.run_command(program, *job).stdout

    def test_module_and_manual(self) -> None:
        prefix = self.install()
        found = self.in_module('command -v skep; test -x "$SKEP_SHARE/slurm/pipeline"; man --warnings skep 2>&1')
        self.assertTrue(found.startswith(f"{prefix}/bin/skep\n"), found)
        self.assertNotIn("warning", found)
        for option in re.findall(r"^  (?:-\w, )?(--?[\w-]+)", self.skep("--help").stdout, re.MULTILINE):
            self.assertIn(option, found)

    def test_embedding(self) -> None:
        prefix = self.install()
        example = prefix / "share/doc/skep/examples/embed"
        self.in_module(
            f"""cmake -S {example} -B example && cmake --build example
                mpicc {example}/embed.c $(pkg-config --cflags --libs skep) -o embed"""
        )
        purchases = sum(line.split(",")[7] == "2" for line in LOG.read_text("utf-8").splitlines())
        for program in "example/embed", "embed":
            self.assertIn(f"total\t{purchases}\n", self.run_command(self.folder / program, LOG, ranks=3).stdout)
        symbols = self.run_command("nm", "--extern-only", "--defined-only", "-j", *prefix.rglob("libskep.a")).stdout
        self.assertEqual([name for name in symbols.split() if not name.startswith("skep")], [])

    def test_package(self) -> None:
        self.run_command("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        (package,) = self.folder.glob("skep_*.deb")
        needs = self.run_command("dpkg-deb", "--field", package, "Depends").stdout
        for name in "libopenmpi", "openmpi-bin", "libglib2.0", "libcsv", "tzdata":
            self.assertIn(name, needs)
        self.run_command("dpkg-deb", "--extract", package, "root")
        usr = self.folder / "root/usr"
        self.assertEqual(self.main_job(usr / "bin/skep", usr / "share/skep"), self.main_job(PROGRAM, ROOT))
