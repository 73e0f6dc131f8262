"""Runs each job on the sample in data/, and holds its results against the same questions answered in Python."""

import csv
import re
import shutil
import unittest
from collections import Counter, defaultdict
from datetime import date, datetime, timedelta, timezone
from itertools import pairwise

from harness import ROOT, ProgramTest

DATA = ROOT / "data"


def most(counts, limit=None):
    """The pairs of key and count, highest count first and then by key."""
    return sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))[:limit]


def read_numbers(name):
    with (DATA / name).open(encoding="utf-8") as file:
        return [
            {key: int(text) if text.lstrip("-").isdigit() else text or None for key, text in row.items()}
            for row in csv.DictReader(file)
        ]


class JobTest(ProgramTest):
    def run_job(self, name, data=DATA, ranks=1):
        """What the job prints. It also writes a report, so that a chart which does not fit its query fails it."""
        script = ROOT / "jobs" / f"{name}.sql"
        return self.skep("-S", "--hivevar", f"data={data}", "-f", script, "--report", "job.html", ranks=ranks).stdout

    def run_twice(self, name):
        """The second run is on several ranks, in the warehouse that the first one filled."""
        self.output = self.run_job(name)
        self.assertEqual(self.run_job(name, ranks=3), self.output)

    def assert_result(self, header, rows):
        """Some result has this header and starts with these rows, of which there must be some."""
        lines = ["\t".join(map(str, row)) for row in rows]
        self.assertTrue(lines, f"the sample has nothing for {header}")
        printed = self.output.splitlines()
        start = printed.index(header.replace(" ", "\t")) + 1
        self.assertEqual(printed[start : start + len(lines)], lines)


class Taobao(JobTest):
    def test_results(self):
        self.run_twice("taobao")
        log, train = read_numbers("user_log.csv"), read_numbers("train.csv")
        bought = [row for row in log if row["action"] == 2]
        festival = [row for row in bought if (row["month"], row["day"]) == (11, 11)]

        def users(rows):
            return len({row["user_id"] for row in rows})

        self.assert_result("events users", [(len(log), users(log))])
        ages = [[row for row in log if row["age_range"] == age] for age in range(8)]
        self.assert_result(
            "age events exact_users estimated_users error_percent",
            [(age, len(rows), users(rows), users(rows), 0.0) for age, rows in enumerate(ages)],
        )
        copies = Counter(tuple(row.values())[:8] for row in log)
        self.assert_result("unrepeated_events", [[list(copies.values()).count(1)]])
        self.assert_result("buyers_under_18_or_over_49", [[users(r for r in bought if r["age_range"] in (1, 7, 8))]])
        self.assert_result("brand_id purchases", most(Counter(r["brand_id"] for r in bought if r["brand_id"]), 10))
        genders = Counter(["female", "male", "unknown"][row["gender"]] for row in festival)
        self.assert_result("buyer festival_purchases", sorted(genders.items()))
        kinds = Counter(["click", "add to cart", "buy", "follow"][row["action"]] for row in log)
        self.assert_result("kind events", most(kinds))
        self.assert_result(
            "age_group sex buyers",
            [("unknown", "female", users(r for r in bought if not r["age_range"] and r["gender"] == 0))],
        )
        provinces = Counter(row["province"].removesuffix("市") for row in festival)
        self.assert_result("province festival_purchases", most(provinces, 10))

        came_back = [row for row in train if row["label"] == 1]
        self.assertIn(0, [row["gender"] for row in came_back])
        self.assert_result("merchant_id repeat_customers", most(Counter(row["merchant_id"] for row in came_back), 10))
        pairs = {(row["user_id"], row["merchant_id"]) for row in came_back}
        items = Counter(row["item_id"] for row in bought if (row["user_id"], row["merchant_id"]) in pairs)
        self.assert_result("item_id bought_by_repeat_customers", most(items, 10))
        self.assert_result("pairs_to_predict", [[sum(row["label"] is None for row in read_numbers("test.csv"))]])
        self.assertEqual(self.rows("SHOW PARTITIONS taobao.user_log"), [[f"age={age}"] for age in range(8)])

    def test_headers_are_optional(self):
        for name in "user_log.csv", "train.csv", "test.csv":
            self.write(f"bare/{name}", (DATA / name).read_bytes().partition(b"\n")[2])
        self.assertEqual(self.run_job("taobao", self.folder / "bare"), self.run_job("taobao"))


