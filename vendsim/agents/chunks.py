"""Bytes stored without repeats. They are split where their content says, so a change makes new chunks only near it."""

import base64
import hashlib
import zlib
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from vendsim.core.records import ChunkRecord, Recorder

Ranges = list[list[int]]
"""Runs of consecutive numbers, each as its first and last."""

SMALLEST = 256
LARGEST = 8192
_USUAL = 1024
_BYTES_THAT_DECIDE_A_SPLIT = 32
_BYTES_AT_ONCE = 1 << 22


class Chunks:
    def __init__(self, operator: int, record: Recorder, past: Iterable[ChunkRecord] = ()) -> None:
        self._operator = operator
        self._record = record
        self._packed = {chunk.number: chunk.data for chunk in past}
        self._numbers = {_digest(_unpacked(data)): number for number, data in self._packed.items()}

    def put(self, data: bytes, step: int) -> Ranges:
        return as_ranges(self._number_of(chunk, step) for chunk in _split(data))

    def get(self, ranges: Ranges) -> bytes:
        """Only for what was stored before this object was made: it keeps no more than a digest of new chunks."""
        return b"".join(_unpacked(self._packed[number]) for number in numbers_in(ranges))

    def _number_of(self, chunk: bytes, step: int) -> int:
        digest = _digest(chunk)
        if digest not in self._numbers:
            number = self._numbers[digest] = len(self._numbers)
            data = base64.b64encode(zlib.compress(chunk)).decode()
            self._record(ChunkRecord(operator=self._operator, number=number, step=step, data=data))
        return self._numbers[digest]


def as_ranges(numbers: Iterable[int]) -> Ranges:
    ranges: Ranges = []
    for number in numbers:
        if ranges and ranges[-1][1] == number - 1:
            ranges[-1][1] = number
        else:
            ranges.append([number, number])
    return ranges


def numbers_in(ranges: Ranges) -> Iterator[int]:
    return (number for first, last in ranges for number in range(first, last + 1))


def _split(data: bytes) -> Iterator[bytes]:
    ends = _possible_ends(data) if len(data) > SMALLEST else []
    start = 0
    while start < len(data):
        nearest = bisect_left(ends, start + SMALLEST)
        end = min(ends[nearest] if nearest < len(ends) else len(data), start + LARGEST)
        yield data[start:end]
        start = end


def _possible_ends(data: bytes) -> list[int]:
    """Wherever the weights of the last few bytes add up to a multiple of the usual size."""
    import numpy as np

    width = _BYTES_THAT_DECIDE_A_SPLIT
    ends: list[int] = []
    for start in range(0, len(data), _BYTES_AT_ONCE):
        sums = np.cumsum(_weights()[np.frombuffer(data[start : start + _BYTES_AT_ONCE], np.uint8)], dtype=np.uint16)
        ends += (np.flatnonzero((sums[width:] - sums[:-width]) % _USUAL == 1) + start + width).tolist()
    return ends


@cache
def _weights() -> Any:
    import numpy as np

    return np.frombuffer(hashlib.shake_128(b"weights").digest(512), "<u2")


def _digest(chunk: bytes) -> bytes:
    return hashlib.sha256(chunk).digest()[:16]


def _unpacked(data: str) -> bytes:
    return zlib.decompressobj().decompress(base64.b64decode(data), LARGEST)
