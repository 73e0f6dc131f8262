"""Ranks on two hosts, which are network namespaces joined by a veth pair, and ranks by the dozen."""

import os
import subprocess
import unittest
from pathlib import Path

from harness import PROGRAM, ROOT, Argument, ProgramTest, Result

RUNNER = PROGRAM.parent / "sql_runner"
NETWORK = "10.213.0.0/24"
ADDRESSES = ("10.213.0.1", "10.213.0.2")

# Stands in for ssh. The second host has its own name, /dev/shm and /tmp/.../local.
AGENT = """#!/bin/sh
shift
exec ip netns exec {namespace} unshare --uts --mount sh -c \\
    'hostname second && mount -t tmpfs none /dev/shm && mount --bind {folder}/other {folder}/local && eval "$*"' sh "$@"
"""


@unittest.skipUnless(os.geteuid() == 0, "making namespaces needs root")
class TwoHosts(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.namespaces = [f"skep-{os.getpid()}-{number}" for number in (1, 2)]
        for name in self.namespaces:
            self.run_command("ip", "netns", "add", name)
            self.addCleanup(subprocess.run, ["ip", "netns", "delete", name], check=True)
        first, second = self.namespaces
        self.ip(first, f"link add wire type veth peer name wire netns {second}")
        for name, address in zip(self.namespaces, ADDRESSES, strict=True):
            for command in f"address add {address}/24 dev wire", "link set wire up", "link set lo up":
                self.ip(name, command)
        for name in "local", "other":
            (self.folder / name).mkdir()
        self.write("agent", AGENT.format(namespace=second, folder=self.folder)).chmod(0o755)

    def ip(self, namespace: str, command: str) -> None:
        self.run_command("ip", "-netns", namespace, *command.split())

    def bytes_on_the_wire(self) -> int:
        counter = "/sys/class/net/wire/statistics/rx_bytes"
        return int(self.run_command("ip", "netns", "exec", self.namespaces[0], "cat", counter).stdout)

    def on_hosts(self, *command: Argument, status: int = 0) -> Result:
        """Rank 0 is on the first host, and ranks 1 and 2 on the second."""
        settings = {
            "plm_rsh_agent": str(self.folder / "agent"),
            "pml": "ob1",
            "btl": "self,tcp",
            "btl_tcp_if_include": NETWORK,
            "oob_tcp_if_include": NETWORK,
            "mpi_yield_when_idle": "1",
            "hwloc_base_binding_policy": "none",
        }
        variables = {f"OMPI_MCA_{name}": value for name, value in settings.items()}
        mpirun = ["mpirun", "--host", f"localhost:1,{ADDRESSES[1]}:2", "-np", "3"]
        return self.run_command(
            "ip", "netns", "exec", self.namespaces[0], *mpirun, *command, env=variables, status=status, timeout=400
        )

    def refusal(self, *arguments: Argument) -> str:
        return self.on_hosts(PROGRAM, *arguments, status=1).stderr

    def test_sql_over_tcp(self) -> None:
        files = sorted(ROOT.glob("tests/sql/*/*.sql"))
        self.assertIn(f"{len(files)} of {len(files)} files passed", self.on_hosts(RUNNER, *files).stdout)
        self.assertGreater(self.bytes_on_the_wire(), 1 << 20)

    def test_a_warehouse_on_one_node_is_refused(self) -> None:
        message = "rank 1 on second does not see the same warehouse"
        self.assertIn(message, self.refusal("--warehouse", "local/w", "-e", "CREATE TABLE t AS SELECT 1 n"))
        self.assertEqual(self.sql("SHOW TABLES", "--warehouse", "local/w"), "")
        self.run_command("cp", "-a", "local/w", "other/w")
        self.assertIn(message, self.refusal("--warehouse", "local/w", "-e", "SHOW TABLES"))

    def test_an_input_that_differs_is_refused(self) -> None:
        query = "SELECT sum(n) FROM 'local/in.csv'"
        self.write("local/in.csv", "n\n" + "1\n" * 100)
        for script in query, "CREATE TABLE t (n INT); COPY INTO t FROM 'local/in.csv'":
            self.assertRegex(self.refusal("-e", script), "rank 1 on second cannot read .*in.csv")
        os.utime(self.write("other/in.csv", "n\n" + "2\n" * 100), (1, 1))
        self.assertRegex(self.refusal("-e", query), "rank 1 on second sees a different .*in.csv")
        self.run_command("cp", "-p", "local/in.csv", "other")
        self.assertEqual(self.on_hosts(PROGRAM, "-e", query).stdout, "100\n")

    def test_an_output_folder_on_one_node_is_refused(self) -> None:
        script = f"INSERT OVERWRITE DIRECTORY 'local' SELECT * FROM '{ROOT}/data/user_log.csv'"
        self.assertIn("shared file system", self.refusal("-e", script))
        self.assertEqual(list((self.folder / "local").iterdir()), [])


class ManyRanks(ProgramTest):
    def test_sql_on_64_ranks(self) -> None:
        """SKEP_FILES, a glob under tests/sql, chooses other files: `*/*.sql` is all."""
        files: list[Path] = sorted((ROOT / "tests/sql").glob(os.environ.get("SKEP_FILES", "execution/joins.sql")))
        result = self.run_command(RUNNER, *files, ranks=64, timeout=3000)
        self.assertIn(f"{len(files)} of {len(files)} files passed", result.stdout)
