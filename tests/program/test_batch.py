"""What a batch system does to a job: odd launches, SIGTERM, requeueing and limits."""

import os
import re
import signal
import subprocess
import time
from pathlib import Path

from harness import ProgramTest

# It runs for minutes, and stores nothing until its end.
ENDLESS = "SELECT count(DISTINCT hash(a.n, b.n, c.n) % 7) FROM numbers a, numbers b, numbers c"
NUMBERS = "CREATE TABLE numbers AS SELECT n FROM (SELECT posexplode(split(space(4000), ' ')) AS (n, blank)) t"


class Launch(ProgramTest):
    def test_tasks_that_are_not_ranks_are_refused(self) -> None:
        commands = [["-e", "CREATE TABLE t (n INT)"], ["generate", "--output", "data"]]
        for variable, cure in ("SLURM_STEP_NUM_TASKS", "--mpi=pmix"), ("PMI_SIZE", "the MPI that skep was built with"):
            for command in commands:
                result = self.skep(*command, env={variable: "4"}, status=2)
                self.assertIn("4 tasks were started, but each is rank 0 of 1", result.stderr)
                self.assertIn(cure, result.stderr)
            self.assertIn("-n cannot", self.skep("-n", 2, "-e", "SELECT 1", env={variable: "4"}, status=2).stderr)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_lone_process_runs(self) -> None:
        batch = {"SLURM_JOB_ID": "7", "SLURM_NTASKS": "4", "SLURM_PROCID": "0"}
        step = {**batch, "SLURM_STEP_NUM_TASKS": "4"}
        for variables in batch, {**step, "SKEP_ALONE": "1"}, {**step, "SLURM_PTY_PORT": "1"}:
            self.assertEqual(self.sql("SELECT 1", env=variables), "1\n")

    def test_the_memory_bound_is_the_allocation(self) -> None:
        """Under a bound, the same query spills."""
        self.sql(NUMBERS)
        query = (
            "EXPLAIN ANALYZE SELECT a.n * 7919 + b.n, rand() r FROM numbers a, numbers b WHERE b.n < 1000 ORDER BY r"
        )
        self.assertNotIn("spilled", self.sql(query, "--memory", "1G"))
        for limit in {"SLURM_MEM_PER_NODE": "128"}, {"SLURM_MEM_PER_CPU": "64", "SLURM_CPUS_ON_NODE": "2"}:
            plan = self.sql(query, env=limit)
            self.assertIn("spilled", plan)
            self.assertLessEqual(max(map(int, re.findall(r"memory=(\d+)", plan))), 32 << 20)
        self.assertIn("/no/scratch", self.error(query, env={**limit, "SLURM_TMPDIR": "/no/scratch"}))


class Termination(ProgramTest):
    def start_endless(self, *arguments: str, ranks: int = 1) -> subprocess.Popen[str]:
        """Returns once a statement that would replace `kept` has begun."""
        self.sql(f"{NUMBERS}; CREATE TABLE kept AS SELECT 5L n")
        script = f"SELECT 'go'; INSERT OVERWRITE TABLE kept {ENDLESS}; DROP TABLE kept"
        process = self.start("-S", *arguments, "-e", script, ranks=ranks)
        assert process.stdout
        self.assertEqual(process.stdout.readline(), "go\n")
        time.sleep(0.3)
        return process

    def rank_ids(self, mpirun: subprocess.Popen[str]) -> list[int]:
        """The processes at the ends of the launcher's tree."""

        def leaves(parent: int) -> list[int]:
            lists = Path(f"/proc/{parent}/task").glob("*/children")
            return [leaf for path in lists for child in path.read_text().split() for leaf in leaves(int(child))] or [
                parent
            ]

        return sorted(leaves(mpirun.pid))

    def assert_stopped_cleanly(self, process: subprocess.Popen[str]) -> None:
        _, messages = process.communicate(timeout=60)
        self.assertEqual(process.returncode, 143, messages)
        self.assertEqual(messages.count("stopped by SIGTERM"), 1, messages)
        self.assertEqual(list((self.warehouse / "_skep/leases").iterdir()), [])
        self.assertEqual(self.sql("SELECT * FROM kept"), "5\n")

    def test_alone(self) -> None:
        process = self.start_endless("--output", "/dev/stdout")
        process.terminate()
        self.assert_stopped_cleanly(process)

    def test_own_ranks(self) -> None:
        process = self.start_endless("-n", "3")
        process.terminate()
        self.assert_stopped_cleanly(process)

    def test_every_rank_as_under_srun(self) -> None:
        process = self.start_endless(ranks=3)
        for rank in self.rank_ids(process):
            os.kill(rank, signal.SIGTERM)
        self.assert_stopped_cleanly(process)

    def test_a_killed_rank_ends_the_job(self) -> None:
        process = self.start_endless(ranks=3)
        os.kill(self.rank_ids(process)[-1], signal.SIGKILL)
        process.communicate(timeout=60)
        self.assertNotEqual(process.returncode, 0)
        self.assertEqual(
            self.sql("SELECT * FROM kept; INSERT INTO kept VALUES (6); SELECT sum(n) FROM kept"), "5\n11\n"
        )


