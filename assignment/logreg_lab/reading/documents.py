"""A notebook or a script, as a list of cells."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from logreg_lab.archive import MB, Refused

MAX_CODE_BYTES = 1 * MB
MAX_JSON_ITEMS = 6_000_000
MAX_CELLS = 10_000
_SAVED_IMAGE = re.compile(rb'"(?:iVBOR|/9j/)[^"]{1000,}+"')  # PNG and JPEG, in base64
_PASTED_IMAGE = re.compile(r"data:image/\w+;base64,[\w+/=]+")


class Damaged(Exception):
    pass


@dataclass(frozen=True)
class Cell:
    place: str  # "cell 12", or a script's name
    source: str
    is_code: bool = True
    id: str = ""


@dataclass(frozen=True)
class Document:
    name: str
    cells: list[Cell]
    is_notebook: bool

    @cached_property
    def text(self) -> str:
        return "\n# %%\n".join(cell.source for cell in self.cells)


def decode(data: bytes) -> str:
    return data.decode(json.detect_encoding(data), errors="replace")


def read_script(name: str, text: str) -> Document:
    return Document(name, [Cell(name.rpartition("/")[2], _with_plain_line_ends(text))], is_notebook=False)


def read_notebook(name: str, data: bytes) -> Document:
    """Reads only the cells' text. nbformat rejects some notebooks that Jupyter opens, and keeps outputs."""
    data = _SAVED_IMAGE.sub(b'""', data)
    if len(data) > MAX_JSON_ITEMS and sum(map(data.count, b'[{"')) > MAX_JSON_ITEMS:
        raise Refused(f"{name} is past the limit of {MAX_JSON_ITEMS:,} items. Clear its outputs and save it.")
    text = decode(data)
    del data
    try:
        entries = json.loads(text, strict=False, object_hook=_without_outputs)["cells"]
        if len(entries) > MAX_CELLS:
            raise Refused(f"{name} has more than the limit of {MAX_CELLS:,} cells.")
        cells = [_cell(number, entry) for number, entry in enumerate(entries, start=1)]
    except json.JSONDecodeError as error:
        raise Damaged(f"it is cut short or garbled at line {error.lineno}") from None
    except (LookupError, TypeError, AttributeError, ValueError, RecursionError):
        raise Damaged("it holds no list of cells in Jupyter's format") from None
    if sum(len(cell.source) for cell in cells if cell.is_code) > MAX_CODE_BYTES:
        raise Refused(f"{name} holds more than the limit of {MAX_CODE_BYTES // MB} MB of code.")
    return Document(name, cells, is_notebook=True)


def _without_outputs(entry: dict[str, Any]) -> dict[str, Any]:
    entry.pop("outputs", None)
    return entry


def _cell(number: int, entry: dict[str, Any]) -> Cell:
    source = _with_plain_line_ends("".join(entry.get("source") or ""))
    source = _PASTED_IMAGE.sub("a pasted picture", source)
    return Cell(f"cell {number}", source, entry.get("cell_type", "code") == "code", str(entry.get("id", "")))


def _with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").removeprefix("\ufeff")
