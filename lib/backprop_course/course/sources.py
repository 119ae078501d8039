"""What a cell's code defines and uses, found without running it."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

FILENAME = "submitted cell"
MAGIC = re.compile(r"^([ \t]*)(?:[%!?]|\w[\w.]*\?+$).*$", re.MULTILINE)
SCOPES = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
LONGEST = 50_000  # characters; a longer cell is pasted data, and is run but not read

warnings.filterwarnings("ignore", module=FILENAME)  # the student's invalid escapes are not the instructor's concern


@lru_cache(maxsize=1024)
def statements(source: str) -> tuple[ast.stmt, ...] | None:
    """The top-level statements, with IPython's magics read as `pass`. None if the cell is not Python."""
    if len(source) <= LONGEST:
        for text in (source, MAGIC.sub(r"\1pass", textwrap.dedent(source))):
            try:
                return tuple(ast.parse(text, FILENAME).body)
            except (SyntaxError, ValueError, RecursionError, MemoryError):
                continue
    return None


def _at_top_level(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    waiting = list(nodes)
    while waiting:
        node = waiting.pop()
        yield node
        if not isinstance(node, SCOPES | ast.Lambda | ast.comprehension):
            waiting += ast.iter_child_nodes(node)


def bound_by(nodes: Iterable[ast.AST]) -> frozenset[str]:
    """The global names that these statements define, assign or import."""
    names = set()
    for node in _at_top_level(nodes):
        if isinstance(node, SCOPES):
            names.add(node.name)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
    return frozenset(names)


@lru_cache(maxsize=1024)
def bound(source: str) -> frozenset[str]:
    return bound_by(statements(source) or ())


def used_by(nodes: Iterable[ast.AST]) -> frozenset[str]:
    """Every name that these statements read, in functions too."""
    inside = (each for node in nodes for each in ast.walk(node))
    return frozenset(node.id for node in inside if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load))


@lru_cache(maxsize=1024)
def used(source: str) -> frozenset[str]:
    return used_by(statements(source) or ())


@lru_cache(maxsize=1024)
def globals_read(statement: ast.stmt) -> frozenset[str]:
    """The names that a statement reads, less a function's own parameters and variables."""
    inside = list(ast.walk(statement))
    local = {node.arg for node in inside if isinstance(node, ast.arg)}
    if isinstance(statement, ast.FunctionDef):
        local |= bound_by(statement.body)
    return used_by([statement]) - local


@lru_cache(maxsize=1024)
def changed_by(statement: ast.stmt) -> frozenset[str]:
    """The global names that a statement binds, deletes or assigns a part of. A star import binds `*`."""
    nodes = _at_top_level([statement])
    targets = [node for node in nodes if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)]
    return bound_by([statement]) | {whole.id for whole in map(_whole, targets) if isinstance(whole, ast.Name)}


def _whole(target: ast.AST) -> ast.AST:
    """`W` from `W[0][1].T`."""
    return _whole(target.value) if isinstance(target, ast.Subscript | ast.Attribute) else target


def changed(source: str) -> frozenset[str]:
    return frozenset().union(*map(changed_by, statements(source) or ()))


def passed_on(source: str) -> frozenset[str]:
    """The names in calls that a cell makes for their effect, such as `w` in `step(w)` and in `w.append(1)`."""
    nodes = _at_top_level(statements(source) or ())
    return used_by(node for node in nodes if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call))


def imported(source: str) -> dict[str, str]:
    """The names that a cell's imports bind, in functions too, each with the package that it comes from."""
    nodes = (node for statement in statements(source) or () for node in ast.walk(statement))
    return {
        name: (getattr(node, "module", None) or alias.name).partition(".")[0]
        for node in nodes
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
        for name in bound_by([alias])
    }


def defined(source: str) -> frozenset[str]:
    """The functions and classes that a cell defines."""
    return bound_by(each for each in statements(source) or () if isinstance(each, SCOPES))


def reachable(names: frozenset[str], links: Sequence[tuple[frozenset[str], frozenset[str]]]) -> frozenset[str]:
    """These names, what their definitions read, and so on. A link is what some code sets, and what it reads."""
    before = frozenset[str]()
    while names != before:
        before = names
        names = names.union(*(read for sets, read in links if sets & before))
    return names


def is_stub(statement: ast.stmt) -> bool:
    """`raise NotImplementedError()`, or a function that holds only that and a docstring."""
    if isinstance(statement, ast.FunctionDef):
        body = statement.body[1:] if ast.get_docstring(statement, clean=False) is not None else statement.body
        return len(body) == 1 and is_stub(body[0])
    raised = statement.exc if isinstance(statement, ast.Raise) else None
    raised = raised.func if isinstance(raised, ast.Call) else raised
    return isinstance(raised, ast.Name) and raised.id == "NotImplementedError"


def text_of(statement: ast.stmt, source: str) -> str:
    first = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
    return textwrap.dedent("\n".join(source.split("\n")[first - 1 : statement.end_lineno]))


def new_statements(source: str, original: str) -> list[ast.stmt]:
    """The statements of `source` that are not in `original`, stubs aside."""
    old = {squeezed(text_of(statement, original)) for statement in statements(original) or ()}
    return [new for new in statements(source) or () if not is_stub(new) and squeezed(text_of(new, source)) not in old]


def squeezed(text: str) -> str:
    """The text without the differences in white space that editors make."""
    return " ".join(text.split())
