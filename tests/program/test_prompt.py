"""The prompt, on a pseudo-terminal."""

import fcntl
import os
import re
import select
import struct
import termios
import unittest

from harness import TIMEOUT, ProgramTest

ENDLESS = "WITH t AS (SELECT explode(sequence(1, 5000)) n) SELECT max(hash(a.n, b.n, c.n)) FROM t a, t b, t c;"
UP, CONTROL_C, CONTROL_D = "\x1b[A", "\x03", "\x04"


class PromptTest(ProgramTest):
    options: tuple[str, ...] = ()

    def open_prompt(self) -> None:
        self.terminal, device = os.openpty()
        self.addCleanup(os.close, self.terminal)
        fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("4H", 40, 200, 0, 0))
        self.process = self.start(
            *self.options,
            env={"TERM": "xterm", "LC_ALL": "C", "SKEP_HISTORY": str(self.folder / "history")},
            stdin=device,
            stdout=device,
            stderr=device,
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(device)
        self.unread = b""
        self.can_edit = "no libedit" not in self.expect("skep> ")

    def expect(self, pattern: str) -> str:
        """Waits for the pattern, and returns the screen's text up to its end."""
        while not (match := re.search(pattern.encode(), self.unread, re.DOTALL)):
            self.assertTrue(select.select([self.terminal], [], [], TIMEOUT)[0], f"no {pattern} in {self.unread!r}")
            self.unread += os.read(self.terminal, 4096)
        seen, self.unread = self.unread[: match.end()], self.unread[match.end() :]
        return seen.decode()

    def type(self, keys: str, pattern: str) -> str:
        os.write(self.terminal, keys.encode())
        return self.expect(pattern)

    def leave(self, keys: str) -> None:
        os.write(self.terminal, keys.encode())
        self.assertEqual(self.process.wait(TIMEOUT), 0)
        self.assertTrue(termios.tcgetattr(self.terminal)[3] & termios.ECHO)

    def test_statements_span_lines_and_errors_keep_the_prompt(self) -> None:
        self.open_prompt()
        self.type("SELECT '内;\n", "    > ")
        self.type("' AS s;\n", r"\| 内;\\n \|.*1 row in.*skep> ")
        self.type("SELECT 1 form t;\n", r"Did you mean FROM\?.*skep> ")
        self.type("CREATE DATABASE shop; USE shop;\n", r"skep \(shop\)> ")
        self.leave("exit\n")

    def test_control_c_cancels_a_query_or_drops_a_statement(self) -> None:
        self.open_prompt()
        self.type(ENDLESS + "\n", r"\rrunning for \d+ s")
        self.type(CONTROL_C, "cancelled.*skep> ")
        self.type("SELECT nonsense\n", "    > ")
        self.type("more", "more")
        self.type(CONTROL_C, "skep> ")
        self.type("SELECT 6 * 7;\n", r"42 \|.*skep> ")
        self.leave(CONTROL_D)

    def test_a_report_takes_its_charts_from_typed_comments(self) -> None:
        self.options += ("--report", "typed.html")
        self.open_prompt()
        self.type("-- @chart pie\n", "    > ")
        self.type("SELECT 'a', 1;\n", "1 row in.*skep> ")
        self.type("SELECT nonsense;\n", "error.*skep> ")
        self.leave(CONTROL_D)
        self.assertIn('"charts":[{"kind":"pie"', (self.folder / "typed.html").read_text("utf-8"))

    def test_completion_and_history(self) -> None:
        self.sql("CREATE TABLE visits AS SELECT 1 visitor_id, 2 duration")
        self.open_prompt()
        if not self.can_edit:
            self.skipTest("built without libedit")
        self.type("SEL\t", "ECT")
        self.type(" approx_c\t", "ount_distinct")
        self.type("(dura\t", "tion")
        self.type(")\t+ 40 AS\tx FROM visi\t", "visi.*t")
        self.type("\t", "visitor_id +visits")
        self.type("s;\n", r"41 \|.*skep> ")
        self.leave("quit;\n")

        self.open_prompt()
        self.type(UP + UP + "\n", r"41 \|.*skep> ")
        self.leave(CONTROL_D)


class PromptOnRanksTest(PromptTest):
    options = ("-n", "2")


if __name__ == "__main__":
    unittest.main()
