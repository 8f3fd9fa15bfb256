"""Headless Chromium, for the report's tests, its benchmark and its screenshot."""

import os
import shutil

from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

CHROMIUM, DRIVER = shutil.which("chromium"), shutil.which("chromedriver")
OFFLINE = ("disable-quic", "disable-background-networking", "disable-component-update", "disable-sync")


def start(width=1280, height=720):
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # as which Chromium does not start with its sandbox
    for flag in ("headless", "disable-gpu", "no-first-run", *OFFLINE, *["no-sandbox"] * is_root):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    driver = webdriver.Chrome(options, webdriver.ChromeService(DRIVER))
    screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
    driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    return driver


def wait_until_drawn(driver):
    WebDriverWait(driver, 30, 0.02).until(lambda _: driver.execute_script("return document.body.ariaBusy") == "false")


def visit(driver, path):
    driver.get(path.resolve().as_uri())
    wait_until_drawn(driver)
