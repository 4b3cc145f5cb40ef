"""Every number in the two source texts."""

import numpy as np
import pytest

import bestsubset_teach as bt

PIQ = """
*.. 0.1427  0.1189  7.3383  1.4236
.*. 0.0087 -0.0189 13.8017  6.944
..* 0      -0.0278 14.2199  7.2749
**. 0.2949  0.2546  2      -2.3651
*.* 0.1925  0.1463  6.9387  2.7888
.** 0.0177 -0.0385 15.369  10.236
*** 0.2949  0.2327  4       1.2725
"""
FEV = """
*.. 0.5722 0.5716  61.7387 -542.391
.*. 0.0602 0.0588 913.6175  -27.6626
..* 0.0434 0.042  941.564   -16.0769
*.* 0.607  0.6058   5.8991 -591.3395
**. 0.5766 0.5753  56.4888 -542.6038
.** 0.112  0.1093 829.4101  -58.2688
*** 0.6093 0.6075   4      -588.7677
"""
LOGLIKS = {"": -60, "A": -53, "B": -56, "C": -59, "AB": -49, "AC": -52, "BC": -55, "ABC": -48.5}


@pytest.fixture(scope="module")
def piq():
    return bt.all_subsets("PIQ ~ MRI_Count + Height + Weight", bt.load("piq"))


@pytest.fixture(scope="module")
def fev():
    return bt.all_subsets("FEV ~ age + smoke + sex", bt.load("fev"))


@pytest.mark.parametrize(("name", "printed"), [("piq", PIQ), ("fev", FEV)])
def test_every_cell_of_the_starred_tables(name, printed, request):
    sheet = request.getfixturevalue(name).leaps_table(nbest=3)
    expected = [line.split() for line in printed.strip().splitlines()]
    shown = str(sheet).split("\n\n")[1].splitlines()[1:]
    assert len(sheet) == len(shown) == 7
    for row, line, (stars, *numbers) in zip(sheet.table.to_numpy(), shown, expected):
        assert "".join(cell or "." for cell in row[2:5]) == stars
        assert [float(cell) for cell in line.split()[-4:]] == [float(x) for x in numbers]
    assert "leaps" in str(sheet)


def test_piq_conclusions(piq):
    assert (piq.n_rows, piq.n_admissible) == (38, 8)
    assert np.bincount(piq.table["size"]).tolist() == [1, 3, 3, 1]
    for criterion in ["r2", "adj_r2", "cp", "bic"]:
        assert piq.best(criterion, size=1).terms == ("MRI_Count",)
        assert piq.best(criterion, size=2).terms == ("MRI_Count", "Height")
    for criterion in ["adj_r2", "MSE", "Cp", "BIC"]:
        assert piq.best(criterion).terms == ("MRI_Count", "Height")
    assert piq.best("r2").size == 3
    assert piq.cp_rule().table["terms"].tolist() == [("MRI_Count", "Height")]
    assert piq.r2_gains().table["gain"].round(4).tolist()[1:] == [0.1427, 0.1522, 0]
    assert piq.model([]).rank("bic") == 5  # it beats three of the seven printed models


def test_fev_solution(fev):
    for criterion in ["r2", "adj_r2", "cp", "bic"]:
        assert fev.best(criterion, size=1).terms == ("age",)
        assert fev.best(criterion, size=2).terms == ("age", "sex")
    assert fev.best("bic").terms == ("age", "sex")
    assert [fev.best(c).size for c in ["adj_r2", "cp", "aic", "press"]] == [3, 3, 3, 3]
    assert fev.r2_gains().table["gain"].round(3).tolist()[2:] == [0.035, 0.002]
    assert len(fev.cp_rule()) == 0
    assert "may be missing" in str(fev.cp_rule())
    assert fev.cp_rule(slack=3).table["terms"].tolist() == [("age", "sex")]
    smoking = [fev.model(m).coefficients["estimate"]["smoke"] for m in ("smoke", fev.terms)]
    assert smoking == pytest.approx([0.711, -0.154], abs=5e-4)


def test_the_aic_table():
    result = bt.from_logliks({tuple(terms): value for terms, value in LOGLIKS.items()}, n=200)
    assert result.table["aic"].tolist() == [122, 110, 116, 122, 104, 110, 116, 105]
    assert result.table["k"].tolist() == [1, 2, 2, 2, 3, 3, 3, 4]
    assert ", ".join(result.working("aic").table["working"]) == (
        "120 + 2, 106 + 4, 112 + 4, 118 + 4, 98 + 6, 104 + 6, 110 + 6, 97 + 8"
    )
    assert result.best("aic").terms == ("A", "B")
    assert result.best("aic").working("aic").endswith("−2 × (−49) + 2 × 3 = 104")
    assert "Next is A + B + C, 1 behind" in result.report("aic")


def test_hierarchy_counts():
    terms = ["A", "B", "C", "A:B", "A:C", "B:C"]
    counts = [bt.ModelSpace(terms, hierarchy=rule).count() for rule in ("none", "weak", "strong")]
    assert counts == [64, 45, 18]
    working = str(bt.ModelSpace(terms).working())
    assert "1 + 3 + 6 + 8 = 18" in working
    assert "exclude 46" in working


def test_counting_questions():
    names = [f"x{i}" for i in range(30)]
    assert [bt.ModelSpace(names[:p]).count() for p in (10, 12, 30)] == [1024, 4096, 1_073_741_824]
    assert bt.ModelSpace(names[:10], min_size=4, max_size=4).count() == 210


def test_249_days():
    time = bt.search_time(2**30, seconds_per_fit=0.02)
    assert time.seconds == pytest.approx(21_474_836.48)
    assert round(time.days, 2) == 248.55
    assert "about 249 days" in repr(time)
    assert "21,474,836.48 / 86,400" in str(time.working())
