"""Install the last commit in new environments outside the checkout, and use it there.

    .venv/bin/python .ci/install_check.py [--newest-python PATH] [CHECK ...]

wheel, sdist, git   Install that way; open `learn` and `lecture` in a browser; run every lesson and
                    its key. The wheel's turn is in an ASCII locale.
oldest              Run the tests on this Python, with each dependency at its lower bound.
newest              Run the tests on the Python named, with each dependency at its latest.

With no CHECK it does all five, which takes far longer than `.ci/run`. It needs the `test` extra
and chromium.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import tomllib
import traceback
from pathlib import Path
from unittest.mock import patch

ROOT = Path(__file__).resolve().parents[1]
ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
CHECKS = ["wheel", "sdist", "git", "oldest", "newest"]


def run(*command, cwd=None):
    subprocess.run([str(word) for word in command], cwd=cwd, check=True)


def environment(folder, python, *requirements):
    """The folder of scripts in a new virtual environment."""
    run(python, "-m", "venv", folder / "venv")
    scripts = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
    run(scripts / "pip", "install", "--quiet", "--disable-pip-version-check", *requirements)
    return scripts


def use(requirement, folder):
    sys.path.insert(0, str(ROOT / "tests"))
    from browser import driver

    scripts = environment(folder, sys.executable, requirement)
    run(scripts / "bestsubset-teach", "learn", "lessons", "--copy-only", cwd=folder)
    run(scripts / "bestsubset-teach", "key", "key", cwd=folder)
    notebooks = sorted([*folder.glob("lessons/*.ipynb"), *folder.glob("key/*.ipynb")])
    assert len(notebooks) == 16, notebooks
    run(scripts / "jupyter-nbconvert", "--execute", "--inplace", *notebooks, cwd=folder)

    how = {"python": scripts / "python", "cwd": folder}
    with driver.chromium() as browser:
        page = driver.new_page(browser)
        with driver.lab_server(folder / "lessons", **how) as lab:
            lesson = driver.Notebook.at(page, lab.url).run_all()
            assert folder.name in lesson.value("bt.__file__")
            page.locator(".bt-picture svg").first.wait_for()
        with driver.lecture_server(**how) as url:
            page.goto(url)
            page.locator(".bt-picture svg").first.wait_for()


def test(clone, folder, python, *pins):
    scripts = environment(folder, python, "--editable", f"{clone}[test]", *pins)
    run(scripts / "pip", "list", "--disable-pip-version-check", "--format=freeze")
    run(scripts / "pytest", "--quiet", "--tb=short", "-n", "2", cwd=clone)


def check(name, folder, newest_python):
    from hatchling.builders.sdist import SdistBuilder
    from hatchling.builders.wheel import WheelBuilder

    clone = folder / "clone"
    run("git", "clone", "--quiet", ROOT, clone)
    if name == "oldest":
        project = tomllib.loads((clone / "pyproject.toml").read_text(encoding="utf-8"))["project"]
        pins = [requirement.replace(">=", "==") for requirement in project["dependencies"]]
        test(clone, folder, sys.executable, *pins)
    elif name == "newest":
        test(clone, folder, newest_python)
    elif name == "git":
        use(f"git+{clone.as_uri()}", folder)
    else:
        builder = {"wheel": WheelBuilder, "sdist": SdistBuilder}[name](str(clone))
        (built,) = builder.build(directory=str(folder), versions=["standard"])
        with patch.dict(os.environ, ASCII if name == "wheel" else {}):
            use(built, folder)


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("checks", nargs="*", default=CHECKS)
    parser.add_argument("--newest-python", default=sys.executable)
    args = parser.parse_args()
    if not set(args.checks) <= set(CHECKS):
        parser.error(f"the checks are {', '.join(CHECKS)}")
    os.environ["REQUIRE_BROWSER"] = "1"
    failed = []
    for name in args.checks:
        print(f"== {name}", flush=True)
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            try:
                check(name, Path(folder), args.newest_python)
            except Exception:
                traceback.print_exc()
                failed.append(name)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
