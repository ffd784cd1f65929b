"""Evaluates `${{ ... }}`: Jinja's expressions in its sandbox, with no calls, no loops and exact numbers.

Only the job's own text is ever compiled. Cells and screen text enter as values.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from decimal import Decimal, DecimalException
from functools import cache, wraps
from typing import Any, NamedTuple

from jinja2 import TemplateError, Undefined, nodes
from jinja2.environment import TemplateExpression
from jinja2.parser import Parser
from jinja2.sandbox import SandboxedEnvironment
from jinja2.visitor import NodeTransformer

from deskhand.core.diagnostics import quoted, suggestion
from deskhand.core.errors import BadInputError
from deskhand.jobs.file import filters
from deskhand.jobs.file.filters import MAX_SECONDS, kind_of, require_size, size_of

MAX_LENGTH = 2000
JINJA_FILTERS = (
    *("length", "first", "last", "list", "unique", "sort", "reverse"),
    *("map", "select", "reject", "selectattr", "rejectattr"),
)
# Their arguments name a filter or a test, or are a pattern, which no cell may do.
LITERAL_ARGUMENTS = {"map": slice(None), "extract": slice(None), "select": slice(1), "reject": slice(1)}
LITERAL_ARGUMENTS |= {"selectattr": slice(2), "rejectattr": slice(2)}
ALLOWED = (
    *(nodes.Name, nodes.Const, nodes.List, nodes.Tuple, nodes.Dict, nodes.Pair, nodes.Keyword, nodes.Slice),
    *(nodes.Getattr, nodes.Getitem, nodes.Filter, nodes.Test, nodes.CondExpr, nodes.Compare, nodes.Operand),
    *(nodes.BinExpr, nodes.UnaryExpr, nodes.Concat),
)

_deadline: ContextVar[float] = ContextVar("deadline")


class NotKnownYetError(Exception):
    """The value depends on something that will only be read from the screen."""


class _Unknown:
    """Stands for what a run will read, when a job is checked. Whatever is made from it is unknown too."""

    def __bool__(self) -> bool:
        raise NotKnownYetError

    def __getitem__(self, _: object) -> _Unknown:
        return self


UNKNOWN = _Unknown()


class Use(NamedTuple):
    """A name in an expression, such as `row`, and the part of it that is taken, if that is written out."""

    space: str
    name: str | None
    raw: bool = False


@dataclass(frozen=True)
class Expression:
    source: str
    uses: tuple[Use, ...]
    _compiled: TemplateExpression

    def __str__(self) -> str:
        return f"${{{{ {self.source} }}}}"

    def value(self, names: Mapping[str, Any]) -> Any:
        _deadline.set(time.thread_time() + MAX_SECONDS)
        try:
            if (value := _defined(self._compiled(names))) is UNKNOWN:
                raise NotKnownYetError
            require_size(size_of(value))
            return value
        except BadInputError as error:
            problem = str(error)
        except TimeoutError:
            problem = f"it takes over {MAX_SECONDS:g} s. Make it simpler."
        except (DecimalException, OverflowError):
            problem = "a number or a date is out of range."
        except (TemplateError, TypeError, ValueError, LookupError, RecursionError) as error:
            problem = f"it can't be worked out ({error}). Check what each filter is given."
        raise BadInputError(f"in {self}, {problem}")


@cache
def compiled(source: str) -> Expression:
    """Parses an expression, and refuses whatever the language doesn't have."""
    source = source.strip()
    try:
        if len(source) > MAX_LENGTH:
            raise BadInputError(f"it is over {MAX_LENGTH:,} characters. Split it with `set`.")
        parser = Parser(_environment(), source, state="variable")
        tree = parser.parse_expression()
        if not parser.stream.eos:
            raise BadInputError(f"{quoted(parser.stream.current.value)} is left over.")
        for node in (tree, *tree.find_all(nodes.Node)):
            _vet(node)
        uses = tuple(dict.fromkeys(_uses(tree)))
        body = nodes.Template([nodes.Assign(nodes.Name("result", "store"), _Exact().visit(tree))])
        template = _environment().from_string(body.set_lineno(1).set_environment(_environment()))  # type: ignore[arg-type]
        return Expression(source, uses, TemplateExpression(template, undefined_to_none=False))
    except (RecursionError, SyntaxError, MemoryError):  # the last two are Python's own limits on nesting
        problem = "it is nested too deeply. Split it with `set`."
    except (TemplateError, BadInputError, ValueError) as error:
        problem = str(error) if str(error).endswith((".", "?")) else f"{error}."
    raise BadInputError(f"the expression {quoted(source)} is wrong: {problem}")


def _vet(node: nodes.Node) -> None:
    if isinstance(node, nodes.Call):
        raise BadInputError("it has no functions or methods. Use a filter, such as `| upper`.")
    starred = getattr(node, "dyn_args", None) or getattr(node, "dyn_kwargs", None)
    none = isinstance(node, nodes.Const) and node.value is None
    if not isinstance(node, ALLOWED) or isinstance(node, nodes.Pow) or starred or none:
        raise BadInputError("it has no `**`, `*` before an argument, or `none`.")
    if isinstance(node, nodes.Getitem) and not isinstance(getattr(node.node, "value", ""), str):
        raise BadInputError("only text, lists and rows have parts.")
    if isinstance(node, nodes.CondExpr) and node.expr2 is None:
        raise BadInputError("its `if` lacks an `else`. Add one, such as `else ''`.")
    if isinstance(node, nodes.Filter | nodes.Test):
        what, known = ("filter", (*filters.FILTERS, *JINJA_FILTERS))
        if isinstance(node, nodes.Test):
            what, known = "test", tuple(filters.TESTS)
        if node.name not in known:
            raise BadInputError(f"there is no {what} {quoted(node.name)}. {suggestion(node.name, known)}")
        given = [*node.args, *(keyword.value for keyword in node.kwargs)]
        if not all(isinstance(one, nodes.Const) for one in given[LITERAL_ARGUMENTS.get(node.name, slice(0))]):
            raise BadInputError(f"the arguments of `{node.name}` must be written out.")