class Video(JobTest):
    def test_results(self):
        self.run_twice("video")
        lines = [line.split("\t") for file in DATA.glob("crawl/*") for line in file.read_text().splitlines()]
        videos = {fields[0]: fields for fields in lines if len(fields) >= 9}
        self.assertLess(len(videos), len(lines))
        views = {video: int(fields[5]) for video, fields in videos.items()}
        categories = {video: fields[3].replace(" ", "").split("&") for video, fields in videos.items()}
        members = defaultdict(list)
        for video, names in categories.items():
            for name in names:
                members[name].append(video)

        self.assert_result("videos views", [(len(videos), sum(views.values()))])
        self.assert_result("category videos", most({name: len(ids) for name, ids in members.items()}, 10))
        top = Counter(name for video, _ in most(views, 20) for name in categories[video])
        self.assert_result("category videos_in_top_20", most(top))
        targets = [target for video, _ in most(views, 50) for target in videos[video][9:]]
        links = Counter(name for target in targets for name in categories.get(target, ()))
        self.assert_result(
            "place category links_from_top_50",
            [(1 + sum(other > count for other in links.values()), name, count) for name, count in most(links)],
        )
        uploaders = {name: len({videos[video][1] for video in ids}) for name, ids in members.items()}
        self.assert_result(
            "category exact_uploaders estimated_uploaders", [(name, n, n) for name, n in sorted(uploaders.items())]
        )
        for column, field in ("views", 5), ("ratings", 7):
            self.assert_result(
                f"category place video_id {column}",
                [
                    (name, place, *best)
                    for name, ids in sorted(members.items())
                    for place, best in enumerate(most({video: int(videos[video][field]) for video in ids}, 10), 1)
                ],
            )
        accounts = (line.split("\t") for line in (DATA / "video_user.txt").read_text().splitlines())
        busiest = dict(most({name: int(uploads) for name, uploads, _ in accounts}, 10))
        theirs = most({video: count for video, count in views.items() if videos[video][1] in busiest}, 20)
        self.assert_result("uploader video_id views", [(videos[video][1], video, count) for video, count in theirs])

    def test_the_crawlers_log_is_passed_over(self):
        shutil.copytree(DATA, self.folder / "copy")
        self.write("copy/crawl/log.txt", "depth\tvideo\ttime\n0\t189\t12\n")
        self.assertEqual(self.run_job("video", self.folder / "copy"), self.run_job("video"))


class Behavior(JobTest):
    def test_results(self):
        self.run_twice("behavior")
        beijing, days = timezone(timedelta(hours=8)), [date(2017, 11, 25) + timedelta(n) for n in range(9)]
        lines = [line.split(",") for line in (DATA / "UserBehavior.csv").read_text().splitlines()]
        events = [(user, item, kind, datetime.fromtimestamp(int(ts), beijing)) for user, item, _, kind, ts in lines]
        events = sorted((event for event in events if event[3].date() in days), key=lambda event: event[3])
        self.assertLess(len(events), len(lines))
        self.assert_result(
            "lines no_user no_item no_category no_kind no_time stray_time",
            [(len(lines), 0, 0, 0, 0, 0, len(lines) - len(events))],
        )
        kinds = most(Counter(event[2] for event in events))
        self.assert_result("kind events percent", [(kind, n, round(100 * n / len(events), 2)) for kind, n in kinds])

        traffic = Counter((time.date(), time.hour, kind) for _, _, kind, time in events)
        hours = [(d, h, traffic[d, h, "pv"], traffic[d, h, "buy"], f"{d} {h:02}:00") for d in days for h in range(24)]
        self.assertIn((0, 0), [hour[2:4] for hour in hours])
        self.assert_result("day hour views purchases time", hours)

        times = defaultdict(list)
        for user, _, _, time in events:
            times[user].append(time)
        cohort = [{time.date() for time in seen} for seen in times.values() if seen[0].date() == days[0]]
        self.assert_result(
            "first_seen users day_1 day_3 day_7",
            [(days[0], *(sum(days[later] in visits for visits in cohort) for later in (0, 1, 3, 7)))],
        )
        pauses = sum((b - a).total_seconds() > 1800 for seen in times.values() for a, b in pairwise(seen))
        self.assertRegex(self.output, rf"(?m)^sessions\t.*\n{len(times) + pauses}\t")

        buyers = {user for user, _, kind, _ in events if kind == "buy"}
        self.assertEqual(
            self.rows("SELECT count(*), count_if(purchases > 0), sum(views) FROM behavior.features"),
            [[str(len(times)), str(len(buyers)), str(dict(kinds)["pv"])]],
        )
        segments = self.output.partition("recent\tfrequent\tbig\tbuyers\n")[2].splitlines()
        self.assertEqual(sum(int(line.split("\t")[3]) for line in segments), len(buyers))


