"""Options, exit statuses, standard input, and -n."""

import os
import select
import signal
import subprocess
import time
import unittest
from pathlib import Path

from harness import TIMEOUT, ProgramTest

MANY_ROWS = (
    "SELECT a.n * 1000 + b.n FROM (SELECT explode(sequence(0, 999)) n) a, (SELECT explode(sequence(0, 999)) n) b"
)
ENDLESS = "WITH t AS (SELECT explode(sequence(1, 5000)) n) SELECT max(hash(a.n, b.n, c.n)) FROM t a, t b, t c"
RANK_OPTIONS: tuple[list[str], ...] = ([], ["-n", "2"])


def descendants(pid: int) -> list[int]:
    children = [int(word) for word in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]
    return children + [below for child in children for below in descendants(child)]


def is_running(pid: int) -> bool:
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")")[-1].split()[0] != "Z"
    except OSError:
        return False


class OptionsTest(ProgramTest):
    def test_variables_in_hives_spellings(self) -> None:
        options = ["-d", "a=1", "--define", "b=2", "-hivevar", "c=x=y", "-hiveconf", "d=4", "--hiveconf=e=5"]
        script = "SELECT ${a}, ${hivevar:b}, '${c}', ${hiveconf:d}, ${hiveconf:e}, '${env:TZ}'"
        self.assertEqual(self.sql(script, *options), "1\t2\tx=y\t4\t5\tUTC\n")

    def test_database_then_init_scripts_then_script(self) -> None:
        self.sql("CREATE DATABASE shop")
        self.write("first.sql", "SET hivevar:x=1; SELECT current_database()")
        self.write("second.sql", "SELECT ${x} + 1;")
        self.write("main.sql", "\ufeffSELECT 3;\r\n-- the end")
        done = self.skep("-S", "-f", "main.sql", "-i", "first.sql", "-i", "second.sql", "--database", "shop")
        self.assertEqual((done.stdout, done.stderr), ("shop\n2\n3\n", ""))

    def test_timings_go_to_standard_error_and_echo_to_standard_output(self) -> None:
        done = self.skep("-v", "--database", "default", "-e", "SET hive.cli.print.header=true; SELECT 1 a, 2 b")
        self.assertEqual(done.stdout, "SET hive.cli.print.header=true\nSELECT 1 a, 2 b\na\tb\n1\t2\n")
        self.assertRegex(done.stderr, r"\A1 row in \d+\.\d+ s\n\Z")

    def test_a_wrong_command_line_is_status_2(self) -> None:
        for arguments, message in [
            (["--warehose", "x"], "Did you mean --warehouse"),
            (["-e"], "-e needs a value"),
            (["-e", "SELECT 1", "-f", "x"], "not together"),
            (["job.sql"], "-f FILE"),
            (["--format", "xml"], "tsv, csv"),
            (["--memory", "4 apples"], "512M or 4G"),
            (["--hivevar", "x"], "KEY=VALUE"),
            (["--hiveconf", "skep.nonsense=1"], "skep.nonsense"),
            (["--warehouse", ""], "empty"),
            (["-n", "0"], "number of ranks"),
        ]:
            with self.subTest(arguments):
                self.assertIn(message, self.skep(*arguments, status=2).stderr)

    def test_messages_come_once_under_a_launcher(self) -> None:
        self.assertEqual(self.skep("--nope", ranks=2, status=2).stderr.count("unknown option"), 1)
        self.assertEqual(self.skep("-n", 2, ranks=2, status=2).stderr.count("-n cannot be used"), 1)
        self.assertEqual(self.skep("--help", ranks=2).stdout.count("Usage:"), 1)
        self.assertEqual(self.error("SELECT 1", "--output", "no/where", ranks=2).count("cannot write no/where"), 1)

    def test_the_first_error_stops_a_script(self) -> None:
        self.write("job.sql", "SELECT 1;\nSELECT a form t;\nSELECT 3;")
        for options in RANK_OPTIONS:
            done = self.skep("-S", "-f", "job.sql", *options, status=1)
            self.assertEqual(done.stdout, "1\n")
            self.assertRegex(done.stderr, r"\Ajob.sql:2:10: .*\n.*SELECT a form t.*\n.*\^\n.*FROM\?\n\Z")
        self.assertIn("missing.sql", self.skep("-f", "missing.sql", status=1).stderr)

    def test_quit_ends_the_run(self) -> None:
        self.write("quit.sql", "SELECT 1; QUIT; SELECT 2;")
        self.assertEqual(self.sql("SELECT 3", "-i", "quit.sql", "-n", 2), "1\n")