def _uses(node: nodes.Node, raw: bool = False) -> Iterator[Use]:
    match node:
        case (
            nodes.Getattr(node=nodes.Name(name=space), attr=name)
            | nodes.Getitem(node=nodes.Name(name=space), arg=nodes.Const(value=str(name)))
        ):
            yield Use(space, name, raw)
        case nodes.Name(name=space):
            yield Use(space, None)
        case _:
            if column := _column_of_group(node):
                yield Use("group", column)
            # These don't depend on how a workbook displays the cell.
            bare = isinstance(node, nodes.Filter | nodes.Test) and not (node.args or node.kwargs)
            stored = bare and getattr(node, "name", "") in ("raw", "date", "blank")
            for inner in node.iter_child_nodes():
                yield from _uses(inner, stored)


def _column_of_group(node: nodes.Node) -> str | None:
    """Returns the column that a filter such as `sum('Amount')` takes from `group`."""
    if not isinstance(node, nodes.Filter):
        return None
    named = [keyword.value for keyword in node.kwargs if keyword.key == "attribute"]
    named += node.args[:1] if node.name in ("sum", "selectattr", "rejectattr") else []
    source = node.node
    while isinstance(source, nodes.Filter) and source.name != "map":
        source = source.node
    of_group = isinstance(source, nodes.Name) and source.name == "group"
    return str(named[0].value) if of_group and named and isinstance(named[0], nodes.Const) else None


class _Exact(NodeTransformer):
    """Turns operators into filters of ours, since Python's would add, repeat and order text."""

    def generic_visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> nodes.Node:
        match super().generic_visit(node):
            case nodes.Const(value=float(value)):
                return _call("decimal", nodes.Const(repr(value)))
            case nodes.BinExpr(left=left, operator=how, right=right) if how not in ("and", "or"):
                return _call("calculate", left, nodes.Const(how), right)
            case nodes.UnaryExpr(node=right, operator=how) if how != "not":
                return _call("calculate", nodes.Const(0), nodes.Const(how), right)
            case nodes.Concat(nodes=parts):
                return _call("join", _call("items", *parts))
            case nodes.List(items=items) | nodes.Tuple(items=items) if items:
                return _call("items", *items)
            case nodes.Compare(expr=left, ops=operands):
                sides = zip([left, *(operand.expr for operand in operands)], operands, strict=False)
                pairs = [_call("compare", side, nodes.Const(other.op), other.expr) for side, other in sides]
                return pairs[0] if len(pairs) == 1 else _call("all", *pairs)
        return node


def _call(name: str, value: nodes.Expr, *arguments: nodes.Expr) -> nodes.Filter:
    return nodes.Filter(value, name, list(arguments), [], None, None)


class _Environment(SandboxedEnvironment):
    """Reaches items only, never the attributes of a Python object."""

    def getitem(self, obj: Any, argument: Any) -> Any:
        if obj is UNKNOWN or argument is UNKNOWN:
            return UNKNOWN
        if isinstance(_defined(obj), Mapping):
            if type(obj) is dict and argument not in obj:
                raise BadInputError(
                    f"{quoted(argument)} is unknown. {suggestion(str(argument), map(str, obj))}"
                )
            return obj[argument]
        if not isinstance(obj, str | list) or isinstance(argument, str):
            raise BadInputError(f"{kind_of(obj)} has no part {quoted(argument)}.")
        return obj[filters.whole(argument)]

    def getattr(self, obj: Any, attribute: str) -> Any:
        return self.getitem(obj, attribute)


@cache
def _environment() -> _Environment:
    environment = _Environment(optimized=False)
    internal: dict[str, Callable[..., Any]] = {
        "decimal": Decimal,
        "calculate": filters.calculate,
        "compare": filters.compare,
    }
    internal |= {"items": lambda *items: list(items), "all": lambda *items: all(items)}
    chosen = {name: environment.filters[name] for name in JINJA_FILTERS} | filters.FILTERS | internal
    environment.filters = {name: _limited(function) for name, function in chosen.items()}
    environment.tests = {name: _limited(function) for name, function in filters.TESTS.items()}
    environment.globals.clear()
    return environment


def _limited(function: Callable[..., Any]) -> Callable[..., Any]:
    """Holds a filter to the limits of time and size."""

    @wraps(function, updated=() if isinstance(function, type) else ("__dict__",))
    def limited(*arguments: Any, **named: Any) -> Any:
        if time.thread_time() > _deadline.get():
            raise TimeoutError
        if any(argument is UNKNOWN for argument in (*arguments, *named.values())):
            return UNKNOWN
        found = _defined(function(*map(_defined, arguments), **named))
        if isinstance(found, Iterator):
            items, size = [], 0
            for item in found:
                require_size(size := size + 1 + size_of(item))
                items.append(item)
            return items
        require_size(size_of(found))
        return found

    return limited


def _defined(value: Any) -> Any:
    if isinstance(value, Undefined):
        value._fail_with_undefined_error()
    return value
