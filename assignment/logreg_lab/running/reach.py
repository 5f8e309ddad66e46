"""What a function reads besides its arguments, followed through its helpers."""

import dis
import sys
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from logreg_lab.questions import FUNCTIONS, QUESTIONS

LIBRARIES = sys.stdlib_module_names | {"numpy", "matplotlib", "mpl_toolkits", "pylab"}
DATA_NAMES = {"m", "n", "N"} | {name for question in QUESTIONS.values() for name in question.parameter_names}


@dataclass(frozen=True)
class Reach:
    functions: list[str] = field(default_factory=list)  # graded ones
    data: list[str] = field(default_factory=list)  # notebook variables, as opposed to constants
    foreign: list[str] = field(default_factory=list)  # installed libraries that the grader does not allow


def reach_of(namespace: Mapping[str, Any], name: str, unmade: Collection[str] = ()) -> Reach:
    missed: set[str] = set()
    read: dict[str, Any] = {}
    modules: set[str] = set()
    pending = [namespace.get(name)]
    while pending:
        function = pending.pop()
        modules.add(_library_of(function))
        function = getattr(function, "pyfunc", None) or getattr(function, "__wrapped__", function)
        if isinstance(function, FunctionType) and function.__globals__ is namespace:
            modules |= needed_imports(function.__code__)
            for step in _instructions(function.__code__):
                if step.opname == "LOAD_GLOBAL" and step.argval in namespace and step.argval not in read:
                    read[step.argval] = namespace[step.argval]
                    pending.append(namespace[step.argval])
                elif step.opname == "LOAD_GLOBAL" and step.argval in unmade:
                    missed.add(step.argval)
    lengths = {len(value) for value in namespace.values() if isinstance(value, np.ndarray) and value.ndim}
    return Reach(
        functions=sorted(FUNCTIONS & read.keys() - {name}),
        data=sorted(
            missed | {variable for variable, value in read.items() if _is_data(variable, value, lengths)}
        ),
        foreign=sorted(module for module in modules - LIBRARIES if _is_installed(module)),
    )


@cache
def needed_imports(code: CodeType) -> set[str]:
    """The libraries that a function imports in its body and goes on to use."""
    origins, used, library = defaultdict(set), set[str](), ""
    for before, step in pairwise(_instructions(code)):
        if step.opname == "IMPORT_NAME":
            library = step.argval.partition(".")[0]
        elif before.opname.startswith("IMPORT_") and step.opname.startswith("STORE_"):
            origins[step.argval if step.opname in ("STORE_FAST", "STORE_DEREF") else ""].add(library)
        elif "LOAD_FAST" in step.opname or step.opname == "LOAD_DEREF":
            used.update([step.argval] if isinstance(step.argval, str) else step.argval)
    return {library for name in {"", *used} for library in origins[name]}  # "" is any name that outlives it


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _is_data(name: str, value: Any, lengths: set[int]) -> bool:
    if isinstance(value, np.ndarray):
        return name in DATA_NAMES or (value.dtype.kind in "fi" and not name.isupper())
    return isinstance(value, int | float) and (name in DATA_NAMES or (value > 20 and value in lengths))


def _library_of(value: Any) -> str:
    if isinstance(value, np.ufunc):  # these do not say where they come from
        return "numpy" if hasattr(np, value.__name__) or "vectorized" in value.__name__ else "scipy"
    name = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
    return str(name).partition(".")[0]


def _is_installed(module: str) -> bool:
    """As opposed to one of the student's own files."""
    parts = Path(getattr(sys.modules.get(module), "__file__", None) or "").parts
    return module not in ("logreg_lab", "IPython") and ("site-packages" in parts or "dist-packages" in parts)
