"""The busiest rank's bytes and memory fall as ranks are added. It prints the table of docs/cluster.md.

SKEP_ROWS sets the size of the log, and SKEP_RANKS the rank counts.
"""

import itertools
import os
import re

from harness import ProgramTest

ROWS = int(os.environ.get("SKEP_ROWS", "2000000"))
RANKS = [int(count) for count in os.environ.get("SKEP_RANKS", "1 2 8").split()]

# `half` has one value in half of the rows.
SETUP = """CREATE TABLE log AS
SELECT user_id, item_id, if(pmod(hash(user_id, item_id, day), 2) = 0, 1, item_id) AS half FROM 'data/user_log.csv'"""
JOIN = "SELECT sum(n) FROM log JOIN (SELECT item_id AS id, count(*) AS n FROM log GROUP BY 1) items ON id = {}"
QUERIES = {
    "distinct, text": "SELECT item_id, count(DISTINCT user_id) FROM 'data/user_log.csv' GROUP BY item_id",
    "distinct, skewed": "SELECT half, count(DISTINCT user_id) FROM log GROUP BY half",
    "join": JOIN.format("item_id"),
    "join, skewed": JOIN.format("half"),
    "sort, skewed": "SELECT * FROM log ORDER BY half",
}


def busiest(plan: str) -> dict[str, int]:
    """Each operator's figure is that of its own busiest rank, so the sums are upper bounds."""
    combine = {"read": sum, "sent": sum, "memory": max}
    return {name: how(map(int, re.findall(rf" {name}=\d+/\d+/(\d+)", plan))) for name, how in combine.items()}


class Counters(ProgramTest):
    def test_they_fall_as_ranks_are_added(self) -> None:
        self.skep("generate", "taobao", "--rows", ROWS, "--output", "data")
        self.sql(SETUP)
        script = "SET skep.join=partitioned;" + "".join(f"EXPLAIN ANALYZE {query};" for query in QUERIES.values())
        plans = [self.sql(script, "-n", ranks, "--memory", "1G", timeout=900).split("Figures are") for ranks in RANKS]
        for number, name in enumerate(QUERIES):
            runs = [busiest(plan[number]) for plan in plans]
            cells = (" / ".join(f"{amount / 1e6:.1f}" for amount in run.values()) for run in runs)
            print(f"| {name} | {' | '.join(cells)} |")
            with self.subTest(name):
                self.assertLess(runs[-1]["memory"], runs[0]["memory"])
                # One rank sends nothing.
                for fewer, more in itertools.pairwise(runs[1:]):
                    for counter in "read", "sent":
                        self.assertLess(more[counter], 0.75 * fewer[counter], counter)
