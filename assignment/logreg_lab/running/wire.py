"""Messages between processes: JSON, with arrays as raw bytes behind it. Nothing is ever unpickled."""

import io
import json
import math
import numbers
import socket
import struct
from array import array
from collections import deque
from dataclasses import dataclass
from typing import Any

import numpy as np

MAX_JSON_BYTES = 4_000_000
MAX_ARRAY_BYTES = 32_000_000
MAX_ITEMS = 20_000  # in a return value
MAX_DEPTH = 6
_SIZES = struct.Struct("<II")
_DTYPES = {"b": "?", "i": "<i8", "u": "<i8", "f": "<f8"}
_ITEM_BYTES = {kind: np.dtype(dtype).itemsize for kind, dtype in _DTYPES.items()}


class Garbled(Exception):
    pass


@dataclass(frozen=True)
class Opaque:
    """A value that is not made of numbers, text and lists."""

    description: str

    def __repr__(self) -> str:
        return self.description


def plain(value: Any, room: int = MAX_ITEMS, depth: int = MAX_DEPTH) -> Any:
    """A copy of `value` that can be sent, with at most `room` items."""
    if value is None or value is ...:
        return None
    if isinstance(value, Opaque):
        return Opaque(value.description[:100])
    if isinstance(value, np.ndarray) and math.prod(filter(None, value.shape)) > room:
        return Opaque(f"a huge array, of shape {value.shape}")
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in _DTYPES:
        return np.array(value, dtype=_DTYPES[value.dtype.kind])[()]
    if isinstance(value, np.ndarray) and depth:
        return plain(value.tolist(), room, depth - 1)
    if isinstance(value, str):
        return str(value[:1000])
    if isinstance(value, int):
        return value if abs(value) < 2**63 else Opaque("a huge integer")
    if isinstance(value, numbers.Number) and not isinstance(value, complex):
        return float(value)  # type: ignore[arg-type]
    if isinstance(value, list | tuple | set | frozenset | range | deque | array):
        if len(value) > room or not depth:
            return Opaque(f"a huge {type(value).__name__}")
        if all(isinstance(item, float) for item in value):
            return list(map(float, value))
        return [plain(item, room // len(value) if len(value) > 2 else room, depth - 1) for item in value]
    return Opaque(f"a {type(value).__name__}")


class Channel:
    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection
        self._received, self._unsent = bytearray(), bytearray()

    def send(self, message: Any) -> None:
        self.queue(message)
        self.flush()

    def flush(self) -> None:
        """After a TimeoutError it can be called again."""
        while self._unsent:
            del self._unsent[: self.connection.send(self._unsent)]

    def queue(self, message: Any) -> None:
        arrays = bytearray()

        def tagged(value: Any) -> dict[str, Any]:
            if isinstance(value, Opaque):
                return {"opaque": value.description}
            arrays.extend(value.tobytes())
            return {"array": [value.dtype.kind, value.shape]}

        text = json.dumps(message, default=tagged, check_circular=False).encode()
        self._unsent += _SIZES.pack(len(text), len(arrays)) + text + arrays

    def receive(self) -> Any:
        """Raises EOFError or Garbled, or the socket's TimeoutError, after which it can be called again."""
        self._fill(_SIZES.size)
        text_size, array_size = _SIZES.unpack_from(self._received)
        if text_size > MAX_JSON_BYTES or array_size > MAX_ARRAY_BYTES:
            raise Garbled
        text_end = _SIZES.size + text_size
        self._fill(text_end + array_size)
        data, self._received = self._received, self._received[text_end + array_size :]
        arrays = io.BytesIO(data[text_end:])

        def untagged(entry: dict[str, Any]) -> Any:
            if "array" in entry:  # read in order, so that no bytes can be claimed twice
                kind, shape = entry["array"]
                values = np.frombuffer(
                    arrays.read(math.prod(map(int, shape)) * _ITEM_BYTES[kind]), _DTYPES[kind]
                )
                return values.reshape(shape).copy()[()]
            return Opaque(str(entry["opaque"])) if "opaque" in entry else entry

        try:
            return json.loads(data[_SIZES.size : text_end], object_hook=untagged)
        except (ValueError, TypeError, LookupError, OverflowError, RecursionError):
            raise Garbled from None

    def _fill(self, size: int) -> None:
        while len(self._received) < size:
            if not (chunk := self.connection.recv(65_536)):
                raise EOFError
            self._received += chunk
