"""Drives headless Chromium through ChromeDriver, both found on the PATH, by the WebDriver protocol."""

import json
import os
import re
import shutil
import subprocess
import time
import urllib.error
import urllib.request
from typing import Any

from harness import TIMEOUT, ProgramTest, stop

ELEMENT = "element-6066-11e4-a52e-4f735466cecf"  # the protocol's key for a reference to an element
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--window-size=1280,1000",
]


class BrowserTest(ProgramTest):
    """Each test gets a browser of its own."""

    def setUp(self) -> None:
        super().setUp()
        chromium = shutil.which("chromium")
        self.assertTrue(chromium, "install chromium and chromium-driver")
        driver = subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True)
        self.addCleanup(stop, driver)
        port = next(found[1] for line in driver.stdout if (found := re.search(r"successfully on port (\d+)", line)))
        self.session = f"http://127.0.0.1:{port}/session"
        # Chromium refuses to start its sandbox as root.
        options = {"binary": chromium, "args": FLAGS + ["--no-sandbox"] * (os.geteuid() == 0)}
        wanted = {"goog:chromeOptions": options, "goog:loggingPrefs": {"browser": "WARNING"}}
        self.session += "/" + self.command("", {"capabilities": {"alwaysMatch": wanted}})["sessionId"]
        self.addCleanup(self.command, "", method="DELETE")

    def command(self, path: str, body: Any = None, method: str = "POST") -> Any:
        """Sends a WebDriver command, whose path is relative to the session, and returns its value."""
        data = json.dumps(body or {}).encode() if method == "POST" else None
        request = urllib.request.Request(self.session + path, data, method=method)
        try:
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=TIMEOUT) as reply:
                return json.load(reply)["value"]
        except urllib.error.HTTPError as refusal:
            raise AssertionError(json.load(refusal)["value"]["message"]) from None

    def visit(self, address: str) -> None:
        self.command("/url", {"url": address})

    def evaluate(self, expression: str, *arguments: Any) -> Any:
        """The value of a JavaScript expression in the page, which sees these as `arguments`."""
        return self.command("/execute/sync", {"script": f"return {expression}", "args": arguments})

    def wait_for(self, expression: str, *arguments: Any) -> Any:
        """The same, once it is true."""
        deadline = time.monotonic() + TIMEOUT
        while not (value := self.evaluate(expression, *arguments)):
            self.assertLess(time.monotonic(), deadline, f"never true: {expression}")
            time.sleep(0.05)
        return value

    def texts(self, selector: str) -> list[str]:
        return self.evaluate("[...document.querySelectorAll(arguments[0])].map((node) => node.textContent)", selector)

    def click(self, selector: str) -> None:
        """Clicks the first element that matches, as soon as there is one."""
        found = self.wait_for("document.querySelector(arguments[0])", selector)
        self.command(f"/element/{found[ELEMENT]}/click")

    def devtools(self, name: str, **parameters: Any) -> Any:
        return self.command("/goog/cdp/execute", {"cmd": name, "params": parameters})

    def resize(self, width: int, height: int = 1000) -> None:
        """Sets the page's size, which may be narrower than a window can be."""
        self.devtools(
            "Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False
        )

    def complaints(self) -> list[str]:
        """The script errors, warnings and failed requests since the last call."""
        return [entry["message"] for entry in self.command("/se/log", {"type": "browser"})]
