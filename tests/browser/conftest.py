"""One browser, one JupyterLab and one lecture server for all the tests that need them."""

import os

import pytest
from browser import driver


@pytest.fixture(scope="session")
def browser():
    if driver.find_chromium() is None:
        stop = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip
        stop("no chromium on PATH: install it, or name a browser in the variable CHROMIUM")
    with driver.chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def lab(browser, tmp_path_factory):
    with driver.lab_server(tmp_path_factory.mktemp("lessons")) as lab:
        yield lab


@pytest.fixture(scope="session")
def lecture_url(browser):
    with driver.lecture_server() as url:
        yield url


@pytest.fixture
def page(browser):
    """A page the size of a projector's picture, 1280 by 720."""
    page = driver.new_page(browser)
    yield page
    page.close()


@pytest.fixture
def run_cells(lab, page):
    """`run_cells(source, ...)` runs a new notebook of those cells and returns it."""
    opened = []

    def run(*sources):
        opened.append(lab.open_cells(page, *sources))
        return opened[-1].run_all()

    yield run
    if opened:
        opened[-1].close()
