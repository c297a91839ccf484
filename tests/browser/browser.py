"""Opens the program's reports in headless Chromium."""

import os
import shutil

from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.wait import WebDriverWait

from program import ProgramTest

PATIENCE = 20
PHONE_WIDTH = 360


def start_chromium(downloads):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                 "disable-background-networking", "disable-component-update",
                 "disable-dev-shm-usage", "disable-smooth-scrolling", "window-size=1280,1400"):
        options.add_argument("--" + flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


class PageTest(ProgramTest):
    """Fails a test whose page writes anything to the console."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.driver = cls.start_browser()
        cls.addClassCleanup(cls.driver.quit)

    @classmethod
    def start_browser(cls) -> webdriver.Remote:
        return start_chromium(cls.folder)

    def console(self) -> list:
        return self.driver.get_log("browser")

    def tearDown(self):
        self.assertEqual(self.console(), [])

    def open(self, *words, status=0):
        """Shows the report of a command, and returns what the command printed."""
        printed = self.echelon(*words, "--html", "page.html", status=status)
        self.driver.get((self.folder / "page.html").as_uri())
        self.wait(lambda: self.all("body.drawn"))
        return printed

    def wait(self, condition):
        def is_over(_):
            self.assertEqual(self.console(), [])
            return condition()
        WebDriverWait(self.driver, PATIENCE, 0.02).until(is_over)

    def one(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return self.driver.execute_script(
            "return [...document.querySelectorAll(arguments[0])]"
            ".map((element) => element.textContent.replaceAll('\\u00a0', ' '))", selector)

    def tooltip(self):
        """Its rows, and its title under the empty key."""
        self.assertTrue(self.one("#tooltip").is_displayed())
        return dict(zip(["", *self.texts("#tooltip dt")], self.texts("#tooltip :is(strong, dd)")))

    def ticks(self, chart=".gantt"):
        texts = self.texts(f"{chart} .x-axis text")
        return [float(text.replace(",", "")) for text in texts if text[:1].isdigit()]

    def bar_name(self, name):
        return self.all(".panel text")[self.texts(".panel text").index(name)]

    def save(self, title: str) -> bytes:
        """A chart's SVG file."""
        file = self.folder / f"{title.lower().replace(' ', '-')}.svg"
        self.one(f"button[title='Save SVG: {title}']").click()
        self.wait(lambda: file.exists() and file.read_bytes().endswith(b"</svg>"))
        picture = file.read_bytes()
        file.unlink()
        return picture

    def tap(self, element: WebElement) -> None:
        """With a finger that trembles by a pixel."""
        x, y = self.driver.execute_script(
            "arguments[0].scrollIntoView({block: 'center'}); const box = arguments[0].getBoundingClientRect();"
            "return [box.x + box.width / 2, box.y + box.height / 2]", element)
        for kind, points in (("touchStart", [{"x": x, "y": y}]), ("touchMove", [{"x": x + 1, "y": y}]), ("touchEnd", [])):
            self.driver.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        self.driver.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")

    def use_phone(self) -> None:
        """Until the test ends. Chromium's window itself is never narrower than 500 pixels."""
        self.addCleanup(self.driver.execute_cdp_cmd, "Emulation.clearDeviceMetricsOverride", {})
        self.addCleanup(self.driver.execute_cdp_cmd, "Emulation.setTouchEmulationEnabled", {"enabled": False})
        self.driver.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": True})
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                                    {"width": PHONE_WIDTH, "height": 800, "deviceScaleFactor": 1, "mobile": True})

    def actions(self):
        return ActionChains(self.driver, duration=0)
