"""nbval compares every output of the lessons, except timings and progress.

Cells that print a timing are tagged `nbval-ignore-output`. A progress bar can appear under any
search on a slow machine, so the kernels are started with progress bars off.
"""

import pytest


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TQDM_DISABLE", "1")
        return (yield)
