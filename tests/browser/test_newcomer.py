"""A newcomer's first hour, through the command and a real browser."""

import socket
import urllib.error
import urllib.request
from itertools import combinations
from urllib.parse import urlsplit

import numpy as np
import pytest
import statsmodels.api as sm
from browser import driver
from playwright.sync_api import expect

import bestsubset_teach as bt


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def test_the_command_opens_lesson_one_and_height_changes_the_score(lab, page):
    lesson = driver.Notebook.at(page, lab.url).run_all()
    assert page.url.endswith("01-first-search.ipynb")
    explorer = lesson.output("explorer = bt.explore(")
    expect(explorer.locator(".bt-headline")).to_contain_text("MRI_Count: BIC 348.8")
    button(explorer, "Height").click()
    expect(explorer.locator(".bt-headline")).to_contain_text("MRI_Count + Height: BIC 345.0")
    lesson.close()


def test_jupyter_keeps_its_token(lab):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    files = urlsplit(lab.url)._replace(path="/api/contents")
    with direct.open(files.geturl()) as reply:
        assert b"01-first-search.ipynb" in reply.read()
    with pytest.raises(urllib.error.HTTPError, match="403"):
        direct.open(files._replace(query="").geturl())


def test_a_busy_port_gives_way_to_another(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with driver.serve("learn", tmp_path, "--port", port, "--allow-root") as url:
            assert urlsplit(url).port != port


def test_a_spreadsheet_goes_through_the_workbench_with_no_network(lecture_url, page):
    data = bt.load("piq").set_axis(["QI", "Cerveau (écho)", "Größe", "$<b>poids</b>$"], axis=1)
    data = data.astype(float)
    data.iloc[3, 1] = data.iloc[7, 3] = data.iloc[20, 3] = np.nan
    complete = data.dropna()

    def bic(terms):
        return sm.OLS(complete.QI, complete[list(terms)].assign(one=1)).fit().bic

    winner = min((t for size in range(4) for t in combinations(data.columns[1:], size)), key=bic)
    content = data.to_csv(sep=";", decimal=",", index=False).encode("cp1252")
    failures = set()
    page.on("requestfailed", lambda request: failures.add(request.failure))
    page.goto(lecture_url)
    button(page, "Your data").click()
    bench = page.locator(".bt-workbench")
    with page.expect_file_chooser() as chooser:
        button(bench, "Upload a file").click()
    chooser.value.set_files({"name": "données.csv", "mimeType": "text/csv", "buffer": content})

    expect(bench.locator(".bt-plan")).to_contain_text("8 models")
    expect(bench.locator(".bt-notes")).to_contain_text("$<b>poids</b>$ (2 blank)")
    button(bench, "Search").click()
    expect(bench.locator(".bt-headline")).to_contain_text(f"{' + '.join(winner)}: BIC")
    button(bench, "Report and code").click()
    expect(bench).to_contain_text(f"The smallest BIC belongs to {' + '.join(winner)} (")
    expect(bench).to_contain_text("same 35 rows")
    expect(bench.locator("pre")).to_contain_text("bt.read_table('données.csv')")
    assert "net::ERR_NAME_NOT_RESOLVED" not in failures
