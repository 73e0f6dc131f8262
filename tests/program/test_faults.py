"""Kills, failing disks and damaged files: a table is whole in its old or its new state, or the error names the file.

SKEP_KILLS sets the number of kills at random moments, and SKEP_SEED their seed.
"""

import ctypes
import itertools
import os
import random
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from harness import ProgramTest, Result

KILLS = int(os.environ.get("SKEP_KILLS", "12"))
SEED = int(os.environ.get("SKEP_SEED", "1"))

CONTENTS = "SELECT p, n, s FROM t ORDER BY p, n"
SETUP = """
CREATE TABLE t (n INT, s STRING) PARTITIONED BY (p INT);
INSERT INTO t PARTITION (p) VALUES (1, 'a', 1), (2, 'b', 2);
INSERT INTO t PARTITION (p) VALUES (3, NULL, 1)"""
OVERWRITE = "INSERT OVERWRITE TABLE t PARTITION (p) SELECT n + 10, s, p * 2 - 1 FROM t"


class WarehouseTest(ProgramTest):
    def data_files(self) -> list[Path]:
        return sorted(self.warehouse.rglob("*.h5"))

    def assert_nothing_is_left_over(self, message: object = None) -> None:
        """SHOW FILES is an ordinary statement, so it is also the one that gives the space back."""
        listed = self.sql("SHOW FILES t")
        self.assertEqual(len(self.data_files()), listed.count("\n"), message)
        self.assertEqual(list((self.warehouse / "_skep/leases").iterdir()), [], message)


class InjectedFaults(WarehouseTest):
    """Makes each call that changes the warehouse go wrong in turn."""

    def setUp(self) -> None:
        super().setUp()
        self.shim = self.folder / "shim.so"
        source = Path(__file__).with_name("fault_shim.c")
        subprocess.run(
            [os.environ.get("CC", "cc"), "-D_GNU_SOURCE", "-shared", "-fPIC", source, "-o", self.shim, "-ldl"],
            check=True,
        )
        self.trace = self.folder / "trace"

    def run_with(self, fault: str, at: int, script: str) -> Result:
        self.trace.write_text("")
        variables = {
            "LD_PRELOAD": str(self.shim),
            "ASAN_OPTIONS": "verify_asan_link_order=0",
            "FAULT_FOLDER": str(self.warehouse),
            "FAULT_TRACE": str(self.trace),
            "FAULT": fault,
            "FAULT_AT": str(at),
        }
        return self.skep("-S", "-e", script, status=None, env=variables)

    def calls(self) -> list[tuple[str, ...]]:
        return [tuple(line.split("\t")) for line in self.trace.read_text().splitlines()]

    def each_fault(self, script: str, faults: list[str]) -> Iterator[tuple[str, Result]]:
        """Starts from the warehouse as it is now each time."""
        saved = self.folder / "saved"
        shutil.copytree(self.warehouse, saved)
        self.assertEqual(self.run_with("none", 0, script).returncode, 0)
        calls = self.calls()
        for fault in faults:
            for at, call in enumerate(calls, 1):
                shutil.rmtree(self.warehouse)
                shutil.copytree(saved, self.warehouse)
                yield f"{fault} at {at} {call}", self.run_with(fault, at, script)

    def check_each_fault(self, script: str, new: str, faults: list[str]) -> None:
        self.sql(SETUP)
        old = self.sql(CONTENTS)
        seen = set()
        for where, result in self.each_fault(script, faults):
            found = self.sql(CONTENTS)
            seen.add(found)
            if where.startswith("kill"):
                self.assertEqual(result.returncode, -signal.SIGKILL, where)
            else:
                self.assertEqual((result.returncode, found), (0, new) if found == new else (1, old), where)
            if result.returncode == 1:
                self.assertIn(str(self.warehouse), result.stderr, where)
                self.assertRegex(result.stderr, "No space left|Input/output error", where)
            self.assert_nothing_is_left_over(where)
        self.assertEqual(seen, {old, new})

    def test_overwrite(self) -> None:
        new = "1\t11\ta\n1\t13\tNULL\n2\t2\tb\n3\t12\tb\n"
        self.check_each_fault(OVERWRITE, new, ["kill", "full", "error", "lie"])

    def test_load(self) -> None:
        self.write("in/a.txt", "7\x01x\n")
        new = "1\t1\ta\n1\t3\tNULL\n2\t2\tb\n5\t7\tx\n"
        self.check_each_fault("LOAD DATA INPATH 'in' INTO TABLE t PARTITION (p = 5)", new, ["kill", "full"])

    def test_half_an_overwrite_of_text_is_not_read(self) -> None:
        overwrite = "INSERT OVERWRITE TABLE t SELECT 4 UNION ALL SELECT 5"
        self.sql("CREATE TABLE t (n INT) LOCATION 'warehouse/text';" + "INSERT INTO t VALUES (1);" * 3)
        seen = set()
        for where, _ in self.each_fault(overwrite, ["kill"]):
            found = self.skep("-S", "-e", "SELECT n FROM t", status=None)
            seen.add("refused" if "was cut short" in found.stderr else found.stdout)
            self.assertEqual(self.sql(f"{overwrite}; SELECT n FROM t"), "4\n5\n", where)
        self.assertEqual(seen - {"4\n5\n"}, {"1\n1\n1\n", "refused"})

    def test_concatenate(self) -> None:
        self.sql(SETUP)
        old = self.sql(CONTENTS)
        for where, _ in self.each_fault("ALTER TABLE t PARTITION (p = 1) CONCATENATE", ["kill"]):
            self.assertEqual(self.sql(CONTENTS), old, where)
            self.assert_nothing_is_left_over(where)

    def test_first_statement(self) -> None:
        self.warehouse.mkdir()
        create = "CREATE TABLE IF NOT EXISTS t AS SELECT 7 AS n"
        for where, _ in self.each_fault(create, ["kill", "full"]):
            self.assertEqual(self.sql(f"{create}; SELECT n FROM t"), "7\n", where)
            self.assert_nothing_is_left_over(where)

    def test_all_is_on_disk_before_the_entry_names_it(self) -> None:
        self.sql(SETUP)
        self.run_with("none", 0, OVERWRITE)
        calls = self.calls()
        commit = [call for call, _ in calls].index("link")
        for at, (call, path) in enumerate(calls[:commit]):
            if call == "write":
                self.assertIn(("fsync", path), calls[at:commit])
            if call in ("open", "mkdir") and ".db/" in path:
                self.assertIn(("fsync", str(Path(path).parent)), calls[at:commit])
        removal = next(at for at, (call, path) in enumerate(calls) if call == "unlink" and path.endswith(".h5"))
        self.assertIn(("fsync", "/_skep/log"), calls[commit:removal])


