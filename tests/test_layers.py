"""Imports run one way, and nothing heavy is loaded before it is needed."""

import ast
import subprocess
import sys
from pathlib import Path

import bestsubset_teach as bt

PACKAGE = Path(bt.__file__).parent
LAYERS = ["design", "tables", "kernels", "fitting", "results", "searches", "plots", "widgets"]
LAYERS += ["exercises", "handout", "cli", "__main__"]


def layer(name):
    return LAYERS.index(name) if name in LAYERS else -1


def test_no_layer_imports_from_a_later_one():
    backwards = []
    for path in PACKAGE.rglob("*.py"):
        here = path.relative_to(PACKAGE).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level == len(here):
                names = [node.module.split(".")[0]] if node.module else [n.name for n in node.names]
                backwards += [(here, name) for name in names if layer(name) > layer(here[0])]
    assert backwards == []


def test_a_plain_search_loads_no_heavy_library():
    code = """
import sys, bestsubset_teach as bt
repr(bt.all_subsets("PIQ ~ .", bt.load("piq")))
heavy = {"formulaic", "ipywidgets", "joblib", "matplotlib", "scipy", "statsmodels"}
print(*heavy & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
