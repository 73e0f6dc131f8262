"""`skep generate`: its promises about bytes, the shapes of its data, and its refusals."""

import csv
import resource
import signal
import statistics
import unittest
from collections import Counter

from harness import ProgramTest


def read(path, separator=","):
    with path.open(encoding="utf-8") as file:
        return list(csv.reader(file, delimiter=separator))


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def shares(values):
    counts = Counter(values)
    return {value: count / counts.total() for value, count in counts.items()}


class Generate(ProgramTest):
    def generate(self, *arguments, **options):
        folder = self.folder / f"out{len(list(self.folder.iterdir()))}"
        self.skep("generate", "-S", "--output", folder, *arguments, **options)
        return folder

    def assert_near(self, value, expected, error):
        self.assertAlmostEqual(value, expected, delta=expected * error)

    def test_bytes_depend_on_the_seed_and_not_on_the_ranks(self):
        arguments = "--rows", 70000, "--days", 1, "--shuffle"
        alone = contents(self.generate(*arguments))
        self.assertTrue(alone == contents(self.generate(*arguments, ranks=3)))
        reseeded = contents(self.generate(*arguments, "--seed", 2))
        self.assertEqual([name for name in alone if alone[name] == reseeded[name]], [])

    def test_one_row_on_several_ranks(self):
        files = contents(self.generate("--rows", 1, "--days", 1, "--prepared", ranks=3))
        for name in "user_log.csv", "behavior.csv", "video.txt", "weblog.csv":
            self.assertEqual(files[name].count(b"\n"), 1, name)

    def test_shuffled_and_sparse_hold_the_same_events(self):
        plain, shuffled, sparse = (
            read(self.generate("taobao", "--rows", 5000, "--prepared", *options) / "user_log.csv")
            for options in ([], ["--shuffle"], ["--sparse-ids"])
        )
        self.assertNotEqual(plain, shuffled)
        self.assertEqual(sorted(plain), sorted(shuffled))
        self.assertEqual([row[2:] for row in plain], [row[2:] for row in sparse])
        for column in 0, 1:
            pairs = {(a[column], int(b[column])) for a, b in zip(plain, sparse, strict=True)}
            self.assertEqual({len({a for a, _ in pairs}), len({b for _, b in pairs})}, {len(pairs)})
            self.assertEqual(max(b for _, b in pairs).bit_length(), 63)

    def test_taobao(self):
        folder = self.generate("taobao", "--rows", 300000)
        header, *log = read(folder / "user_log.csv")
        self.assertEqual((header[0], len(log)), ("user_id", 300000))
        self.assert_near(statistics.median(Counter(row[0] for row in log).values()), 89, 0.1)
        for action, share in ("0", 0.884), ("2", 0.06), ("3", 0.055):
            self.assert_near(shares(row[7] for row in log)[action], share, 0.05)
        self.assert_near(shares((row[5], row[6]) for row in log)["11", "11"], 0.19, 0.05)
        self.assert_near(1 - len({tuple(row[:8]) for row in log}) / len(log), 0.25, 0.05)
        self.assertEqual(len({tuple(row[1:5]) for row in log}), len({row[1] for row in log}))
        self.assertEqual(len({row[10] for row in log}), 34)

        train, test = read(folder / "train.csv")[1:], read(folder / "test.csv")[1:]
        self.assertEqual(({row[4] for row in train}, {row[4] for row in test}), ({"-1", "0", "1"}, {"-1", ""}))
        self.assertTrue({row[0] for row in train}.isdisjoint(row[0] for row in test))
        met = Counter((row[0], row[3]) for row in log)
        self.assertEqual({(row[0], row[3]) for row in train + test}, set(met))
        interest = [statistics.mean(met[row[0], row[3]] for row in train if row[4] == label) for label in "01"]
        self.assertGreater(interest[1], 1.3 * interest[0])

    def test_behavior(self):
        log = read(self.generate("behavior", "--rows", 200000) / "UserBehavior.csv")
        for kind, share in ("pv", 0.896), ("cart", 0.055), ("fav", 0.029), ("buy", 0.02):
            self.assert_near(shares(row[3] for row in log)[kind], share, 0.1)
        hours = Counter((int(row[4]) - 1511539200) // 3600 for row in log)
        self.assertIn(hours.most_common(1)[0][0], [day * 24 + hour for day in (7, 8) for hour in (21, 22)])
        self.assert_near(sum(n for hour, n in hours.items() if not 0 <= hour < 9 * 24) / len(log), 0.0005, 0.3)
        events, kinds = Counter(row[0] for row in log), Counter((row[0], row[3]) for row in log)
        carts, buys = ([kinds[user, kind] / n for user, n in events.items()] for kind in ("cart", "buy"))
        self.assertGreater(statistics.correlation(carts, buys), 0.3)

    def test_the_crawl_cleans_up_to_the_prepared_videos(self):
        crawl = self.generate("video", "--rows", 5000) / "crawl"
        raw = [row for file in sorted(crawl.iterdir()) for row in read(file, "\t")]
        videos = read(self.generate("video", "--rows", 5000, "--prepared") / "video.txt", "\t")
        cleaned = [[*row[:3], row[3].replace(" ", ""), *row[4:9], "&".join(row[9:])] for row in raw if len(row) > 1]
        self.assertEqual(cleaned, videos)
        self.assert_near(1 - len(videos) / len(raw), 0.01, 0.4)
        ids = {row[0] for row in videos}
        self.assertEqual(len(ids), 5000)
        self.assert_near(shares(target in ids for row in raw for target in row[9:])[True], 0.4, 0.03)
        self.assert_near(statistics.median(int(row[5]) for row in videos), 3000, 0.1)

    def test_only_the_phantom_is_missing_from_the_users(self):
        def strangers(*options):
            folder = self.generate("weblog", "--rows", 20000, "--days", 2, *options)
            days = sorted((folder / "weblog").iterdir())
            self.assertEqual([day.name for day in days], ["2013_09_01.log", "2013_09_02.log"])
            log = [row for day in days for row in read(day)]
            self.assertEqual(Counter(map(len, log)), {13: 40000})
            known = {row[0] for row in read(folder / "weblog_users.csv")} | {""}
            return Counter((row[2], row[4]) for row in log if row[2] not in known)

        [((_, action), count)] = strangers().items()
        self.assertEqual(action, "csa")
        self.assert_near(count / 40000, 0.011, 0.15)
        self.assertEqual(strangers("--no-phantom"), {})

    def test_no_file_is_replaced(self):
        self.write("out/test.csv", "mine")
        refusal = self.skep("generate", "taobao", "--rows", 10, "--output", "out", ranks=2, status=1)
        self.assertEqual(refusal.stderr.count("out/test.csv exists already"), 1)
        self.assertEqual(contents(self.folder / "out"), {"test.csv": b"mine"})

    def test_a_failed_write_leaves_nothing(self):
        def limit_files():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (10000, 10000))

        failure = self.skep("generate", "behavior", "--output", "out", status=1, preexec_fn=limit_files)
        self.assertIn("cannot write out/UserBehavior.csv: File too large", failure.stderr)
        self.assertEqual(contents(self.folder / "out"), {})

    def test_wrong_command_lines(self):
        for arguments, message in [
            ("", "--output"),
            ("-o out taobau", "Did you mean taobao"),
            ("-o out --scale nan", "--scale must be above 0"),
            ("-o out --rows 0", "--rows must be from 1"),
            ("-o out --days 0", "--days must be from 1"),
            ("-o out --size 3", "--size"),
        ]:
            with self.subTest(arguments):
                self.assertIn(message, self.skep("generate", *arguments.split(), status=2).stderr)
        self.assertFalse((self.folder / "out").exists())


if __name__ == "__main__":
    unittest.main()