class StreamsTest(ProgramTest):
    def test_piped_statements_run_as_they_arrive_and_keep_their_lines(self) -> None:
        for options in RANK_OPTIONS:
            process = self.start("-S", *options, stdin=subprocess.PIPE)
            assert process.stdin and process.stdout
            process.stdin.write("SELECT\n';';\nSELECT")
            process.stdin.flush()
            self.assertEqual(process.stdout.readline(), ";\n")
            stdout, stderr = process.communicate(" 2;\nSELECT nope;\nSELECT 4", TIMEOUT)
            self.assertEqual((process.returncode, stdout), (1, "2\n"))
            self.assertIn("stdin:4:8:", stderr)
        self.assertEqual(self.skep("-S", input="SELECT 1; SELECT 2", ranks=2).stdout, "1\n2\n")

    def test_a_closed_pipe_ends_quietly(self) -> None:
        for options in RANK_OPTIONS:
            process = self.start("-e", MANY_ROWS, *options)
            assert process.stdout and process.stderr
            self.assertTrue(process.stdout.readline().strip().isdigit())
            process.stdout.close()
            self.assertEqual((process.wait(TIMEOUT), process.stderr.read()), (141, ""))

    def test_a_full_disk_is_an_error(self) -> None:
        for options in RANK_OPTIONS:
            with open("/dev/full", "w") as full:
                self.assertIn("No space left", self.error("SELECT 1", *options, stdout=full))
        self.assertIn("No space left", self.error("SELECT 1", "--output", "/dev/full", ranks=2))

    def start_endless(self, *options: str) -> subprocess.Popen[str]:
        process = self.start("-e", f"SELECT 1; {ENDLESS}", *options)
        assert process.stderr
        self.assertIn("1 row", process.stderr.readline())
        return process

    def test_interrupt_cancels(self) -> None:
        for options in RANK_OPTIONS:
            process = self.start_endless(*options)
            process.send_signal(signal.SIGINT)
            self.assertIn("cancelled", process.communicate(timeout=TIMEOUT)[1])
            self.assertEqual(process.returncode, 130)

    def test_a_long_statement_logs_plain_progress(self) -> None:
        process = self.start_endless()
        assert process.stderr
        self.assertTrue(select.select([process.stderr], [], [], TIMEOUT)[0])
        self.assertRegex(process.stderr.readline(), r"\Arunning for \d+ s\n\Z")

    def test_ranks_end_with_their_parent(self) -> None:
        for number in signal.SIGTERM, signal.SIGKILL:
            process = self.start_endless("-n", "2")
            others = descendants(process.pid)
            self.assertEqual(len(others), 3)
            process.send_signal(number)
            deadline = time.monotonic() + TIMEOUT
            while any(map(is_running, others)) and time.monotonic() < deadline:
                time.sleep(0.02)
            self.assertFalse(any(map(is_running, others)))

    def test_a_lost_rank_is_an_error(self) -> None:
        process = self.start_endless("-n", "2")
        os.kill(descendants(process.pid)[-1], signal.SIGKILL)
        self.assertIn("ended before their work was done", process.communicate(timeout=TIMEOUT)[1])
        self.assertEqual(process.returncode, 1)

    def test_a_missing_launcher_is_named(self) -> None:
        self.assertIn("cannot start mpirun", self.error("SELECT 1", "-n", 2, env={"PATH": str(self.folder)}))


if __name__ == "__main__":
    unittest.main()
