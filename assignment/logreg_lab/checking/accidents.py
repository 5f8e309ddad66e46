"""Saying in plain words why a call gave no value."""

from logreg_lab.checking.recorded import Hint
from logreg_lab.running.outcome import Error
from logreg_lab.running.reach import DATA_NAMES

ALLOWED = "Graded code may import only the standard library, NumPy, matplotlib and your own files."

# By the kind of error: an id, and the words. These never depend on the inputs.
_BY_KIND = {
    "NotImplementedError": (
        "not_written",
        "`{name}` is not written yet: it reaches `raise NotImplementedError`.",
    ),
    "Missing": (
        "missing",
        "`{name}` is not defined. Keep that exact name in its def, in a code cell, and run or save it.",
    ),
    "Shadowed": (
        "shadowed",
        "`{name}` is no longer a function: another value took its name. "
        "Rename that variable, then run the def again.",
    ),
    "SyntaxError": (
        "syntax_error",
        "Python cannot read this line (SyntaxError: {message}). The slip may be just above it.",
    ),
    "ForeignImport": ("foreign_import", "This needs `{message}`, which the grader cannot import. " + ALLOWED),
    "Timeout": (
        "timeout",
        "It ran past the time limit and was stopped. Look for an endless loop, or a sleep.",
    ),
    "KeyboardInterrupt": (
        "timeout",
        "It was stopped before it finished. Look for an endless loop, or a sleep.",
    ),
    "Crash": ("crash", "Python itself crashed or exited during this call ({message})."),
    "SystemExit": ("exit", "It calls exit(), which ends the whole program. A function ends with `return`."),
    "EOFError": ("input", "It waits on input(), but nobody is there to type. Use the function's arguments."),
    "MemoryError": (
        "memory",
        "It ran out of memory. Look for a huge array, or a list that never stops growing.",
    ),
    "RecursionError": (
        "recursion",
        "It calls itself without end (RecursionError). Did you mean another function?",
    ),
    "FileNotFoundError": (
        "missing_file",
        "It opens a file that the grader does not have ({message}). Use only the arguments.",
    ),
    "PermissionError": (
        "not_allowed",
        "Graded code may not use the network, other programs or files outside its folder ({message}).",
    ),
    "NameError": (
        "unknown_name",
        "NameError: {message}. Check its spelling, and that it is an argument or is set first.",
    ),
}
_BY_KIND |= dict.fromkeys(["IndentationError", "TabError"], _BY_KIND["SyntaxError"])

# By Error.family, for where the catalogue has nothing closer.
_BY_FAMILY = {
    "product": (
        "The shapes in a matrix product do not fit: "
        "the last size on the left must equal the first on the right."
    ),
    "broadcast": (
        "Two arrays of different shapes meet element by element. Print the `.shape` of each, and compare."
    ),
    "stacking": "The pieces being joined do not fit together. Print the `.shape` of each, and compare.",
    "if on an array": (
        "`if`, `and`, `or`, `min` and `max` need one value, but got an array. NumPy has element-wise forms."
    ),
    "number needed": (
        "A whole array went where one number is needed, as in `math.exp` or `float`. "
        "NumPy's functions take arrays."
    ),
    "array needed": "A single number is being treated as an array: it has no length, items or shape.",
    "float index": "Decimals cannot be used as an index, and labels may be floats. Compare to get a mask.",
    "index": (
        "An index is out of range, or there is one too many. "
        "Counting starts at 0; print the array's `.shape`."
    ),
    "arguments": (
        "A call does not match its def. Keep the stub's parameters, and check each call that you make."
    ),
    "unset local": "A variable is read before any line has given it a value.",
    "casting": (
        "An in-place operation such as `/=` tries to store fractions in an integer array. Make a new array."
    ),
    "xor": "In Python `^` is not a power. Powers are written `**`.",
    "bitwise": "`&`, `|` and `~` need True/False values. Compare first, and put each comparison in brackets.",
    "boolean minus": (
        "NumPy will not subtract or negate True/False values. Compare them, or turn them into numbers."
    ),
    "reshape": "A reshape asks for a size that these inputs do not have. Take sizes from the arguments.",
}


def accident(name: str, error: Error) -> Hint | None:
    if error.kind not in _BY_KIND:
        return None
    label, words = _BY_KIND[error.kind]
    if error.kind == "NameError" and any(f"name '{variable}' is" in error.message for variable in DATA_NAMES):
        words = (
            "NameError: {message}. The function sees only its own parameters, so get that value from them."
        )
    return Hint(f"general.{label}", words.format(name=name, message=error.message))


def misuse(error: Error) -> Hint | None:
    if "object is not callable" in error.message:
        return Hint(
            "general.not_callable",
            "Something that is not a function is being called. A variable may have taken a function's name, "
            "or a `*` is missing before a bracket.",
        )
    if "'NoneType'" in error.message:
        return Hint("general.uses_none", "A value here is None. That comes from a function with no `return`.")
    words = _BY_FAMILY.get(error.family)
    return Hint(f"general.{error.family.replace(' ', '_')}", words) if words else None
