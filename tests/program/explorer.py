"""Starts `skep explore` for a test."""

import re
import subprocess
from typing import Any

from harness import Argument, ProgramTest

WEBLOG_COLUMNS = "sttp session_id user_id path action at_time query category_id shop_id product referrer sku results"

# Values that would do harm if they were taken for markup, SQL, a variable or a part of an address.
AWKWARD = [
    "</script><img src=x onerror=alert(1)>",
    "' or 1=1 --",
    "\\'; drop table t; --",
    "${env:HOME}",
    "a&filter=null+%41#",
    "手机 τραπέζι",
]


def explore(test: ProgramTest, *arguments: Argument, **options: Any) -> tuple[subprocess.Popen[str], str]:
    """The running program, and the address that it printed."""
    process = test.start("explore", *arguments, **options)
    assert process.stdout and process.stderr
    found = re.search(r"http://\S+", process.stdout.readline())
    if not found:
        test.fail(process.stderr.read())
    return process, found[0]


def make_weblog(test: ProgramTest, *options: Argument) -> None:
    """Generates a web log, and gives the warehouse the views `weblog`, of strings, and `users`."""
    test.skep("generate", "weblog", "--output", "data", "--scale", 0.02, "--silent", *options)
    columns = ", ".join(f"{name} string" for name in WEBLOG_COLUMNS.split())
    test.sql(f"""
        CREATE VIEW weblog AS SELECT * FROM read_csv('data/weblog', columns = '{columns}');
        CREATE VIEW users AS SELECT * FROM 'data/weblog_users.csv'""")


def make_awkward(test: ProgramTest) -> None:
    """Makes the table `t`, in which AWKWARD[i] has 10 - i rows."""
    test.write("t.txt", "".join(f"{value}\t{n}\n" for i, value in enumerate(AWKWARD) for n in range(10 - i)))
    test.sql(r"""
        SET hive.variable.substitute=false;
        CREATE TABLE t (`<b>${env:x}``'` string, n int) ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t';
        LOAD DATA LOCAL INPATH 't.txt' INTO TABLE t""")
