"""The server of skep explore, without a browser."""

import http.client
import json
import signal
import unittest
from typing import Any
from urllib.parse import urlencode, urlsplit

from explorer import AWKWARD, explore, make_awkward
from harness import TIMEOUT, Argument, ProgramTest

Filter = dict[str, str]


class Explore(ProgramTest):
    def serve(self, *arguments: Argument) -> None:
        self.process, address = explore(self, *arguments)
        self.address = urlsplit(address)

    def request(self, target: str, method: str = "GET", host: str | None = None) -> tuple[int, str]:
        connection = http.client.HTTPConnection(self.address.netloc, timeout=TIMEOUT)
        self.addCleanup(connection.close)
        connection.request(method, target, headers={"Host": host} if host else {})
        reply = connection.getresponse()
        return reply.status, reply.read().decode()

    def ask(self, *filters: Filter) -> tuple[int, str]:
        return self.request("&".join([f"/profile?{self.address.query}", *map(urlencode, filters)]))

    def profile(self, *filters: Filter) -> Any:
        status, body = self.ask(*filters)
        self.assertEqual(status, 200, body)
        return json.loads(body)

    def check_split(self, chosen: Filter, rows: int, total: int) -> None:
        with self.subTest(chosen):
            self.assertEqual(self.profile(chosen)["rows"], rows)
            self.assertEqual(self.profile({**chosen, "not": "1"})["rows"], total - rows)

    def test_it_needs_its_token_and_host_and_only_reads(self) -> None:
        self.sql("CREATE TABLE t AS SELECT 'secret' s")
        self.serve("t")
        token = self.address.query
        self.assertEqual(self.address.hostname, "127.0.0.1")
        self.assertIn("secret", self.request(f"/profile?{token}", host="localhost:1234")[1])
        for status, target, method, host in [
            (403, "/", "GET", None),
            (403, "/profile", "GET", None),
            (403, f"/profile?{token[:-1]}", "GET", None),
            (403, "/profile?token=" + "0" * 32, "GET", None),
            (403, f"/profile?{token}", "GET", "localhost.example"),
            (405, f"/profile?{token}", "POST", None),
            (404, f"/warehouse?{token}", "GET", None),
        ]:
            with self.subTest(target=target, method=method, host=host):
                reply = self.request(target, method, host)
                self.assertEqual(reply[0], status)
                self.assertNotIn("secret", reply[1])
        taken = self.skep("explore", "t", "--port", str(self.address.port), status=1)
        self.assertIn("cannot listen on port", taken.stderr)

    def test_values_and_names_stay_text(self) -> None:
        make_awkward(self)
        self.serve("t")
        name = self.profile()["columns"][0]["name"]
        for i, value in enumerate(AWKWARD):
            self.check_split({"filter": "value", "column": name, "value": value}, 10 - i, 45)
        for refused in [
            {"filter": "value", "column": "n", "value": "1 or 1=1"},
            {"filter": "value", "column": "n or true", "value": "1"},
            {"filter": "within", "column": "n", "scale": "int) or (true", "low": "1", "high": "2"},
            {"filter": "orphans", "column": "n", "value": "t.n"},
            {"filter": "sql", "column": "n"},
        ]:
            self.assertEqual(self.ask(refused)[0], 400, refused)

    def test_every_value_and_bin_picks_the_rows_that_it_counts(self) -> None:
        self.write("n.csv", "n\n" + "".join(f"{n}\n" for n in (1, 1, 2, 7, 40)))
        self.sql("""CREATE TABLE t AS SELECT n > 1 truth, 9223372036854775807 - n big, CAST(n / 10 AS float) single,
                if(n = 7, CAST('NaN' AS double), n / 3e9) fraction, CAST(n / 7 AS decimal(9, 2)) price,
                CAST(n / 7 AS decimal(30, 20)) wide, date_add(DATE '2020-01-01', CAST(n AS int)) day,
                CAST(concat('2020-01-01 00:00:00.', n) AS timestamp) moment, CAST(n AS char(4)) padded,
                if(n = 2, '', concat('1511539200.', n)) seconds, CAST(concat(n, 'x') AS binary) bytes,
                if(n = 1, NULL, 'x') missing, array(n) list FROM 'n.csv'""")
        self.serve("t")
        for column in self.profile()["columns"]:
            name = column["name"]
            self.assertEqual(self.profile({"filter": "null", "column": name})["rows"], column["nulls"])
            for top in [] if column["is_nested"] else column["top"]:
                self.check_split({"filter": "value", "column": name, "value": top["value"]}, top["rows"], 5)
            for one in (one for one in column.get("histogram", []) if one["rows"]):
                ends = {end: one[end]["text"] for end in ("low", "high")}
                self.check_split({"filter": "within", "column": name, "scale": column["scale"], **ends}, one["rows"], 5)

    def test_findings_filter_and_new_rows_show_on_several_ranks(self) -> None:
        self.write(
            "t.csv", "id,age\n" + "".join(f"u{n},{20 + n % 40}\n" for n in range(300)) + "bot,\n" * 50 + ",9999\n"
        )
        self.sql("CREATE TABLE t AS SELECT * FROM 't.csv'; CREATE TABLE users AS SELECT id FROM t WHERE age < 59")
        self.serve("t", "--references", "id=users.id", "-n", 2)
        findings = self.profile()["findings"]
        self.assertEqual(
            [(f["kind"], f["rows"]) for f in findings], [("dominant_value", 50), ("orphans", 57), ("outliers", 1)]
        )
        for finding in findings:
            self.check_split(finding["filter"], finding["rows"], 351)
        stacked = self.profile(findings[1]["filter"], {**findings[0]["filter"], "not": "1"})
        self.assertEqual((stacked["rows"], len(self.rows(stacked["sql"]))), (7, 7))
        self.assertEqual(len(self.profile({"open": "id"})["columns"][0]["top"]), 200)
        self.assertEqual(self.ask({"open": "nothing"}), (500, "unknown column nothing"))
        self.sql("INSERT INTO t VALUES ('new', 30)")
        self.assertEqual(self.profile()["rows"], 352)
        self.process.send_signal(signal.SIGINT)
        self.assertEqual(self.process.wait(TIMEOUT), 0)


if __name__ == "__main__":
    unittest.main()