class FailedAllocations(WarehouseTest):
    def test_each_leaves_the_old_state(self) -> None:
        """With tiny buffers, three partitions are enough for some to be routed."""
        self.sql(SETUP + "; ALTER TABLE t SET TBLPROPERTIES ('orc.compress' = 'ZLIB')")
        for script in (
            "INSERT INTO t PARTITION (p) SELECT n, s, n + p FROM t",
            "ALTER TABLE t CONCATENATE",
        ):
            old = self.sql(f"{CONTENTS}; SHOW FILES t")
            for at in itertools.count(1):
                result = self.skep(
                    "-S", "-e", f"SET skep.buffers=tiny; SET skep.fail.allocation={at}; {script}", status=None
                )
                if result.returncode == 0:
                    break
                self.assertEqual(result.returncode, 1, result.stderr)
                self.assertIn("out of memory", result.stderr)
                self.assertEqual(len(self.data_files()), old.count(".h5"), at)
                self.assertEqual(self.sql(f"{CONTENTS}; SHOW FILES t"), old, at)
            self.assertGreater(at, 10)


def children(process: int) -> list[int]:
    try:
        return [int(word) for word in Path(f"/proc/{process}/task/{process}/children").read_text().split()]
    except OSError:
        return []


def is_running(process: int) -> bool:
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


