"""Which statements a graded name needs. Training cells, plots and scratch work are never run."""

import builtins
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from logreg_lab.questions import FUNCTIONS
from logreg_lab.reading.documents import Document
from logreg_lab.reading.statements import Placed, Statement, names_used, statements_in

_EMPTY = re.compile(r"\w+ *= *(\{\}|\[\]|dict\(\)|list\(\))")


class Program:
    """One file's statements, in order."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.placed = [placed for cell in document.cells if cell.is_code for placed in statements_in(cell)]
        self.statements = [placed.statement for placed in self.placed]
        self._touching: dict[str, list[int]] = defaultdict(list)
        for index, statement in enumerate(self.statements):
            for name in statement.binds | statement.changes | self._filled_by(statement):
                self._touching[name].append(index)
        self._globals_set = {
            function: re.split(r"\W+", " ".join(re.findall(r"\bglobal (.*)", statement.source)))
            for statement in self.statements
            if "global " in statement.source
            for function in statement.defines - FUNCTIONS
        }

    def _filled_by(self, statement: Statement) -> set[str]:
        """`fill(table)`, straight after `table = {}`."""
        call = re.match(r"\w+\((\w+)[,)]", statement.source)
        latest = self._touching.get(call[1], [])[-1:] if call else []
        is_empty = any(_EMPTY.match(self.statements[index].source) for index in latest)
        return {call[1]} if call and is_empty else set()

    def bindings(self, name: str) -> list[int]:
        return [index for index in self._touching.get(name, ()) if name in self.statements[index].binds]

    def definition(self, name: str) -> int | None:
        """The last def or lambda. One that does not parse counts only in place of a stub, or of nothing."""
        bindings = self.bindings(name)
        found = [index for index in bindings if name in self.statements[index].defines][-1:]
        if not found or self.statements[found[0]].is_blank:
            others = [index for index in bindings if index not in found]
            broken = [index for index in others if self.statements[index].is_broken]
            found = broken[-1:] if broken and (found or broken == others) else found
        return found[0] if found else None

    def source_of(self, name: str) -> Placed | None:
        """The statement that gives a graded name its value."""
        index = self.definition(name)
        indices = self.bindings(name) if index is None else [index]
        return self.placed[indices[-1]] if indices else None

    def needed_for(self, names: Iterable[str], until: int, substituted: Collection[str] = ()) -> list[Placed]:
        """The statements behind `names`, with variables as they stand just before statement `until`."""
        search = _Search(self, until, substituted, [(name, until) for name in names])
        search.run()
        # A star import goes first, so that NumPy's `gradient` never replaces the student's.
        order = sorted(search.chosen, key=lambda index: ("*" not in self.statements[index].binds, index))
        return [self.placed[index] for index in order]

    def givers(self, name: str, before: int) -> list[int]:
        """The statements that give `name` the value which it has at `before`."""
        definition = self.definition(name)
        touching = self._touching.get(name, [])
        if definition is not None and name in FUNCTIONS:
            later = [index for index in touching if index > definition]
            adornments = [index for index in later if _adorns(self.statements[index], name)]
            return [*self._earlier_definitions(name, definition), definition, *adornments]
        bindings = self.bindings(name)
        found = []
        if not bindings or bindings[0] >= before:
            found = self._touching.get("*", []) + ([] if bindings else self._setters(name))
            # A later `sum = 0` is not what was meant. Anything else may be: cells get moved about.
            if not bindings or (definition is None and hasattr(builtins, name)):
                return found
        before = max(before, bindings[0] + 1, self._last_version(name, before) + 1)
        imports = [index for index in bindings if self.statements[index].is_import]
        for index in reversed([index for index in touching if index < before]):
            statement = self.statements[index]
            if name in statement.binds or not imports:  # `np.seterr(...)` and `plt.plot(...)` give nothing
                found.append(index)
            if statement.always_binds and name in statement.binds:
                break
        return found

    def _earlier_definitions(self, name: str, definition: int) -> list[int]:
        """A def under an `if` may not run, and then the one before it stands."""
        found: list[int] = []
        last = self.statements[definition]
        for index in reversed(self.bindings(name)):
            if last.always_binds or last.is_broken:
                break
            if index < definition and name in self.statements[index].defines:
                found.append(index)
                last = self.statements[index]
        return found

    def _last_version(self, name: str, before: int) -> int:
        """A helper means its last def too, but one that takes other parameters only shares its name."""
        defs = [index for index in self.bindings(name) if name in self.statements[index].defines]
        if not (earlier := [index for index in defs if index < before]):
            return self.definition(name) or 0
        count = self.statements[earlier[-1]].parameter_count
        return max(index for index in defs if self.statements[index].parameter_count == count)

    def _setters(self, name: str) -> list[int]:
        """Calls such as `set_up()`, to a function that declares `global name`."""
        calls = [f"{function}(" for function, names in self._globals_set.items() if name in names]
        return [at for call in calls for at, one in enumerate(self.statements) if one.source.startswith(call)]


def _adorns(statement: Statement, name: str) -> bool:
    """`f = np.vectorize(f)`, `f.eps = 1e-15` and `@f.register` are part of how f is defined."""
    forms = rf"{name}\s*=\s*[\w.]*vectorize\(\s*{name}\b|{name}\.\w+\s*=|@{name}\.register"
    return bool(re.match(forms, statement.source))


@dataclass
class _Search:
    program: Program
    until: int
    substituted: Collection[str]
    wanted: list[tuple[str, int]]
    chosen: set[int] = field(default_factory=set)

    def run(self) -> None:
        seen = set()
        while self.wanted:
            if (want := self.wanted.pop()) in seen:
                continue
            seen.add(want)
            for index in set(self.program.givers(*want)) - self.chosen:
                self.chosen.add(index)
                self._follow(index)

    def _follow(self, index: int) -> None:
        statement = self.program.statements[index]
        now, when_called = names_used(statement.source)
        self.wanted += [(name, index) for name in now]
        if not statement.defines:
            self.wanted += [(name, index) for name in when_called]  # comprehensions run at once
        if not any(name in self.substituted for name in statement.defines):
            self.wanted += [(name, self.until) for name in when_called]
