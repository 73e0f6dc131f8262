"""The overview page in a browser, live and as a file."""

import unittest

from browser import ELEMENT, BrowserTest
from explorer import AWKWARD, explore, make_awkward, make_weblog


def card(name: str) -> str:
    return f'[data-column="{name}"]'


class OverviewPage(BrowserTest):
    def settle(self, *chips: str) -> None:
        """Waits until the page shows the rows of just these filters."""
        self.wait_for(
            "document.querySelector('main[aria-busy=false]') && JSON.stringify(arguments[0]) === "
            "JSON.stringify([...document.querySelectorAll('.chip .clipped')].map((node) => node.textContent))",
            chips,
        )

    def values(self, name: str) -> list[str]:
        return self.texts(f"{card(name)} .value .clipped")

    def test_two_clicks_find_the_phantom_and_a_third_removes_it(self) -> None:
        make_weblog(self)
        self.visit(explore(self, "weblog", "-n", 2)[1])
        self.settle()
        self.assertEqual(self.values("action"), ["csa", "fsa", "psa", "empty"])
        self.click(f"{card('action')} button.value")
        self.settle("action is csa")
        phantom = self.values("user_id")[0]
        self.assertEqual(self.rows(f"SELECT * FROM users WHERE id = '{phantom}'"), [])
        self.click(f"{card('user_id')} button.value")
        self.settle("action is csa", f"user_id is {phantom}")
        self.click(".chip .remove")
        self.settle(f"user_id is {phantom}")
        self.assertEqual((self.values("action"), self.values("sttp")), (["csa"], ["800"]))
        self.click(".chip .invert")
        self.settle(f"user_id is not {phantom}")
        self.assertEqual(self.values("action")[0], "fsa")
        self.assertIn("empty", self.values("user_id"))

        self.click("button.copy")
        [[rows]] = self.rows(f"SELECT count(*) FROM ({self.texts('#filters pre')[0]}) q")
        self.assertIn(f"{int(rows):,} of 88,000 rows", self.texts("#totals")[0])
        self.command("/back")
        self.settle(f"user_id is {phantom}")
        self.click("button.clear")
        self.settle()
        self.click(".finding .without")
        self.settle(f"user_id is not {phantom}")
        self.command("/refresh")
        self.settle(f"user_id is not {phantom}")
        self.click(f"{card('shop_id')} .more")
        self.wait_for("document.querySelectorAll('#opened .value').length > 100")
        self.assertEqual(self.complaints(), [])

    def test_a_drag_over_a_histogram_picks_a_range(self) -> None:
        self.write("t.csv", "n\n" + "".join(f"{n}\n" for n in range(40)))
        self.visit(explore(self, "t.csv")[1])
        self.settle()
        bins = self.evaluate("[...document.querySelectorAll('.bin')]")
        start, end = ({"type": "pointerMove", "origin": {ELEMENT: bins[i][ELEMENT]}, "x": 0, "y": 0} for i in (19, 10))
        steps = [start, {"type": "pointerDown", "button": 0}, end, {"type": "pointerUp", "button": 0}]
        self.command("/actions", {"actions": [{"type": "pointer", "id": "mouse", "actions": steps}]})
        self.settle("n is 10 to 19")
        self.assertIn("10 of 40 rows", self.texts("#totals")[0])

    def test_awkward_values_stay_text(self) -> None:
        make_awkward(self)
        self.skep("profile", "t", "--report", "t.html")
        self.resize(360)
        for address in ((self.folder / "t.html").as_uri(), explore(self, "t")[1]):
            self.visit(address)
            self.wait_for("document.querySelector('.column')")
            self.assertEqual(self.texts(".column:first-child .value .clipped"), AWKWARD)
            self.assertEqual(self.texts("main img, main b"), [])
            self.assertLessEqual(self.evaluate("document.documentElement.scrollWidth"), 360)
        name = self.texts(".column h2")[0]
        for i, value in enumerate(AWKWARD):
            self.click(f".column:first-child .value:nth-of-type({i + 1})")
            self.settle(f"{name} is {value}")
            self.assertIn(f"{10 - i} of 45 rows", self.texts("#totals")[0])
            self.command("/back")
            self.settle()
        self.assertEqual(self.complaints(), [])


if __name__ == "__main__":
    unittest.main()
