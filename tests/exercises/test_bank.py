"""Every exercise of the course, with right, wrong, blank and absurd answers."""

import re
from collections import Counter
from math import comb, log

import numpy as np
import pandas as pd
import pytest

import bestsubset_teach as bt
from bestsubset_teach.exercises import Choice, Function, Open, Terms, catalogue

# Learners' notebooks ask for these names. Add to them, but never rename or remove one.
PROMISED = """
count-models piq-best-single largest-r2 piq-best-bic read-stars bic-elsewhere piq-claim
mse-or-adjusted write-cp cp-target cp-full-model aic-sign write-press fev-best-single fev-best-pair
fev-overall-r2 fev-overall-adjusted fev-overall-cp fev-overall-bic aic-by-hand aic-table within-two
bic-table count-parameters aic-comparable poisson-keeps-all failed-fits count-one-more count-exactly
count-required hierarchy-excluded write-strong-count count-weak hierarchy-why fev-interactions
search-days search-folds faster-machine prune-bound prune-or-guess pruned-cannot-say write-winner
guarantee-scope forward-by-hand forward-count credit-stowaway stepwise-claim prescreen pitfall-diet
pitfall-shopping pitfall-regions read-residuals smoking-adjusted smoking-dropped noise-p-values
validate-what folds-disagree write-akaike-weights term-importance explain-selection pick-family
splendid-fit rows-used pick-criterion plan-count too-many-terms write-report
"""
CATALOGUE = catalogue()
SEEDED = list(CATALOGUE.index[CATALOGUE["seeded"]])
NONSENSE = ["banana", "~~ + (", "1e999", "the cat sat on the mat all day", 10**5000, -1e300, np.nan]
NONSENSE += [pd.NA, 1j, True, b"\xff", {"a": 1}, [[1], [2, 3]], np.zeros((2, 2)), pd.DataFrame()]
NONSENSE += [object(), bt.Model, int, lambda: 0, lambda *_: "x", lambda *_: [[1], []], range(3)]


def test_names_are_kept():
    assert set(PROMISED.split()) == set(CATALOGUE.index)
    assert len(CATALOGUE) >= 50


def marks_its_own_answers(exercise):
    outcome = eval(exercise.answer_code("q"), {"q": exercise})
    assert outcome.status == "correct"
    for mistake, feedback in exercise.mistakes.items():
        outcome = exercise.check(mistake)
        assert (outcome.status, outcome.feedback) == ("incorrect", feedback), exercise.name


@pytest.mark.parametrize("name", CATALOGUE.index)
def test_blank_solution_mistakes_and_nonsense(name):
    exercise = bt.exercise(name)
    assert exercise.check().status == "not attempted"
    for blank in [..., None, "", " ... ", [...]]:
        assert exercise.check(blank).status == "not attempted"
    assert exercise.check(exercise.answer).status == "correct"
    for mistake, feedback in exercise.mistakes.items():
        outcome = exercise.check(mistake)
        assert (outcome.status, outcome.feedback) == ("incorrect", feedback)
    for nonsense in NONSENSE:
        outcome = exercise.check(nonsense)
        assert outcome.status == "incorrect", nonsense
        assert outcome.feedback
    assert exercise.hints
    assert isinstance(exercise, Open) or (exercise.working and len(exercise.mistakes) >= 3)
    assert exercise.working in repr(exercise.solution())


def stated(exercise):
    return [float(x.replace(",", "")) for x in re.findall(r"-?\d[\d,]*\.?\d*", exercise.question)]


def best_in_table(exercise, price):
    rows = exercise.exhibit.table.to_numpy()
    return lowest({model: -2 * float(loglik) + price * k for model, k, loglik in rows})


def lowest(scores):
    first, second = sorted(scores.values())[:2]
    assert second - first > 0.005
    return min(scores, key=scores.get)


def best_starred(exercise):
    rows = exercise.exhibit.table.to_dict("records")
    return lowest({tuple(x for x in row if row[x] == "*"): round(row["BIC"], 2) for row in rows})


def walk_forward(exercise):
    rows = exercise.exhibit.table.to_numpy()
    bic = {frozenset(re.findall(r"x\d", model)): float(score) for model, score in rows}
    here = frozenset()
    while (
        step := lowest({m: b for m, b in bic.items() if here <= m and len(m - here) < 2})
    ) > here:
        here = step
        if len(here) == 3:
            break
    assert here != lowest(bic)
    return here


def summed_weights(exercise):
    rows = exercise.exhibit.table.to_numpy()
    term = re.search(r"of (.)\?", exercise.question)[1]
    return round(sum(float(weight) for model, weight in rows if term in model), 2)


