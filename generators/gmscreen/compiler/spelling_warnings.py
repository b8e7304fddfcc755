"""Warns when an overlay adds a name that is very like an inherited one, and so is probably a typo."""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

from gmscreen.compiler.source import Source
from gmscreen.files.yaml_text import Place
from gmscreen.names import fold, quoted

# How alike two names must be. A new row may well be named after an old one.
_LIKENESS = {"steps": 0.8, "inputs": 0.8, "functions": 0.8, "status": 0.8, "rows": 0.9}
_MOST_COMPARED = 200


def similar_inherited_name(source: Source, place: Place, likeness: float = 0.8) -> str | None:
    """Return an inherited key that is beside the new key at `place` and has a similar name, if any.

    `source` is the pack's merged files. `likeness` is how alike the names must be, from 0 to 1.
    """
    older = {fold(str(key[-1])): str(key[-1]) for key in source.inherited_keys if key[:-1] == place[:-1]}
    close = get_close_matches(fold(str(place[-1])), older, n=1, cutoff=likeness)
    return older[close[0]] if close and place not in source.inherited_keys else None


def warnings(source: Source) -> Iterator[str]:
    """Yield a warning for each new, unused name in `source` that resembles an inherited one."""
    if not source.parents:
        return
    places, words = [], set()
    for place, value in _all(source.data, ()):
        if isinstance(value, str):
            words.update(re.findall(r"\w+", value.lower()))
        if len(place) > 1 and place[-2] in _LIKENESS and place not in source.inherited_keys:
            places.append(place)
    for place in places[:_MOST_COMPARED]:
        if place[-1] not in words and (
            twin := similar_inherited_name(source, place, _LIKENESS[str(place[-2])])
        ):
            yield f"{source.where(place)}: this adds something new. Did you mean {quoted(twin)}?"


def _all(data: Any, place: Place) -> Iterator[tuple[Place, Any]]:
    yield place, data
    items = data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ()
    for key, value in items:
        yield from _all(value, (*place, key))
