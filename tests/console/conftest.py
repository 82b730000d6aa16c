import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

from agentweir.settings import Settings
from agentweir.store import Store
from console.console_samples import fill

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


@pytest.fixture(scope="session")
def console(agentweir_command):
    """``with console(store) as url`` runs the command on a free port of loopback."""

    @contextmanager
    def run(store, *args):
        command = [*agentweir_command, "console", "--clickhouse", store, "--port", "0", *args]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            try:
                line = process.stderr.readline()
                assert line.startswith("The console is at http://127.0.0.1:"), line
                yield line.split()[-1]
            finally:
                process.terminate()
            assert process.stderr.read() == ""
        assert process.returncode == 0

    return run


@pytest.fixture(scope="module")
def full(console, tmp_path_factory):
    place = str(tmp_path_factory.mktemp("console") / "store")
    with Store.open(Settings(clickhouse=place), write=True) as store:
        fill(store)
    with console(place) as url:
        yield url


# Not for the whole run: Playwright keeps an event loop going, which asyncio.run would refuse.
@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        is_ci = os.environ.get("CI", "").lower() in ("true", "1")
        (pytest.fail if is_ci else pytest.skip)("chromium is not on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    page = browser.new_page()
    page.set_default_timeout(15_000)
    blocked = []
    page.on("console", lambda entry: "Content Security" in entry.text and blocked.append(entry))
    yield page
    page.close()
    assert blocked == []
