"""Opens the program's reports in headless Chromium."""

import os
import shutil

from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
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
        cls.driver = start_chromium(cls.folder)
        cls.addClassCleanup(cls.driver.quit)

    def tearDown(self):
        self.assertEqual(self.driver.get_log("browser"), [])

    def open(self, *words, status=0):
        """Shows the report of a command, and returns what the command printed."""
        printed = self.echelon(*words, "--html", "page.html", status=status)
        self.driver.get((self.folder / "page.html").as_uri())
        self.wait(lambda: self.all("body.drawn"))
        return printed

    def wait(self, condition):
        def is_over(driver):
            self.assertEqual(driver.get_log("browser"), [])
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

    def use_phone(self):
        """Until the test ends. Chromium's window itself is never narrower than 500 pixels."""
        self.addCleanup(self.driver.execute_cdp_cmd, "Emulation.clearDeviceMetricsOverride", {})
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                                    {"width": PHONE_WIDTH, "height": 800, "deviceScaleFactor": 1, "mobile": True})

    def actions(self):
        return ActionChains(self.driver, duration=0)
