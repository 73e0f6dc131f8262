"""Models on a few thousand rows, held against their definitions worked out in Python."""

import math
import random
import unittest
from bisect import bisect_left, bisect_right

from harness import ProgramTest

FOREST = "model_type = 'random_forest_classifier', num_trees = 11, max_depth = 12"


def make_rows(count):
    """Features of very different sizes, two of them nearly the same, and a category with rare values."""
    chance = random.Random(1)
    for _ in range(count):
        x, y, town = chance.gauss(0, 1), chance.expovariate(1), int(chance.paretovariate(0.8)) % 60
        label = chance.random() < 1 / (1 + math.exp(1 - 2 * x + 0.5 * y - town % 3))
        yield 1e6 * x + 1e9, x + chance.gauss(0, 0.01), y / 1000, f"t{town}", int(label)


class Models(ProgramTest):
    def setUp(self):
        super().setUp()
        self.data = list(make_rows(5000))
        self.write("rows.csv", "big,near,small,town,label\n" + "".join(",".join(map(str, r)) + "\n" for r in self.data))

    def train(self, options, query="SELECT * FROM 'rows.csv'"):
        return f"CREATE OR REPLACE MODEL m OPTIONS ({options}) AS {query};"

    def test_linear_models_end_where_the_gradient_is_zero(self):
        slopes = {"logistic_reg": lambda m: -1 / (1 + math.exp(m)), "linear_svm": lambda m: -2 * max(0, 1 - m)}
        for kind, slope in slopes.items():
            script = self.train(f"model_type = '{kind}', l2_reg = 0.5") + "SELECT * FROM ML.WEIGHTS(MODEL m)"
            result = self.skep("-S", "-e", script, ranks=3)
            self.assertNotIn("converged", result.stderr)
            weights = {name: float(text) for name, text in map(str.split, result.stdout.splitlines())}
            gradient = {name: 0.5 * weight * (name != "__intercept__") for name, weight in weights.items()}
            for big, near, small, town, label in self.data:
                terms = {"big": big, "near": near, "small": small, f"town={town}": 1, "__intercept__": 1}
                sign = 2 * label - 1
                pull = sign * slope(sign * math.fsum(weights[name] * value for name, value in terms.items()))
                for name, value in (terms | {"big": (big - 1e9) / 1e6}).items():
                    gradient[name] += pull * value
            del weights["big"]
            self.assertLess(max(abs(gradient[name]) for name in weights), 1e-6, kind)
            self.assertLess(abs(gradient["big"]), 1e-5, kind)

    def test_forest_depends_on_neither_ranks_nor_order(self):
        show = "SELECT * FROM ML.FEATURE_IMPORTANCE(MODEL m); SELECT * FROM ML.PREDICT(MODEL m, TABLE 'rows.csv')"
        expected = self.sql(self.train(FOREST) + show)
        self.assertEqual(self.sql(self.train(FOREST) + show, ranks=2), expected)
        self.assertEqual(
            self.sql(self.train(FOREST, "SELECT * FROM 'rows.csv' ORDER BY near") + show, ranks=5), expected
        )
        self.assertNotEqual(self.sql(self.train(FOREST + ", seed = 1") + show), expected)

    def test_area_under_the_curve_is_exact(self):
        self.sql(self.train("model_type = 'random_forest_classifier', num_trees = 3, max_depth = 6"))
        scores = self.rows("SELECT probability, label FROM ML.PREDICT(MODEL m, TABLE 'rows.csv')")
        negatives, positives = (sorted(float(p) for p, label in scores if label == side) for side in "01")
        pairs = sum(bisect_left(negatives, p) + bisect_right(negatives, p) for p in positives)
        area = float(self.sql("SELECT roc_auc FROM ML.EVALUATE(MODEL m, TABLE 'rows.csv')", ranks=3))
        self.assertEqual(area, pairs / (2 * len(negatives) * len(positives)))
        self.assertGreater(area, 0.8)

    def test_rows_beyond_the_memory_limit_spill(self):
        query = (
            "SELECT big + n AS big, near + n / 50 AS near, small * n AS small, town, label FROM 'rows.csv' "
            "LATERAL VIEW explode(sequence(1, 200)) copies AS n"
        )
        self.sql(f"CREATE TABLE t AS {query}")
        script = "".join(
            self.train(options, "SELECT * FROM t") + "SELECT round(roc_auc, 9) FROM ML.EVALUATE(MODEL m, TABLE t);"
            for options in ("model_type = 'logistic_reg'", "model_type = 'random_forest_classifier', num_trees = 8")
        )
        self.assertEqual(self.sql(script, "--memory", "16M"), self.sql(script))

    def test_warnings(self):
        script = self.train(
            "model_type = 'logistic_reg', max_iterations = 1", "SELECT small, near > -2 label FROM 'rows.csv'"
        )
        script += "SELECT * FROM ML.EVALUATE(MODEL m, (SELECT small, near > -2 label FROM 'rows.csv'))"
        messages = self.skep("-S", "-e", script.replace("small", "1000 * small AS x"), ranks=2).stderr
        self.assertEqual(messages.count("had not converged at iteration 1"), 1)
        self.assertEqual(messages.count("model m predicts true for all 5000 rows"), 1)

    def test_too_many_categories(self):
        query = "SELECT concat(big, ' ', n) id, label FROM 'rows.csv' LATERAL VIEW explode(sequence(1, 25)) c AS n"
        for ranks in 1, 2:
            message = self.error(self.train("model_type = 'linear_svm'", query), ranks=ranks)
            self.assertIn("more than 100000 categories, and id has the most", message)


if __name__ == "__main__":
    unittest.main()
