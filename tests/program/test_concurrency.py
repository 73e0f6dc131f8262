"""Several jobs on one warehouse, and many partitions in one job."""

import os
import resource
import subprocess
import time
from pathlib import Path

from harness import TIMEOUT, ProgramTest

DAY = 24 * 3600


class Concurrency(ProgramTest):
    def run_together(self, scripts: list[str]) -> list[str]:
        jobs = [self.start("-S", "-e", script) for script in scripts]
        results = [job.communicate(timeout=TIMEOUT) for job in jobs]
        for job, (_, errors) in zip(jobs, results, strict=True):
            self.assertEqual(job.returncode, 0, errors)
        return [output for output, _ in results]

    def data_files(self) -> list[Path]:
        return list(self.warehouse.rglob("*.h5"))

    def start_stalled(self, script: str) -> subprocess.Popen[str]:
        """Starts a job whose last query prints more than a pipe holds, and returns when that is under way."""
        job = self.start("-S", "-e", script)
        assert job.stdout
        self.assertEqual(job.stdout.readline(), "0\n")
        return job

    def create_numbers(self) -> None:
        self.write("numbers.txt", "".join(f"{n}\n" for n in range(200_000)))
        load = f"LOAD DATA LOCAL INPATH '{self.folder}/numbers.txt' INTO TABLE t;"
        self.sql(f"CREATE TABLE t (n INT); {load * 3}")

    def test_eight_jobs_of_25_inserts_all_land(self) -> None:
        create = "CREATE TABLE IF NOT EXISTS t (job INT, n INT);"
        self.run_together([create + "".join(f"INSERT INTO t VALUES ({j}, {n});" for n in range(25)) for j in range(8)])
        found = self.rows("SELECT job, n FROM t")
        for job in range(8):
            self.assertEqual([int(n) for j, n in found if int(j) == job], list(range(25)))
        self.assertEqual((len(found), len(self.data_files())), (200, 200))

    def test_readers_see_one_whole_overwrite(self) -> None:
        def overwrite(value: int) -> str:
            rows = ", ".join(f"({value}, {p})" for p in range(4))
            return f"INSERT OVERWRITE TABLE t PARTITION (p) VALUES {rows};"

        self.sql(f"CREATE TABLE t (n INT) PARTITIONED BY (p INT); {overwrite(0)}")
        writers = ["".join(overwrite(100 * job + n) for n in range(15)) for job in range(3)]
        reader = "SELECT count(*), count(DISTINCT n) FROM t;" * 300
        self.assertEqual(self.run_together([*writers, reader, reader])[3:], ["4\t1\n" * 300] * 2)
        self.assertIn(self.sql("SELECT DISTINCT n FROM t"), ["14\n", "114\n", "214\n"])
        self.assertEqual(len(self.data_files()), 4)

    def test_overwrites_from_the_table_itself_lose_no_update(self) -> None:
        self.sql("CREATE TABLE t AS SELECT 0 AS n")
        self.run_together(["INSERT OVERWRITE TABLE t SELECT n + 1 FROM t;" * 10] * 3)
        self.assertEqual(self.sql("SELECT n FROM t"), "30\n")

    def test_writers_of_text_take_turns(self) -> None:
        self.sql("CREATE TABLE t (n INT) LOCATION 'text'")
        self.run_together([f"INSERT INTO t VALUES ({job});" * 10 for job in range(4)])
        self.assertEqual(self.sql("SELECT count(*), sum(n) FROM t"), "40\t60\n")
        # Each branch of a union is a file of its own.
        unions = [" UNION ALL ".join([f"SELECT {job}"] * job) for job in (1, 2, 3, 4)]
        self.run_together([f"INSERT OVERWRITE TABLE t {union};" * 15 for union in unions])
        self.assertIn(self.sql("SELECT n FROM t"), [f"{job}\n" * job for job in (1, 2, 3, 4)])

    def test_merging_loses_no_insert(self) -> None:
        self.sql("CREATE TABLE t (n INT)")
        inserts = "".join(f"INSERT INTO t VALUES ({n});" for n in range(40))
        self.run_together([inserts, *["ALTER TABLE t CONCATENATE;" * 100] * 2])
        self.assertEqual(self.sql("SELECT n FROM t"), "".join(f"{n}\n" for n in range(40)))

    def test_a_slow_reader_keeps_its_version(self) -> None:
        self.create_numbers()
        reader = self.start_stalled("SELECT n FROM t")
        self.sql("INSERT OVERWRITE TABLE t VALUES (-1)")
        self.assertEqual(len(self.data_files()), 4)
        assert reader.stdout
        self.assertEqual(reader.stdout.read().count("\n"), 600_000 - 1)
        self.assertEqual((reader.wait(), self.sql("SELECT n FROM t"), len(self.data_files())), (0, "-1\n", 1))

    def test_a_lease_from_another_machine_runs_out(self) -> None:
        self.sql("CREATE TABLE t AS SELECT 1 AS n")
        lease = self.warehouse / "_skep/leases/00000000000000ab-1-0000000000000001-1"
        self.write(f"{lease}/writer", "")
        abandoned = self.write("warehouse/default.db/t/00000000000000ab-0-0.h5", "")
        foreign = self.write("warehouse/default.db/t/mine.h5", "")
        self.sql("INSERT OVERWRITE TABLE t VALUES (2)")
        self.assertEqual(len(self.data_files()), 4)
        os.utime(lease, (time.time() - DAY,) * 2)
        self.assertEqual(self.sql("SELECT n FROM t"), "2\n")
        self.assertEqual([len(self.data_files()), abandoned.exists(), foreign.exists()], [2, False, True])

    def test_temporary_tables_go_with_a_killed_job(self) -> None:
        self.create_numbers()
        job = self.start_stalled("CREATE TEMPORARY TABLE mine AS SELECT n FROM t; SELECT n FROM mine")
        self.assertEqual((self.sql("SHOW TABLES"), len(self.data_files())), ("t\n", 4))
        job.kill()
        job.wait()
        self.assertEqual((self.sql("SHOW TABLES"), len(self.data_files())), ("t\n", 3))


