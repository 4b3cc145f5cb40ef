"""Understanding an answer in whichever form a learner typed it."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import combinations
from numbers import Real

import numpy as np
import pandas as pd

from ..errors import InputError, unknown

COLLECTIONS = (list, tuple, set, frozenset, np.ndarray, pd.Series, pd.Index)
THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}([, ]\d{3})+(\.\d*)?")
# The two look-aheads keep `a + b` in backticks, and bs(x, df=4), in one piece.
SEPARATOR = re.compile(r"(?:[+,;&]|\band\b)(?=(?:[^`]*`[^`]*`)*[^`]*$)(?![^(]*\))")
NO_TERMS = {"", "1", "none", "null", "intercept", "interceptonly", "(interceptonly)"}
ALL_TERMS = {"all", "allterms", "full", "fullmodel", "thefullmodel"}


def is_blank(answer: object) -> bool:
    if isinstance(answer, list | tuple) and len(answer) == 1:
        answer = answer[0]
    return (
        answer is None or answer is ... or (isinstance(answer, str) and not answer.strip(". …\n"))
    )


def described(answer: object) -> str:
    """A short name for something that was not the kind of answer wanted."""
    if isinstance(answer, str):
        return repr(answer if len(answer) <= 40 else answer[:40] + "…")
    return f"a value of type {type(answer).__name__}"


def items_of(answer: object) -> list[object]:
    """The members of a collection; anything else on its own."""
    if isinstance(answer, np.ndarray):
        return list(answer.flat)
    return list(answer) if isinstance(answer, COLLECTIONS) else [answer]


def read_number(answer: object) -> float:
    """4096, "4,096", np.int64(4096), "29.5%" and "0,295" are all numbers."""
    items = items_of(answer)
    if len(items) != 1:
        raise InputError(
            f"That is {len(items):,} values, and the answer is one number. Python takes a comma to "
            "separate values: write `4096` and `0.25`, with no commas."
        )
    (value,) = items
    try:
        if isinstance(value, str):
            return number_in(value)
        if isinstance(value, Real | Decimal) and not isinstance(value, bool):
            return float(value)
    except (ValueError, OverflowError):
        pass
    raise InputError(
        f"The answer is a number on its own, such as `12.5`, not {described(value)}. A calculation "
        "goes without quotes, like `2**5`."
    )


def number_in(text: str) -> float:
    text = " ".join(text.split()).replace("−", "-")
    scale = 100 if text.endswith("%") else 1
    text = text.removesuffix("%").strip()
    digits = re.sub("[, ]", "", text) if THOUSANDS.fullmatch(text) else text.replace(",", ".")
    return float(digits) / scale


def read_terms(answer: object, candidates: Sequence[str]) -> tuple[str, ...]:
    """The candidates named by "age + sex", ["Sex", "age"] or a Model, in the candidates' order."""
    if isinstance(answer, type):
        raise InputError('Name the terms in quotes, like "this + that".')
    if not isinstance(answer, COLLECTIONS):
        if hasattr(answer, "leaps_table"):
            raise InputError("That is the whole search. Pick one model from it, with `.best(...)`.")
        answer = getattr(answer, "terms", answer)
    known = {spelling(term): term for term in candidates}
    everything = ALL_TERMS | {"allthree"} if len(candidates) == 3 else ALL_TERMS
    if isinstance(answer, str) and spelling(answer) in everything - known.keys():
        return tuple(candidates)
    named = set()
    for item in items_of(answer):
        if not isinstance(item, str):
            raise InputError(
                f'Name the terms in quotes, like "this + that", not {described(item)}.'
            )
        for name in [item] if item in candidates else map(str.strip, names_in(item, known)):
            term = name if name in candidates else known.get(spelling(name))
            if term is None and spelling(name) not in NO_TERMS:
                raise unknown("term", name[:40], candidates)
            named.add(term)
    return tuple(term for term in candidates if term in named)


def spelling(term: str) -> str:
    """A term without what does not matter: case, spaces, quoting, the order of an interaction."""
    return ":".join(sorted(re.sub(r"[\s`]", "", term).casefold().split(":")))


def names_in(formula: str, known: dict[str, str]) -> Iterable[str]:
    for piece in SEPARATOR.split(formula.rpartition("~")[2]):
        factors = piece.split("*")
        if spelling(piece) in known.keys() | NO_TERMS:
            yield piece
        elif len(factors) > 1:
            for size in range(1, len(factors) + 1):
                yield from map(":".join, combinations(factors, size))
        else:
            yield from piece.split()