def weak_models(exercise):
    mains, present = int(stated(exercise)[0]), len(re.findall(r"x\d", exercise.question))
    return 2 ** (comb(present, 2) + present * (mains - present))


def from_numbers(solve):
    return lambda exercise: solve(*stated(exercise))


# Each seeded exercise solved again, without the library, from only what the learner is shown.
BY_HAND = {
    "count-models": from_numbers(lambda p: 2**p),
    "read-stars": best_starred,
    "cp-target": from_numbers(lambda size, _: size + 1),
    "aic-sign": from_numbers(lambda *sizes: f"The one with −{max(sizes):.0f}."),
    "aic-by-hand": from_numbers(lambda size, loglik: -2 * loglik + 2 * (size + 1)),
    "aic-table": lambda exercise: best_in_table(exercise, 2),
    "bic-table": lambda exercise: best_in_table(exercise, log(200)),
    "count-parameters": from_numbers(lambda *parts: sum(parts)),
    "count-one-more": from_numbers(lambda p: 2 ** (p + 1)),
    "count-exactly": from_numbers(lambda r, p: comb(int(p), int(r))),
    "count-required": from_numbers(lambda p, forced: 2 ** (p - forced)),
    "count-weak": weak_models,
    "search-days": from_numbers(lambda p, t, _: round(2**p * t / 86400, 1)),
    "search-folds": from_numbers(lambda p, f, t, w, e, _: round(2**p * f * t / (w * e * 36), 1)),
    "faster-machine": from_numbers(lambda p, times: p + np.log2(times)),
    "forward-by-hand": walk_forward,
    "forward-count": from_numbers(lambda p: 1 + p * (p + 1) / 2),
    "term-importance": summed_weights,
    "plan-count": from_numbers(lambda _, numeric, *__: 5 * 2 ** (numeric - 2)),
}


@pytest.mark.parametrize("name", SEEDED)
def test_200_seeds_each_have_one_clear_answer(name):
    versions = {}
    for seed in [None, *range(200)]:
        exercise = bt.exercise(name, seed=seed)
        assert exercise.check(BY_HAND[name](exercise)).status == "correct", seed
        marks_its_own_answers(exercise)
        versions[exercise.question, repr(exercise.exhibit)] = exercise
    assert len(versions) >= 10
    assert len({str(exercise.answer) for exercise in versions.values()}) >= 3
    assert len({len(exercise.mistakes) for exercise in versions.values()}) == 1
    assert repr(bt.exercise(name, seed="Ana")) == repr(bt.exercise(name, seed="Ana"))


@pytest.mark.parametrize(
    ("name", "answer"),
    {
        "count-models": 1024,
        "count-one-more": 4096,
        "count-exactly": 210,
        "cp-target": 4,
        "piq-best-single": "MRI_Count",
        "piq-best-bic": "MRI_Count + Height",
        "bic-elsewhere": 100 + 1.4236 + 2.3651,
        "fev-best-single": "age",
        "fev-best-pair": "age + sex",
        "fev-overall-r2": "age + sex",
        "fev-overall-adjusted": "age + smoke + sex",
        "fev-overall-bic": "age + sex",
        "fev-interactions": "age + smoke + sex + age:smoke + age:sex",
        "prune-bound": 67.4447 - log(13),
        "credit-stowaway": "Rating",
        "smoking-adjusted": -0.154,
        "rows-used": 38,
    }.items(),
)
def test_answers_agree_with_r_and_the_textbooks(name, answer):
    assert bt.exercise(name).check(answer).status == "correct"


def test_neither_position_nor_length_gives_a_choice_away():
    choices = [bt.exercise(name) for name in CATALOGUE.index[CATALOGUE["kind"] == "Choice"]]
    for order in (list, lambda texts: sorted(texts, key=len)):
        places = Counter(order(each.options.values()).index(each.answer) for each in choices)
        assert max(places.values()) < len(choices) / 2, places
    for each in choices:
        assert len(each.answer) <= 1.25 * max(map(len, each.mistakes)), each.name


def test_the_catalogue_describes_the_exercises():
    assert list(CATALOGUE["lesson"].unique()) == [1, 2, 3, 4, 5, 6, 7, 8]
    for name, kind in [("piq-claim", Choice), ("write-cp", Function), ("read-stars", Terms)]:
        assert CATALOGUE.loc[name, "kind"] == kind.__name__ == type(bt.exercise(name)).__name__


def test_a_wrong_name_or_a_useless_seed_is_explained():
    with pytest.raises(bt.InputError, match="Did you mean 'fev-best-pair'"):
        bt.exercise("fev_best_pair")
    with pytest.raises(bt.InputError, match="one version.*count-models"):
        bt.exercise("fev-best-pair", seed=1)
