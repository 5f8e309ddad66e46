"""Top-level statements, and the names that each one sets. A syntax error spoils only its own statement."""

import ast
import re
import symtable
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from logreg_lab.reading.documents import Cell

UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
MAX_REPAIRS = 5_000  # attempts to parse parts of one broken cell
_STATEMENT_START = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]|# ?%%")
_UNFINISHED = re.compile("never closed|unterminated triple|unexpected EOF")
_NAME_IN_BROKEN_CODE = re.compile(
    r"^\s*(?:def|class)\s+(\w+)|^(\w+)\s*=(?!=)|^(?i:def\w*)\s+(\w+)\s*\(", re.M
)
_TIMING_MAGIC = re.compile(r"^%%(time|timeit|capture|prun)\b.*|(?<![^\n])%time +", re.M)
_RUN_MAGIC = re.compile(r"^%run +(?:-\w+ +)*(?:\./)?(\w+)(?:\.py)?$", re.M)
_COLAB_COMMENTED = re.compile(r"^# %%(?:time|capture)\b.*\n(?:#.*\n)+", re.M)


@dataclass(frozen=True)
class Statement:
    source: str
    line: int  # within its piece of a cell
    binds: frozenset[str] = frozenset()
    changes: frozenset[str] = frozenset()  # as in `x[0] = 1` or `x.append(1)`
    defines: frozenset[str] = frozenset()  # by def, class or lambda
    parameter_count: int = 0  # of that def or lambda
    always_binds: bool = False  # so earlier values of those names do not matter
    is_import: bool = False
    is_blank: bool = False  # an untouched stub, or `answer = ...`
    is_broken: bool = False


@dataclass(frozen=True)
class Placed:
    statement: Statement
    place: str
    line: int


def statements_in(cell: Cell) -> list[Placed]:
    source = cell.source
    if "%" in source:
        source = _COLAB_COMMENTED.sub(lambda block: re.sub(r"(?m)^# ?", "", block[0]), source)
        source = _RUN_MAGIC.sub(r"from \1 import *", _TIMING_MAGIC.sub("", source))
    if source.lstrip().startswith(">>> "):  # pasted from a terminal, which Jupyter accepts
        source = re.sub(r"(?m)^(>>>|\.\.\.) ?", "", source)
    if source.lstrip().startswith("%%"):  # %%bash and the like: not Python
        return []
    # Most of a script's cells are the handout's own, so parsing them one by one hits the cache.
    pieces = re.split(r"\n(?=# %%)", source)
    parsed = [_parse(piece) for piece in pieces]
    if None in parsed:
        pieces, parsed = [source], [_parse(source) or tuple(_recover(source))]
    placed, offset = [], 0
    for piece, statements in zip(pieces, parsed, strict=True):
        placed += [Placed(statement, cell.place, statement.line + offset) for statement in statements or ()]
        offset += piece.count("\n") + 1
    return placed


@lru_cache(maxsize=512)
def names_used(source: str) -> tuple[frozenset[str], frozenset[str]]:
    """The global names that a statement reads as it runs, and those that its functions read when called."""
    try:
        with warnings.catch_warnings(action="ignore"):
            table = symtable.symtable(source, "", "exec")
    except UNPARSABLE:
        return frozenset(), frozenset()
    later, scopes = set[str](), table.get_children()
    while scopes:
        scope = scopes.pop()
        later.update(symbol.get_name() for symbol in scope.get_symbols() if symbol.is_global())
        scopes += scope.get_children()
    now = {symbol.get_name() for symbol in table.get_symbols() if symbol.is_referenced()}
    return frozenset(now), frozenset(later)


@lru_cache(maxsize=512)
def _parse(source: str) -> tuple[Statement, ...] | None:
    try:
        return _statements(source)
    except UNPARSABLE:
        return None


def _statements(source: str, skipped_lines: int = 0) -> tuple[Statement, ...]:
    with warnings.catch_warnings(action="ignore"):  # "\theta" in a docstring is no concern of ours
        body = ast.parse(source).body
    return tuple(_flatten(body, source.split("\n"), skipped_lines))


def _recover(source: str) -> Iterator[Statement]:
    """Parse one top-level block at a time, growing a block that ends inside a string or a bracket."""
    lines = source.split("\n")
    indent = next((re.split(r"\S", line)[0] for line in lines if line.strip()[:1] not in ("", "#")), "")
    lines = [line.removeprefix(indent) for line in lines]  # Jupyter allows a wholly indented cell
    starts = [number for number, line in enumerate(lines) if _STATEMENT_START.match(line)]
    undecorated = [b for a, b in zip(starts, starts[1:], strict=False) if not lines[a].startswith("@")]
    ends = sorted({*starts[:1], *undecorated, len(lines)} - {0}, reverse=True)
    start, repairs, characters = 0, 0, 200 * len(source) if len(source) < 50_000 else 10_000_000
    while ends and repairs < MAX_REPAIRS:
        first_end = ends[-1]
        for taken, end in enumerate(reversed(ends), start=1):
            block = "\n".join(lines[start:end])
            repairs, characters = repairs + (taken == 1), characters - len(block)
            result = _parse_block(block, start)
            if isinstance(result, tuple):
                del ends[-taken:]
                break
            if not _UNFINISHED.search(str(result)) or characters < 0:
                break
        if isinstance(result, tuple):
            yield from result
            start = end
            continue
        error_line = start + (getattr(result, "lineno", None) or 1) - 1
        is_stray_space = isinstance(result, IndentationError) and "expected" not in str(result).split()
        if is_stray_space and start < error_line < first_end and lines[error_line].split()[:1] == ["def"]:
            ends.append(error_line)  # it must not spoil the function above
            continue
        yield _broken("\n".join(lines[start:first_end]), start + 1)
        start = ends.pop()


