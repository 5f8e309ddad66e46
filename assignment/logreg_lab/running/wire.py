"""Messages between the grader and a student's process. Only plain data comes back."""

import io
import json
import math
import numbers
import pickle
import socket
import struct
from array import array
from collections import deque
from dataclasses import dataclass
from typing import Any

import numpy as np

MAX_JSON_BYTES = 2_000_000
MAX_ARRAY_BYTES = 32_000_000
MAX_ITEMS = 20_000  # in a return value
MAX_DEPTH = 6
_SIZES = struct.Struct("<II")
_DTYPES = {"b": np.dtype(bool), "i": np.dtype(np.int64), "u": np.dtype(np.int64), "f": np.dtype(float)}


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
    if isinstance(value, (np.ndarray, np.generic)):
        if math.prod(filter(None, value.shape)) > room or not depth:
            return Opaque(f"a huge array, of shape {value.shape}")
        if value.dtype.kind in _DTYPES:
            return np.array(value, _DTYPES[value.dtype.kind])[()]
        if value.dtype.kind in "OU":
            return plain(value.tolist(), room, depth - 1)
    if value is None or value is ...:
        return None
    if isinstance(value, Opaque):
        return Opaque(value.description[:100])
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


class StudentEnd:
    """Requests come from the grader, which is trusted, so they can be pickles."""

    def __init__(self, connection: socket.socket) -> None:
        self._connection, self._requests = connection, connection.makefile("rb")
        self._encoder = json.JSONEncoder(default=self._tagged, check_circular=False)
        self._arrays = bytearray()

    def receive(self) -> Any:
        return pickle.load(self._requests)

    def send(self, message: Any) -> None:
        self._arrays.clear()
        text = self._encoder.encode(message).encode()
        self._connection.sendall(_SIZES.pack(len(text), len(self._arrays)) + text + self._arrays)

    def _tagged(self, value: Any) -> dict[str, Any]:
        if isinstance(value, Opaque):
            return {"opaque": value.description}
        self._arrays += value.tobytes()
        return {"array": [value.dtype.kind, value.shape]}


class GraderEnd:
    """Replies are JSON with arrays as raw bytes behind it, bounded in size and never unpickled."""

    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self._received, self._unsent = bytearray(), bytearray()
        self._decoder = json.JSONDecoder(object_hook=self._untagged)
        self._arrays = io.BytesIO()

    def send(self, message: Any) -> None:
        self._unsent += pickle.dumps(message)

    def receive(self, seconds: float) -> Any:
        """The reply, or None if more is to come. Raises TimeoutError, EOFError or Garbled."""
        self._connection.settimeout(seconds)
        if self._unsent:
            del self._unsent[: self._connection.send(self._unsent)]
        if self._unsent:
            return None
        if not (chunk := self._connection.recv(65_536)):
            raise EOFError
        self._received += chunk
        if len(self._received) < _SIZES.size:
            return None
        text_size, array_size = _SIZES.unpack_from(self._received)
        text_end = _SIZES.size + text_size
        if text_size > MAX_JSON_BYTES or array_size > MAX_ARRAY_BYTES:
            raise Garbled
        if len(self._received) < text_end + array_size:
            return None
        data, self._received = self._received, bytearray()
        self._arrays = io.BytesIO(data[text_end:])
        try:
            return self._decoder.decode(data[_SIZES.size : text_end].decode())
        except (ValueError, TypeError, LookupError, OverflowError, RecursionError):
            raise Garbled from None

    def _untagged(self, entry: dict[str, Any]) -> Any:
        if "array" in entry:  # read in order, so that no bytes can be claimed twice
            kind, shape = entry["array"]
            data = self._arrays.read(math.prod(map(int, shape)) * _DTYPES[kind].itemsize)
            return np.frombuffer(data, _DTYPES[kind]).reshape(shape)[()]
        return Opaque(str(entry["opaque"])) if "opaque" in entry else entry