class Predictions(JobTest):
    def test_buyers(self):
        self.run_twice("predict_buyers")
        start = datetime(2017, 11, 25, tzinfo=timezone(timedelta(hours=8))).timestamp()
        lines = csv.reader((DATA / "UserBehavior.csv").read_text().splitlines())
        events = [(user, kind, (int(ts) - start) // 86400) for user, _, _, kind, ts in lines]
        for table, known, asked in ("users", range(9), range(9)), ("outlook", range(7), range(7, 9)):
            users = {user for user, _, day in events if day in known}
            buyers = users & {user for user, kind, day in events if kind == "buy" and day in asked}
            views = sum(kind == "pv" and day in known for _, kind, day in events)
            self.assertEqual(
                self.rows(f"SELECT count(*), sum(label), sum(views) FROM predict_buyers.{table}"),
                [[str(len(users)), str(len(buyers)), str(views)]],
            )

    def test_repeat_customers(self):
        self.skep("generate", "taobao", "--scale", "0.01", "--output", "sample")
        self.output = self.run_job("predict_repeat", self.folder / "sample")
        with (self.folder / "sample" / "test.csv").open() as file:
            asked = sorted((int(r["user_id"]), int(r["merchant_id"])) for r in csv.DictReader(file) if not r["label"])
        answers = self.rows("SELECT * FROM predict_repeat.predictions WHERE probability BETWEEN 0 AND 1")
        self.assertEqual([(int(user), int(merchant)) for user, merchant, _ in answers], asked)
        [area] = re.findall(r"(?m)^forest\t(\S+)(?:\t\S+){3}$", self.output)
        self.assertGreater(float(area), 0.6)


class Weblog(JobTest):
    def test_results(self):
        self.run_twice("weblog")
        rows = [row for file in DATA.glob("weblog/*") for row in csv.reader(file.read_text("utf-8").splitlines())]
        known = {line.partition(",")[0] for line in (DATA / "weblog_users.csv").read_text().splitlines()}
        [(phantom, count)] = Counter(row[2] for row in rows if row[2] and row[2] not in known).items()
        self.assert_result("unknown_user requests days actions", [(phantom, count, 2, '["csa"]')])
        actions = Counter(row[4] for row in rows if row[4])
        self.assert_result(
            "action all_requests without_unknown_users",
            [(action, n, n - count * (action == "csa")) for action, n in most(actions)],
        )
        summer_in_athens = timezone(timedelta(hours=3))
        hours = Counter(datetime.fromtimestamp(float(row[5]), summer_in_athens).hour for row in rows)
        self.assert_result("hour requests", sorted(hours.items()))

    def test_a_refresh_adds_only_the_new_day(self):
        shutil.copytree(DATA, self.folder / "copy")
        self.run_job("weblog", self.folder / "copy")
        [[before]] = self.rows("SELECT count(*) FROM weblog.logged")
        self.write("copy/weblog/2014_01_01.log", '"22","s","","/search","","1388527200.5","tv","","","","","","3"\n')
        self.assertIn("\n2014-01-01\t0\t1\n", self.run_job("weblog", self.folder / "copy"))
        self.assertEqual(self.rows("SELECT count(*) FROM weblog.logged"), [[str(int(before) + 1)]])


if __name__ == "__main__":
    unittest.main()
