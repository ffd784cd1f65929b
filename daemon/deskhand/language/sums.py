"""Reads a sum as it is said, such as "15 percent of 84" or "zwölf mal 7,5", and works it out."""

from __future__ import annotations

import ast
import operator
import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple

from deskhand.core.errors import BadInputError
from deskhand.core.text import quote
from deskhand.language.goals import Language
from deskhand.language.numbers import in_digits

MAX_LENGTH = 200
_NUMBER = r"\d+(?:\.\d+)?"
_PER_CENT = r"per ?cent|prozent|por ?ciento|pour ?cent|por cento"
# In this order, and on lower case without accents.
_SPELLINGS = (
    (r"[$€£?=]|\b(?:the|die|der|la|el|le|o)\b", " "),
    (rf"({_NUMBER}) ?% off(?: of)? ({_NUMBER})", r"\2 - \1%"),
    (r"% ?(?:of|von|vom|de|del|do)\b", "/100*"),
    (rf"({_NUMBER}) (?:squared|zum quadrat|al cuadrado|au carre|ao quadrado)", r"(\1*\1)"),
    (rf"({_NUMBER}) (?:cubed|al cubo|au cube|ao cubo)", r"(\1*\1*\1)"),
    (
        r"(?:√|sqrt|square root of|(?:quadrat)?wurzel (?:aus|von)|(?:raiz|racine) (?:\w+ )?de)"
        rf" ?({_NUMBER}|\([^()]*\))",
        r"\1^0.5",
    ),
    (r"\*\*|\b(?:to +power of|hoch|elevad[oa] a|(?:a +)?puissance)\b", "^"),
    (r"÷|:|\b(?:divided by|over|(?:geteilt )?durch|dividido(?: por| entre)?|entre|divise par|sur)\b", "/"),
    (r"[×·]|(?<![a-z])(?:x|times|mal|fois|vezes|multipli\w+ (?:by|mit|p[ao]r)|por)(?![a-z])", "*"),
    (r"\b(?:plus|mas|mais)\b", "+"),
    (r"[−–]|\b(?:minus|less|take away|weniger|menos|moins)\b", "-"),
)
_NO_SIGN = r"\b(?:and|und|y|et|e|to|zu|a|by|with|mit|par|com|con|(?:away )?from|von|de)\b|, "
_VERBS = {
    "+": r"\b(?:add|sum|total|addier|zusammen|suma|ajout|soma|adicion)",
    "-": r"\b(?:subtract|take|deduct|subtrah|zieh|resta|soustra|subtra)",
    "*": r"\bmultipl|\bproduct",
    "/": r"\b(?:divi[dsr]|teil)",
}
_OPERATORS: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}


class Sum(NamedTuple):
    keys: str
    """Digits, a decimal point, brackets and + - * / ^."""
    result: float


def read_sum(said: str, language: Language, clause: str = "") -> Sum | None:
    """Returns None if the words are no sum. In "add 3 and 4", only the `clause` tells the sign."""
    if len(said) > MAX_LENGTH:
        return None
    text = _plain(in_digits(re.sub(_PER_CENT, "%", said, flags=re.I), language))
    text = re.sub(r"\d(?:[\d.,]| (?=\d{3}\b))*\d", lambda found: _number(found[0], language), text)
    for pattern, spelling in _SPELLINGS:
        text = re.sub(pattern, spelling, text)
    signs = [sign for sign, verb in _VERBS.items() if re.search(verb, _plain(clause))]
    if len(signs) == 1 and len(terms := re.split(_NO_SIGN, text)) > 1:
        text = signs[0].join(reversed(terms) if signs == ["-"] else terms)
    if re.search(r"\d +\d", text):
        return None
    # As on any calculator, 80 + 5% adds 5% of 80.
    text = re.sub(rf"^({_NUMBER})([-+])({_NUMBER})%$", r"\1\2\1*\3%", text.replace(" ", ""))
    keys = re.sub(rf"/({_NUMBER})%", r"/\1*100", text).replace("%", "/100")
    if not re.fullmatch(r"[-+*/^().\d]+", keys) or not re.search(r"[\d)][-+*/^]", keys):
        return None
    try:
        return Sum(keys, float(_worked_out(ast.parse(keys.replace("^", "**"), mode="eval").body)))
    except (SyntaxError, KeyError):
        return None
    except (ArithmeticError, TypeError):
        raise BadInputError(f"{quote(said)} has no result.", fix="Check the sum.") from None


def _plain(text: str) -> str:
    text = text.replace("²", "^2").replace("³", "^3")
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


def _number(written: str, language: Language) -> str:
    """Drops the marks between thousands, and makes the decimal mark a point."""
    group = "," if language == "en" else "."
    if re.fullmatch(rf"[1-9]\d{{0,2}}(?:[{group} ]\d{{3}})+(?:[^{group}]\d+)?", written):
        written = re.sub(f"[{group} ]", "", written)
    return written.replace(",", ".")


def _worked_out(node: ast.expr) -> float:
    match node:
        case ast.Constant(int() | float() as number):
            return float(number)
        case ast.UnaryOp(ast.USub(), operand):
            return -_worked_out(operand)
        case ast.BinOp(left, sign, right):
            return _OPERATORS[type(sign)](_worked_out(left), _worked_out(right))
    raise SyntaxError
