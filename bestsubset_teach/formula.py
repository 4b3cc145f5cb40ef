"""From a formula to its response and terms.

formulaic does the algebra of `+`, `:`, `*` and `**`, but it sees only stand-ins such as `v0`.
So a column's name is never read as code, and a misspelt one never finds a notebook variable.
"""

import ast
import keyword
import re
from collections.abc import Sequence
from dataclasses import dataclass

from .errors import InputError, unknown
from .terms import QUOTED, unquote

EXAMPLE = "A formula looks like 'y ~ a + b', or 'y ~ .' for all other columns."
STAND_IN = re.compile(r"_column(\d+)_")


@dataclass(frozen=True)
class Variable:
    """A column, or an expression such as np.log(x)."""

    name: str
    sources: tuple[str, ...]  # the columns that it reads
    code: str | None = None  # Python, in which sources[i] is called _i
    named: bool = True  # False if it only came in through "."


@dataclass(frozen=True)
class Formula:
    response: Variable
    terms: tuple[tuple[Variable, ...], ...]


def quote(column: object) -> str:
    """A column's name as it must be written in a formula."""
    name = str(column)
    plain = name.isidentifier() and not keyword.iskeyword(name)
    return name if plain else "`" + name.replace("`", "``") + "`"


def parse(text: str, columns: Sequence[str], reserved: Sequence[str] = ()) -> Formula:
    """Read a formula. "." leaves out the response's columns and the `reserved` ones."""
    from formulaic.errors import FormulaicError
    from formulaic.parser import DefaultFormulaParser

    if not isinstance(text, str):
        raise InputError(f"The formula comes first, as text; got {type(text).__name__}. {EXAMPLE}")
    _insist_on_backticks(text, columns)
    variables: dict[tuple[object, ...], Variable] = {}

    def stand_in(variable: Variable) -> str:
        key = (variable.sources, variable.code)
        variables.setdefault(key, variable)
        return f"v{list(variables).index(key)}"

    try:
        tokens = _tokens(text, columns)
        if tokens.count("~") != 1 or tokens.index("~") != 1 or isinstance(tokens[0], str):
            raise InputError(f"{text!r} needs one response, then ~, then the terms. {EXAMPLE}")
        response = tokens[0]
        words = [token if isinstance(token, str) else stand_in(token) for token in tokens[2:]]
        others = [c for c in columns if c not in (*response.sources, *reserved) and "." in words]
        dot = [stand_in(Variable(column, (column,), named=False)) for column in others]
        parser = DefaultFormulaParser(feature_flags={"twosided"})
        found = parser.get_terms(
            "y ~ " + " ".join(words), context={"__formulaic_variables_available__": dot}
        ).rhs
    except (FormulaicError, SyntaxError) as error:
        raise InputError(
            f"The formula {text!r} cannot be read: look for an unmatched bracket or a missing or "
            f"stray operator, and put backticks round odd names. {EXAMPLE}"
        ) from error

    meaning = {f"v{i}": variable for i, variable in enumerate(variables.values())}
    names = [[factor.expr for factor in term.factors] for term in found]
    if ["1"] not in names:
        raise InputError("Every model has an intercept: take '- 1' or '0 +' out of the formula.")
    names.remove(["1"])
    if not all(name in meaning for term in names for name in term):
        raise InputError(f"{text!r} has a bare number in a term. Write arithmetic as I(2 * x).")
    terms = tuple(tuple(meaning[name] for name in term) for term in sorted(names, key=len))
    if not terms:
        raise InputError(f"{text!r} has no candidate terms, so there is nothing to search.")
    if any(v.sources == response.sources and v.code == response.code for t in terms for v in t):
        raise InputError(f"{response.name} is the response, so it cannot also be a term.")
    return Formula(response, terms)


def variable(text: object, columns: Sequence[str]) -> Variable:
    """One column or expression, as given for the weights or the offset."""
    if not isinstance(text, str | int):
        raise InputError(f"Name the column of weights or offsets; got {type(text).__name__}.")
    if str(text) not in columns and "(" in str(text):
        try:
            return _expression(_hide_quoted(str(text), columns), columns)
        except SyntaxError:
            pass
    return _column(unquote(str(text)), columns)


def _hide_quoted(text: str, columns: Sequence[str]) -> str:
    return QUOTED.sub(
        lambda match: f"_column{columns.index(_column(unquote(match[0]), columns).name)}_", text
    )


def _tokens(text: str, columns: Sequence[str]) -> list[Variable | str]:
    """The formula's variables, and the operators and numbers between them."""
    from formulaic.parser.algos.tokenize import tokenize

    tokens: list[Variable | str] = []
    for token in tokenize(_hide_quoted(text, columns)):
        kind = token.kind and token.kind.value
        if kind == "name":
            tokens.append(_column(STAND_IN.sub(lambda m: columns[int(m[1])], token.token), columns))
        elif kind == "python":
            tokens.append(_expression(token.token, columns))
        else:
            tokens += filter(None, re.split("(~)", token.token))
    return tokens


def _column(name: str, columns: Sequence[str]) -> Variable:
    if name not in columns:
        raise unknown("column", name, columns)
    return Variable(name, (name,))


def _expression(text: str, columns: Sequence[str]) -> Variable:
    from formulaic.transforms import TRANSFORMS

    tree = ast.parse(text.strip().replace("^", "**"), mode="eval")  # as in R, not Python's xor
    nodes = list(ast.walk(tree))
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    called += [n.value for n in called if isinstance(n, ast.Attribute) and _is_numpy(n.value)]
    sources: list[str] = []
    for node in nodes:
        if not isinstance(node, ast.Name):
            continue
        name = STAND_IN.sub(lambda match: columns[int(match[1])], node.id)
        if node in called:
            if name == "offset":
                raise InputError("Give the offset as a keyword, as in offset='np.log(exposure)'.")
            if name not in (*TRANSFORMS, "factor", "abs", "sqrt"):
                raise unknown("function", name, ["C", "I", "np.log", "np.sqrt", "bs", "poly", "center", "scale"])
        elif name in columns or name != "np":
            if _column(name, columns).name not in sources:
                sources.append(name)
            node.id = f"_{sources.index(name)}"
    name = STAND_IN.sub(lambda match: quote(columns[int(match[1])]), text.strip())
    if not sources:
        raise InputError(f"{name} uses no column of the data.")
    return Variable(name, tuple(sources), ast.unparse(tree))


def _is_numpy(node: ast.expr) -> bool:
    return isinstance(node, ast.Name) and node.id == "np"


def _insist_on_backticks(text: str, columns: Sequence[str]) -> None:
    """A column called a-b must not be taken for a minus b."""
    bare = QUOTED.sub(" ", text)
    for name in sorted(columns, key=len, reverse=True):
        if name not in bare or re.fullmatch(r"[^\W\d][\w.]*|[\s.~+]*", name):
            continue
        if name.isdigit():  # a number in a call or a power, or a lone 1, is just a number
            alone = name != "1" and re.search(rf"(^|[~+])\s*{name}\s*($|[~+:*])", bare)
        else:
            alone = re.search(rf"(?<![\w.]){re.escape(name)}(?![\w.])", bare)
        if alone:
            raise InputError(f"In a formula, write the column {name!r} in backticks: {quote(name)}")
