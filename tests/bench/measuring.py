"""Calls the quality package in other processes, one for each core.

That also keeps this process small, which matters since Linux counts a parent's memory into its child's peak.
"""

import importlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any

from product import CORES
from timing import Failure, explained


def call(function: str, arguments: tuple[Any, ...]) -> Any:
    try:
        return getattr(importlib.import_module("quality.judge"), function)(*arguments)
    except Exception as error:  # One odd file must not cost the other files' figures.
        return Failure(explained(error))


def each(function: str, calls: Sequence[tuple[Any, ...]]) -> Iterator[Any]:
    """Yields what quality.judge's function returns for each tuple of arguments, or a Failure."""
    with ProcessPoolExecutor(CORES) as pool:
        yield from pool.map(call, [function] * len(calls), calls)
