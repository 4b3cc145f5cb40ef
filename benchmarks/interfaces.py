"""Seconds for each public function, widget and command, on a small input and a large one.

    python benchmarks/interfaces.py [SEED]

Libraries are imported beforehand, except for the commands, which each start a new Python.
"""

import io
import subprocess
import sys
import tempfile
from collections.abc import Callable
from time import perf_counter

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import bestsubset_teach as bt

Work = Callable[[], object]


def simulate(rows: int, terms: int) -> pd.DataFrame:
    rng = np.random.default_rng(int(sys.argv[1]) if sys.argv[1:] else 0)
    X = pd.DataFrame(rng.normal(size=(rows, terms - 1))).add_prefix("x")
    y = X.iloc[:, :3].sum(axis=1) + 2 * rng.normal(size=rows)
    return X.assign(group=rng.choice(list("abc"), rows), y=y)


def on(data: pd.DataFrame) -> dict[str, Work]:
    text, result = data.to_csv(index=False).encode(), bt.all_subsets("y ~ .", data)
    best = result.best("bic")
    return {
        "read_table": lambda: bt.read_table(io.BytesIO(text)),
        "all_subsets, displayed": lambda: repr(bt.all_subsets("y ~ .", data)),
        "best_subsets": lambda: bt.best_subsets("y ~ .", data),
        "stepwise": lambda: bt.stepwise("y ~ .", data, direction="both"),
        "cross_validate": lambda: bt.cross_validate("y ~ .", data, criterion="bic"),
        "bootstrap": lambda: bt.bootstrap("y ~ .", data, criterion="bic"),
        "table, with PRESS": lambda: bt.all_subsets("y ~ .", data).table,
        "report and leaps_table": lambda: (result.report("aic"), str(result.leaps_table(3))),
        "akaike_weights": result.akaike_weights,
        "fit and predict": lambda: (best.fit().summary(), best.predict(data)),
        "plots.criterion": lambda: bt.plots.criterion(result).figure.canvas.draw(),
        "plots.cp": lambda: bt.plots.cp(result).figure.canvas.draw(),
        "plots.grid": lambda: bt.plots.grid(result).figure.canvas.draw(),
        "plots.diagnostics": lambda: bt.plots.diagnostics(best)[0].figure.canvas.draw(),
        "explore, opening": lambda: bt.explore(result),
        "widgets.penalty, opening": lambda: bt.widgets.penalty(result),
        "widgets.noise, opening": lambda: bt.widgets.noise("y ~ .", data),
        "widgets.workbench, opening": lambda: bt.widgets.workbench(data),
    }


def seconds(work: Work) -> str:
    start = perf_counter()
    work()
    plt.close("all")
    return f"{perf_counter() - start:.2f}"


def python(*words: str) -> Work:
    return lambda: subprocess.run([sys.executable, *words], check=True, capture_output=True)


if __name__ == "__main__":
    plt.switch_backend("agg")
    for work in on(simulate(30, 4)).values():
        seconds(work)
    small, large = on(simulate(100, 6)), on(simulate(5000, 17))
    print("| Seconds | 100 rows, 6 terms | 5,000 rows, 17 terms |\n|---|---|---|")
    for name in small:
        print(f"| {name} | {seconds(small[name])} | {seconds(large[name])} |")
    for name in ("hierarchy", "cost", "paths", "press"):
        print(f"| widgets.{name}, opening | {seconds(getattr(bt.widgets, name))} | |")
    with tempfile.TemporaryDirectory() as folder:
        for name, work in {
            "import pandas": python("-c", "import pandas"),
            "import of all_subsets": python("-c", "from bestsubset_teach import all_subsets"),
            "learn --copy-only": python("-m", "bestsubset_teach", "learn", folder, "--copy-only"),
            "key": python("-m", "bestsubset_teach", "key", f"{folder}/key"),
        }.items():
            print(f"| {name} | {seconds(work)} | |")