class Resume(ProgramTest):
    STATEMENTS = (
        "SET skep.buffers=tiny",  # which brings checkpoints
        "SET hivevar:step=10",
        "CREATE DATABASE scratch",
        "USE scratch",
        "USE default",
        "DROP DATABASE scratch",
        "DROP TABLE IF EXISTS t",
        "CREATE TABLE t (n INT)",
        "CREATE TABLE source AS SELECT 100 n",
        "CREATE TEMPORARY TABLE held AS SELECT n FROM source",
        "INSERT INTO t VALUES (1)",
        "CREATE EXTERNAL TABLE words (n INT) LOCATION '${env:FOLDER}/words'",
        "INSERT INTO words VALUES (7)",
        "INSERT INTO held VALUES (1000)",
        "SOURCE inner.sql",
        "SOURCE inner.sql",
        "INSERT OVERWRITE TABLE t SELECT n * 2 FROM t",
        "INSERT INTO t SELECT n FROM held",
        "ALTER TABLE t RENAME TO u",
    )

    def attempt(self, statements: tuple[str, ...], *arguments: str, status: int = 0, ranks: int = 1) -> str:
        self.write("job.sql", ";\n".join(statements))
        variables = {"SLURM_JOB_ID": "7", "FOLDER": str(self.folder)}
        return self.skep("--resume", "-f", "job.sql", *arguments, env=variables, status=status, ranks=ranks).stderr

    def test_a_stop_after_any_statement(self) -> None:
        """Each attempt gets one statement further than the last."""
        self.write("inner.sql", "INSERT INTO t VALUES (${step})")
        for count in range(1, len(self.STATEMENTS) + 1):
            self.attempt((*self.STATEMENTS[:count], "SELECT stop"), status=1, ranks=2 if count % 6 == 0 else 1)
        self.attempt(self.STATEMENTS)
        self.assertEqual(
            self.sql("SELECT n FROM u ORDER BY n; SELECT * FROM words").split(), "2 20 20 100 1000 7".split()
        )

    def test_other_work_of_the_same_job_is_not_skipped(self) -> None:
        self.sql("CREATE TABLE t (n INT)")
        for value in 1, 2, 1:
            self.attempt(("INSERT INTO t VALUES (${n})",), "--hivevar", f"n={value}")
        for name in "a", "b", "a":
            self.sql("INSERT INTO t VALUES (10)", f"--resume={name}")
        self.assertEqual(self.sql("SELECT sum(n) FROM t"), "23\n")

    def test_a_changed_script_is_refused(self) -> None:
        first = ("CREATE TABLE t (n INT)", "INSERT INTO t VALUES (1)")
        self.attempt(first)
        self.assertIn("have changed", self.attempt(("DROP TABLE t", *first), status=1))
        self.assertIn("the script now has 1", self.attempt(first[:1], status=1))
        self.assertEqual(self.sql("SELECT * FROM t"), "1\n")

    def test_a_temporary_table_that_cannot_be_rebuilt_is_refused(self) -> None:
        job = (
            "CREATE TABLE t AS SELECT 1 n",
            "CREATE TEMPORARY TABLE before AS SELECT * FROM t",
            "INSERT OVERWRITE TABLE t VALUES (2)",
        )
        self.attempt(job)
        self.assertIn("temporary tables", self.attempt((*job, "SELECT * FROM before"), status=1))

    def test_a_move_of_text_that_was_cut_short_is_refused(self) -> None:
        job = ("INSERT OVERWRITE DIRECTORY 'out' SELECT 1",)
        self.attempt(job)
        for name in "head", "log/000000000002":
            (self.warehouse / "_skep" / name).unlink()
        self.assertIn("moved its text", self.attempt(job, status=1))

    def test_a_name_is_needed_outside_slurm(self) -> None:
        self.assertIn("--resume=NAME", self.skep("--resume", "-e", "SELECT 1", status=2).stderr)
