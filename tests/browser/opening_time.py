"""Prints the seconds from asking for a report until it is drawn, for the benchmark."""

import sys
import tempfile
from pathlib import Path

from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from browser import PATIENCE, start_chromium

with tempfile.TemporaryDirectory() as folder, start_chromium(folder) as driver:
    driver.get(Path(sys.argv[1]).resolve().as_uri())
    WebDriverWait(driver, PATIENCE).until(lambda _: driver.find_elements(By.CLASS_NAME, "drawn"))
    print(driver.execute_script("return performance.getEntriesByName('drawn')[0].startTime") / 1000)