def _parse_block(block: str, skipped_lines: int) -> tuple[Statement, ...] | Exception:
    try:
        return _statements(block, skipped_lines)
    except UNPARSABLE as error:
        if len(block) > 10_000 or not re.search(r"(?m)(^|=)\s*[%!]", block):
            return error
        from IPython.core.inputtransformer2 import TransformerManager  # slow to load

        try:
            return _statements(TransformerManager().transform_cell(block), skipped_lines)
        except Exception:
            return error


def _broken(source: str, line: int) -> Statement:
    match = _NAME_IN_BROKEN_CODE.search(source)
    names = frozenset(filter(None, match.groups() if match else ()))
    return Statement(source, line, binds=names, is_broken=True)


def _flatten(body: list[ast.stmt], lines: list[str], skipped_lines: int) -> Iterator[Statement]:
    for node, following in zip(body, [*body[1:], None], strict=False):
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        line = first + skipped_lines
        if isinstance(node, ast.If) and _is_only_a_guard(node, lines[first - 1]):
            yield from _flatten(node.body, lines, skipped_lines)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            for alias in list(node.names):  # one missing module must not cost the others on its line
                node.names = [alias]
                name = frozenset([alias.asname or alias.name.partition(".")[0]])
                yield Statement(ast.unparse(node), line, binds=name, is_import=True)
        elif (
            lines[node.lineno - 1][: node.col_offset].strip()
            or getattr(following, "lineno", 0) == node.end_lineno
        ):
            yield _describe(node, ast.unparse(node), line)  # it shares its line
        elif node.col_offset:
            yield _describe(node, "\n".join(["if True:", *lines[first - 1 : node.end_lineno]]), line - 1)
        else:
            yield _describe(node, "\n".join(lines[first - 1 : node.end_lineno]), line)


def _is_only_a_guard(node: ast.If, line: str) -> bool:
    """The main guard, or the handout's `if grader.ready(...)` copied to stand around a def."""
    holds_a_def = any(isinstance(part, ast.FunctionDef) for part in node.body)
    return bool(re.match(r"\s*if\W+__name__ *==", line)) or (holds_a_def and "grader.ready(" in line)


def _describe(statement: ast.stmt, source: str, line: int) -> Statement:
    binds, changes, defines = set[str](), set[str](), set[str]()
    nodes: list[ast.AST] = [statement]
    while nodes:
        match node := nodes.pop():
            case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) | ast.ClassDef(name=name):
                defines.add(name)
                changes.update(map(_registers_with, node.decorator_list))
                continue
            case (
                ast.Assign(targets=[ast.Name(id=name), *_], value=ast.Lambda())
                | ast.AnnAssign(target=ast.Name(id=name), value=ast.Lambda())
            ):
                defines.add(name)
            case ast.Lambda() | ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                continue
            case ast.AnnAssign(value=None):
                continue
            case ast.Name(id=name, ctx=ast.Store()):
                binds.add(name)
            case ast.alias(name=name, asname=alias):
                binds.add(alias or name.partition(".")[0])
            case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                changes.add(_root_name(node))
            case ast.Expr(value=ast.Call(func=ast.Attribute() as method)):
                changes.add(_root_name(method))
        nodes.extend(ast.iter_child_nodes(node))
    return Statement(
        source,
        line,
        frozenset(binds | defines),
        frozenset(changes),
        frozenset(defines),
        parameter_count=_parameter_count(statement),
        always_binds=isinstance(statement, ast.Assign | ast.AnnAssign | ast.FunctionDef | ast.ClassDef),
        is_blank=_is_blank(statement),
    )


def _registers_with(decorator: ast.expr) -> str:
    """`f`, for `@f.register(...)`."""
    owner, is_registered, _ = ast.unparse(decorator).partition(".register")
    return owner if is_registered else ""


def _parameter_count(statement: ast.stmt) -> int:
    match statement:
        case ast.FunctionDef(args=parameters) | ast.Assign(value=ast.Lambda(args=parameters)):
            return len(parameters.args)
    return 0


def _root_name(node: ast.AST) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _is_blank(node: ast.stmt) -> bool:
    match node:
        case ast.FunctionDef(body=body):
            return all(
                isinstance(getattr(part, "value", 0), ast.Constant)
                and isinstance(part, ast.Expr)
                or _is_blank(part)
                for part in body
            )
        case ast.Assign(value=ast.Constant(value=value)) | ast.Return(value=ast.Constant(value=value)):
            return value in (..., None, "")
    return isinstance(node, ast.Pass | ast.Raise)