class ManyPartitions(ProgramTest):
    def test_1658_partitions_under_256_open_files(self) -> None:
        count, rows = 1658, 50_000
        self.write("rows.txt", "".join(f"{n}\x01{n * 7 % count}\n" for n in range(rows)))
        self.sql(
            f"""CREATE EXTERNAL TABLE source (n INT, p INT) LOCATION '{self.folder}/rows.txt';
                CREATE TABLE t (n INT) PARTITIONED BY (p INT);
                INSERT INTO t PARTITION (p) SELECT n, p FROM source""",
            ranks=3,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256)),
        )
        self.assertEqual(len(list(self.warehouse.rglob("*.h5"))), count)
        expected = sorted((n * 7 % count, n) for n in range(rows))
        self.assertEqual([(int(p), int(n)) for p, n in self.rows("SELECT p, n FROM t")], expected)

    def test_order_holds_where_only_some_ranks_route_a_partition(self) -> None:
        """The first and the last rank meet three partitions, and the middle one a hundred."""
        keys = [n % (100 if 4000 <= n < 5000 else 3) for n in range(9000)]
        self.write("rows.txt", "".join(f"{n:04}\x01{p:02}\n" for n, p in enumerate(keys)))
        self.sql(
            f"""CREATE EXTERNAL TABLE source (n INT, p INT) LOCATION '{self.folder}/rows.txt';
                CREATE TABLE t (n INT) PARTITIONED BY (p INT);
                INSERT INTO t PARTITION (p) SELECT n, p FROM source""",
            ranks=3,
        )
        expected = sorted((p, n) for n, p in enumerate(keys))
        self.assertEqual([(int(p), int(n)) for p, n in self.rows("SELECT p, n FROM t")], expected)
