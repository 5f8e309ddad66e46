"""Inside the student's process: running the statements that one question needs, in a new namespace."""

import __future__

import builtins
import inspect
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from types import FrameType, ModuleType, SimpleNamespace
from typing import Any

from logreg_lab.questions import QUESTIONS
from logreg_lab.running.outcome import Error, ForeignImport, Locate, Outcome, call_named, describe
from logreg_lab.running.reach import LIBRARIES, Reach, needed_imports, reach_of

Step = tuple[str, str, int, frozenset[str]]  # source, place, first line, the names that it binds
NOTEBOOK_ONLY = "logreg_lab"


def _nothing(*_: Any, **__: Any) -> None:
    return None


# What Jupyter adds to every notebook.
_SHELL = SimpleNamespace(
    run_line_magic=_nothing, run_cell_magic=_nothing, system=_nothing, getoutput=_nothing
)
_NOTEBOOK_BUILTINS = {"display": _nothing, "get_ipython": lambda: _SHELL, "exit": sys.exit, "quit": sys.exit}


@cache
def _compiled(source: str, place: str, line: int) -> Any:
    # Annotations stay unevaluated, so a type hint from a missing library costs nothing.
    return compile(
        "\n" * (line - 1) + source, place, "exec", __future__.annotations.compiler_flag, dont_inherit=True
    )


class _Unused:
    """Stands for a library that a function imports, outside any `try`, and never uses."""

    def __getattr__(self, name: str) -> "_Unused":
        return self


class Workspace:
    def __init__(
        self, plan: dict[str, list[Step]], substituted: list[str], ask: Callable[[str, list[Any]], Any]
    ) -> None:
        self._plan, self._substituted, self._ask = plan, substituted, ask
        self._failures: dict[str, Error] = {}  # a name that could not be set -> why
        self._modules: dict[str, ModuleType] = {}
        self._builtins = {**vars(builtins), **_NOTEBOOK_BUILTINS, "__import__": self._import}
        self._stopped: Error | None = None

    def call(self, name: str, arguments: Sequence[Any]) -> Outcome:
        namespace = vars(self._module(""))
        if error := self._stopped or (name not in namespace and self._failures.get(name)):
            return Outcome(error=error)
        return call_named(namespace, name, arguments, self._locate, self._explain)

    def reach(self, name: str) -> Reach:
        # Variables that only the running notebook can make are data, whatever they would have held.
        unmade = [variable for variable, error in self._failures.items() if error.message == NOTEBOOK_ONLY]
        reach = reach_of(vars(self._module("")), name, unmade)
        return Reach(reach.functions, reach.data)

    def _module(self, name: str) -> ModuleType:
        if name not in self._modules:
            module = self._modules[name] = ModuleType(f"submission.{name}" if name else "submission")
            sys.modules[module.__name__] = module  # dataclasses look their module up
            vars(module).update(__builtins__=self._builtins, __file__="submission.py")
            vars(module).update({graded: self._substitute(graded, None) for graded in self._substituted})
            # A second pass helps a cell that was moved above the one that it needs.
            for step in [step for step in self._plan.get(name, []) if not self._run(step, vars(module))]:
                self._run(step, vars(module))
        return self._modules[name]

    def _run(self, step: Step, namespace: dict[str, Any]) -> bool:
        """False if the step lacked a name."""
        source, place, line, binds = step
        if self._stopped:
            return True
        try:
            exec(_compiled(source, place, line), namespace)
        except BaseException as raised:
            error = self._explain(raised, self._locate)
            if isinstance(raised, SyntaxError) and raised.filename == place:
                error = Error("SyntaxError", raised.msg, self._quote(place, raised.lineno or line))
            self._failures.update(dict.fromkeys(binds, error))
            self._stopped = error if isinstance(raised, KeyboardInterrupt) else None
            return not isinstance(raised, NameError)
        for name in binds.intersection(self._substituted, namespace):
            own = namespace[name]
            substitute = self._substitute(name, own)
            aliases = [alias for alias, value in namespace.items() if value is own and callable(own)]
            namespace.update(dict.fromkeys([name, *aliases], substitute))
        return True

    def _substitute(self, name: str, own: Any) -> Callable[..., Any]:
        """A function that the grader answers, and that takes the student's own parameter names."""
        ours, theirs = QUESTIONS[name].parameter_names, list[str]()
        with suppress(TypeError, ValueError):
            theirs = getattr(own, "parameter_names", None) or list(inspect.signature(own).parameters)
        positions = {parameter: at for names in (ours, theirs) for at, parameter in enumerate(names)}

        def substitute(*arguments: Any, **keywords: Any) -> Any:
            given = dict(enumerate(arguments)) | {
                positions.get(key, 99): value for key, value in keywords.items()
            }
            return self._ask(name, [given[at] for at in range(len(ours)) if at in given])

        vars(substitute)["parameter_names"] = theirs
        return substitute

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        """Allows the same libraries on every machine, whatever else is installed."""
        top = name.partition(".")[0]
        wanted = {name} if "." in name or not fromlist else {f"{name}.{part}" for part in fromlist}
        if not level and (top in LIBRARIES or wanted == {"logreg_lab.data"}):
            return __import__(name, globals, locals, fromlist)
        if name and not any(f"{own}.".startswith(f"{name}.") for own in self._plan):
            caller = sys._getframe(1).f_code
            is_plain_statement = globals and caller.co_name != "<module>" and not caller.co_exceptiontable
            if not is_plain_statement or top in needed_imports(caller):
                raise ForeignImport(top)
            return _Unused()
        parts = name.split(".") if name else []
        chain = [self._module(".".join(parts[: end + 1])) for end in range(len(parts))] or [ModuleType("")]
        for parent, part, child in zip(chain, parts[1:], chain[1:], strict=False):
            setattr(parent, part, child)
        for part in fromlist or ():
            if (submodule := ".".join([*parts, part])) in self._plan:
                setattr(chain[-1], part, self._module(submodule))
        return chain[-1] if fromlist else chain[0]

    def _explain(self, raised: BaseException, locate: Locate) -> Error:
        """Blame the statement that should have set a missing name, not the line that missed it."""
        missing = ""
        match raised:
            case NameError(name=str(name)) | AttributeError(name=str(name), obj=ModuleType()):
                missing = name
            case ImportError(msg=str(message)) if message.startswith("cannot import name '"):
                missing = message.split("'")[1]
        return self._failures.get(missing) or describe(raised, locate)

    def _locate(self, frame: FrameType, line: int) -> str:
        return self._quote(frame.f_code.co_filename, line) if frame.f_builtins is self._builtins else ""

    def _quote(self, place: str, line: int) -> str:
        for source, its_place, first, _ in (step for steps in self._plan.values() for step in steps):
            if its_place == place and 0 <= line - first <= source.count("\n"):
                return f"{place}, line {line}: {source.split(chr(10))[line - first].strip()}"
        return ""
