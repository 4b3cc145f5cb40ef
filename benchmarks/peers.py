"""Timing R packages on the same data, with `Rscript` from the PATH."""

import os
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pandas as pd

ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}

SCRIPT = """
suppressMessages(library({package}))
data <- read.csv("data.csv", stringsAsFactors = TRUE)
{setup}
cpu <- function() sum(proc.time()[1:2])
work <- function() {call}
invisible(gc())
start <- cpu()
setTimeLimit(cpu = {cap})
result <- try(work(), silent = TRUE)
setTimeLimit()
seconds <- cpu() - start
if (seconds >= {cap}) {{ cat(seconds); quit() }}
if (inherits(result, "try-error")) stop(result)
if (seconds < 0.1) {{  # too short for R's clock, and the first call also loads code
  start <- cpu()
  runs <- 0
  while (cpu() - start < 0.1) {{ work(); runs <- runs + 1 }}
  seconds <- (cpu() - start) / runs
}}
cat(sprintf("%.17g", c(seconds, {answer})))
"""


class Timed(NamedTuple):
    """CPU seconds, and the numbers to compare. There are none if the run was stopped early."""

    seconds: float
    answer: list[float]


@cache
def r_has(package: str) -> bool:
    if not shutil.which("Rscript"):
        return False
    check = subprocess.run(["Rscript", "-e", f"library({package})"], capture_output=True)
    return check.returncode == 0


def time_in_r(
    package: str, call: str, answer: str, data: pd.DataFrame, *, setup: str = "", cap: float = 1e6
) -> Timed:
    """Time an R expression on one thread, leaving out R's start-up and the reading of the data.

    `setup` and `call` see the table as `data`, and `answer` sees the call's value as `result`.
    A call that heeds interrupts is stopped after `cap` seconds.
    """
    script = SCRIPT.format(package=package, setup=setup, call=call, answer=answer, cap=cap)
    with tempfile.TemporaryDirectory() as folder:
        data.to_csv(Path(folder, "data.csv"), index=False)
        Path(folder, "peer.R").write_text(script)
        run = subprocess.run(
            ["Rscript", "peer.R"],
            cwd=folder,
            env=os.environ | ONE_THREAD,
            capture_output=True,
            text=True,
        )
    if run.returncode:
        raise RuntimeError(f"R failed on {call}:\n{run.stderr}")
    seconds, *numbers = map(float, run.stdout.split())
    return Timed(seconds, numbers)
