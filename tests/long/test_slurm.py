"""Submits every script of slurm/ to the private Slurm that slurm/private starts."""

import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from harness import PROGRAM, ROOT, TIMEOUT, Argument, ProgramTest

SLURM = ROOT / "slurm"
FOUR_RANKS = ("-N2", "-n4")


def free_ports(count: int) -> int:
    """The first of that many in a row, below those that the system hands out."""
    for first in range(20000 + os.getpid() % 1000 * 10, 32000, 10):
        try:
            for port in range(first, first + count):
                socket.create_server(("127.0.0.1", port)).close()
        except OSError:
            continue
        return first
    raise OSError("no free ports")


class Slurm(ProgramTest):
    variables: dict[str, str]

    @classmethod
    def setUpClass(cls) -> None:
        home = tempfile.TemporaryDirectory(prefix="skep-slurm-")
        cls.addClassCleanup(home.cleanup)
        # munged wants its socket where every user can reach it.
        Path(home.name).chmod(0o755)
        cls.addClassCleanup(subprocess.run, [SLURM / "private", "stop", home.name], check=True)
        port = {"SKEP_SLURM_PORT": str(free_ports(3))}
        subprocess.run([SLURM / "private", "start", home.name], env={**os.environ, **port}, check=True)
        listing = subprocess.check_output(
            ["env", "-i", "bash", "-c", ". ./environment && env"], cwd=home.name, text=True
        )
        pairs = (line.split("=", 1) for line in listing.splitlines() if line.startswith(("SLURM", "OMPI")))
        cls.variables = dict(pairs)

    def environment(self) -> dict[str, str]:
        return {**super().environment(), **self.variables, "SKEP": str(PROGRAM), "SKEP_NIGHTLY_AT": "now"}

    def log(self) -> str:
        return "".join(path.read_text() for path in sorted(self.folder.glob("*.out")))

    def command(self, *words: Argument) -> str:
        result = self.run_command(*words, status=None)
        self.assertEqual(result.returncode, 0, result.stderr + self.log())
        return result.stdout.strip()

    def wait_until(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + TIMEOUT
        while not condition():
            self.assertLess(time.monotonic(), deadline, self.command("squeue") + self.log())
            time.sleep(0.2)

    def drain(self) -> None:
        self.wait_until(lambda: not self.command("squeue", "--noheader"))

    def state(self, job: str) -> str:
        return self.command("squeue", "--noheader", "--states=all", "--format=%T", "--job", job)

    def submit(self, *words: Argument) -> str:
        return self.command("sbatch", "--parsable", *words)

    def finish(self, job: str, state: str = "COMPLETED") -> str:
        self.drain()
        self.assertEqual(self.state(job), state, self.log())
        return self.log()

    def tearDown(self) -> None:
        self.command("scancel", "--partition=main")
        self.drain()

    def test_a_job_on_every_cpu_of_two_nodes(self) -> None:
        self.write("job.sql", "EXPLAIN ANALYZE SELECT count(DISTINCT user_id) FROM '${data}/user_log.csv'")
        job = self.submit("-N2", "--exclusive", SLURM / "skep.sbatch", "job.sql", "--hivevar", f"data={ROOT}/data")
        self.assertIn("over 4 ranks", self.finish(job))

    def test_launches(self) -> None:
        script = f"""{PROGRAM} -S -e 'EXPLAIN ANALYZE SELECT 1'
                     {PROGRAM} -S -n 3 -e 'EXPLAIN ANALYZE SELECT 1'
                     srun --mpi=none {PROGRAM} -e 'CREATE TABLE t (n INT)'"""
        log = self.finish(self.submit(*FOUR_RANKS, "--wrap", script), "FAILED")
        self.assertRegex(log, r"(?s)over 1 rank;.*over 3 ranks.*each is rank 0 of 1.*srun --mpi=pmix")
        self.assertFalse(self.warehouse.exists())

    def test_a_requeued_job_goes_on_after_its_last_commit(self) -> None:
        self.write("size.csv", "n\n4000\n")
        self.write(
            "job.sql",
            """SET hivevar:first=1;
            DROP TABLE IF EXISTS t;
            CREATE TABLE t AS SELECT ${first}L n;
            INSERT INTO t VALUES (10);
            SELECT 'half' || 'way';
            WITH numbers AS (SELECT i FROM 'size.csv' LATERAL VIEW posexplode(split(space(n), ' ')) blanks AS i, blank)
            INSERT INTO t SELECT 100 * count(DISTINCT pmod(hash(a.i, b.i, c.i), 1))
            FROM numbers a, numbers b, numbers c;
            INSERT INTO t VALUES (${first}000)""",
        )
        job = self.submit(*FOUR_RANKS, SLURM / "skep.sbatch", "job.sql")
        self.wait_until(lambda: "size.csv" in self.log().partition("halfway")[2])
        self.command("scontrol", "requeue", job)
        self.wait_until(lambda: self.state(job) == "PENDING")
        self.assertIn("stopped by SIGTERM", self.log())
        self.write("size.csv", "n\n3\n")
        # Slurm would hold a requeued job for two minutes. A restart within a second or so of its end can fail.
        time.sleep(3)
        self.command("scontrol", "update", f"job={job}", "StartTime=now")
        self.assertIn("resuming after statement 4", self.finish(job))
        self.assertEqual(self.sql("SELECT n FROM t ORDER BY n").split(), ["1", "10", "100", "1000"])

    def test_scaling(self) -> None:
        self.finish(self.submit("-N2", "-n2", SLURM / "scaling.sbatch", "sweep", 20000))
        runs = self.rows("SELECT kind, ranks FROM 'sweep/times.csv' WHERE seconds > 0")
        self.assertEqual(runs, [[kind, ranks] for kind in ("weak", "strong") for ranks in "12"])
        self.assertIn("Strong scaling: speed-up", (self.folder / "sweep/scaling.html").read_text())

    def pipeline(self, data: Path) -> list[str]:
        jobs = self.command(SLURM / "pipeline", data, "-N2", "-n2").split()[1::2]
        self.drain()
        return [self.state(job) for job in jobs]

    def test_pipeline(self) -> None:
        self.assertEqual(self.pipeline(ROOT / "data"), ["COMPLETED"] * 3, self.log())
        self.assertEqual({path.stem for path in self.folder.glob("*.html")}, {"load", "analyse", "train"})

    def test_pipeline_stops_at_a_failure(self) -> None:
        self.assertEqual(self.pipeline(self.folder), ["FAILED", "CANCELLED", "CANCELLED"], self.log())

    def test_nightly(self) -> None:
        self.write("logs/1.csv", "1\n")
        self.write(
            "job.sql",
            """CREATE TABLE IF NOT EXISTS t (n INT); COPY INTO t FROM 'logs';
            SELECT 'total', sum(n) FROM t""",
        )
        self.command(SLURM / "nightly", "-N2", "--", "job.sql")
        self.wait_until(lambda: "total\t1\n" in self.log())
        self.write("next", "10\n").rename(self.folder / "logs/2.csv")
        self.wait_until(lambda: "total\t11\n" in self.log())
        self.command("scancel", "--me", "--name=skep-nightly")
        self.drain()
