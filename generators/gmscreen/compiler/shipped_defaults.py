"""Keeps an old overlay loading when a formula that its game has gained since does not fit it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from gmscreen.compiler.added_names import is_shipped
from gmscreen.compiler.context import AlreadyReported, CompileContext
from gmscreen.files.yaml_text import Place

T = TypeVar("T")


def or_else(context: CompileContext, place: Place, make: Callable[[], T], otherwise: Callable[[], T]) -> T:
    """Return `make()`, or else `otherwise()` if what is written at `place` is inherited from us and faulty.

    An overlay may have removed the column that a game's initiative reads, say, and must still load.

    `context` holds the errors so far. When `otherwise` is used, the errors at `place` are removed from it.
    """
    source = context.source
    known = len(source.faults)
    try:
        with context.at(place):
            return make()
    except AlreadyReported:
        here = [
            fault for fault in source.faults[known:] if source.places.get(fault, ())[: len(place)] == place
        ]
        origins = [source.origin(source.places[fault]).path for fault in here]
        if not here or not all(is_shipped(path) and path in source.inherited_files for path in origins):
            raise
        source.faults[known:] = [fault for fault in source.faults[known:] if fault not in here]
        return otherwise()