class RandomKills(WarehouseTest):
    ROWS = 20_000
    STEPS = 4

    def step(self, number: int) -> str:
        """Afterwards the table has exactly the batches `number` and, if that is odd, the one before."""
        insert = f"TABLE t PARTITION (p) SELECT {number}, n, p FROM source;"
        return f"INSERT INTO {insert} ALTER TABLE t CONCATENATE;" if number % 2 else f"INSERT OVERWRITE {insert}"

    def last_step(self, message: str) -> int:
        found = self.rows("SELECT batch, count(*), count(DISTINCT n) FROM t GROUP BY batch ORDER BY batch")
        last = int(found[-1][0])
        expected = [[str(batch), str(self.ROWS), str(self.ROWS)] for batch in range(last - last % 2, last + 1)]
        self.assertEqual(found, expected, message)
        return last

    def start_job(self, after: int, ranks: int) -> subprocess.Popen[str]:
        """Returns once the job has reached its first statement."""
        script = "".join(f"{self.step(n)} SELECT {n};" for n in range(after + 1, after + 1 + self.STEPS))
        job = self.start("-S", "-e", script, ranks=ranks)
        while job.poll() is None and not any((self.warehouse / "_skep/leases").iterdir()):
            time.sleep(0.001)
        return job

    def test_nothing_is_lost_or_doubled(self) -> None:
        self.write("source.txt", "".join(f"{n}\x01{n % 5}\n" for n in range(self.ROWS)))
        self.sql(f"""CREATE EXTERNAL TABLE source (n INT, p INT) LOCATION '{self.folder}/source.txt';
                     CREATE TABLE t (batch INT, n INT) PARTITIONED BY (p INT); {self.step(0)}""")
        job = self.start_job(0, 1)
        started = time.monotonic()
        job.communicate()
        duration = time.monotonic() - started
        last = self.last_step("with no kill")
        chance = random.Random(SEED)
        kills = 0
        while kills < KILLS:
            job = self.start_job(last, ranks=2 if kills % 3 == 0 else 1)
            time.sleep(chance.uniform(0, duration))
            ranks = children(job.pid)
            if job.poll() is None:
                try:
                    os.kill(chance.choice([job.pid, *ranks]), signal.SIGKILL)
                except ProcessLookupError:
                    pass
            printed = job.communicate(timeout=60)[0].split()
            while any(map(is_running, ranks)):
                time.sleep(0.01)
            kills += job.returncode != 0
            acknowledged = max([last, *(int(word) for word in printed if word.isdigit())])
            last = self.last_step(f"after kill {kills}")
            self.assertGreaterEqual(last, acknowledged)
            self.assert_nothing_is_left_over(f"after kill {kills}")


class Damage(WarehouseTest):
    def setUp(self) -> None:
        super().setUp()
        self.sql(SETUP)
        self.log = sorted((self.warehouse / "_skep/log").iterdir())

    def assert_reported(self, path: Path, ranks: int = 1) -> None:
        result = self.skep("-S", "-e", CONTENTS, status=1, ranks=ranks)
        self.assertEqual((result.stdout, result.stderr.count(str(path))), ("", 1), result.stderr)

    def test_each_kind_is_reported_by_name(self) -> None:
        chance = random.Random(SEED)
        before = self.sql(CONTENTS)
        for path in self.data_files() + self.log:
            whole = path.read_bytes()
            at = chance.randrange(len(whole))
            flipped = whole[:at] + bytes([whole[at] ^ 1 << chance.randrange(8)]) + whole[at + 1 :]
            for damaged in flipped, whole[:at], whole + b"\0", b"":
                path.write_bytes(damaged)
                self.assert_reported(path)
            path.unlink()
            self.assert_reported(path)
            path.write_bytes(whole)
        self.assertEqual(self.sql(CONTENTS), before)

    def test_damage_on_the_last_rank(self) -> None:
        first, _, last = self.data_files()
        shutil.copy(first, last)
        self.assert_reported(last, ranks=3)

    def test_a_table_that_has_lost_a_file_can_be_dropped(self) -> None:
        self.data_files()[-1].unlink()
        self.sql("DROP TABLE t")
        self.assertEqual(self.data_files(), [])

    def test_a_damaged_checkpoint_is_passed_over(self) -> None:
        self.sql("".join(f"ALTER TABLE t ADD PARTITION (p = {p});" for p in range(10, 80)))
        before = self.sql(f"SHOW PARTITIONS t; {CONTENTS}")
        checkpoint = self.warehouse / "_skep/checkpoint"
        checkpoint.write_bytes(checkpoint.read_bytes().replace(b"p=10", b"p=11"))
        result = self.skep("-S", "-e", f"SHOW PARTITIONS t; {CONTENTS}")
        self.assertEqual(result.stdout, before)
        self.assertIn(str(checkpoint), result.stderr)
        self.sql("CREATE TABLE other (n INT)")
        self.assertEqual(self.skep("-S", "-e", CONTENTS).stderr, "")


class Permissions(WarehouseTest):
    def test_a_read_only_warehouse(self) -> None:
        self.sql(SETUP)
        before = self.sql(CONTENTS)
        for folder in [self.warehouse, *filter(Path.is_dir, self.warehouse.rglob("*"))]:
            folder.chmod(0o555)
        # Permissions bind root only once it has given up the capability to override them.
        bound = {"preexec_fn": give_up_override} if os.geteuid() == 0 else {}
        self.assertEqual(self.sql(CONTENTS, **bound), before)
        self.assertRegex(self.error(OVERWRITE, **bound), f"{self.warehouse}.*Permission denied")
        self.assertEqual(self.sql(CONTENTS), before)


def give_up_override() -> None:
    drop_from_bounding_set, override_permissions = 24, 1
    ctypes.CDLL(None).prctl(drop_from_bounding_set, override_permissions, 0, 0, 0)
