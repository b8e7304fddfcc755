"""Resolves `like:` inheritance between a fight's actions, and builds formulas that branch on the action."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from gmscreen.compiler import terms
from gmscreen.compiler.context import AlreadyReported, CompileContext
from gmscreen.compiler.expressions import choose
from gmscreen.compiler.schema import ActionKeys, FightKeys
from gmscreen.compiler.scope import Scope
from gmscreen.compiler.terms import Term
from gmscreen.files.yaml_text import Place
from gmscreen.formula import Node, call

WHO, TARGET = "who", "target"
# The actions that the compiler knows by name.
ADJUST, PASS = "adjust", "pass"


@dataclass(frozen=True)
class ActionDef:
    """An action. `layers` are its own keys, then those of each action that it is like."""

    name: str
    layers: tuple[tuple[ActionKeys, Place], ...]

    def get(self, key: str) -> tuple[Any, Place]:
        """A key's value, and where it was written."""
        keys, place = next(
            (layer for layer in self.layers if key in layer[0].model_fields_set), self.layers[0]
        )
        return getattr(keys, key), (*place, key)

    def items(self, key: str) -> dict[str, tuple[Any, Place]]:
        """Each item of the mapping under `key`, and where it was written. Its own override inherited ones."""
        return {
            name: (value, (*place, key, name))
            for keys, place in reversed(self.layers)
            for name, value in getattr(keys, key).items()
        }


def read_actions(context: CompileContext, keys: FightKeys) -> Iterator[ActionDef]:
    """Yield the actions in `keys`, the pack's `fight`. Those marked `last` come after the rest.

    `context` is the compiler's shared state, which collects any errors.
    """
    for name in sorted(keys.actions, key=lambda name: keys.actions[name].last):
        with context.recovering(place := ("fight", "actions", name)):
            names = [name]
            while like := keys.actions[names[-1]].like:
                if like not in keys.actions:
                    raise context.unknown((*place, "like"), "action", like, keys.actions)
                if like in names:
                    raise context.fault(
                        (*place, "like"), "this leads in a circle. Spell out one of the actions."
                    )
                names.append(like)
            yield ActionDef(name, tuple((keys.actions[name], ("fight", "actions", name)) for name in names))


def having(actions: Sequence[ActionDef], key: str) -> list[str]:
    """Return the names of the `actions` that have a yes or a formula under `key`."""
    return [action.name for action in actions if action.get(key)[0]]


def one_of(action: Node, names: Sequence[str]) -> Node:
    """Return a formula for whether the text `action` is one of `names`."""
    return terms.any_of(*(call("=", action, name) for name in names))


def by_action(
    scope: Scope,
    action: Node,
    actions: Sequence[ActionDef],
    value: Callable[[ActionDef], Term | None],
    otherwise: Term,
) -> Term:
    """Return a formula that branches on the row's action. Actions with the same value share a branch.

    Args:
        scope: The row's names.
        action: The name of the row's action.
        actions: The fight's actions.
        value: Gives an action's value, or None if it has none.
        otherwise: The value for those that have none.
    """
    groups: dict[tuple[Node, Node], tuple[Term, list[str]]] = {}
    faulty = False
    for it in actions:
        try:
            if (term := value(it)) is not None:
                groups.setdefault((term.node, term.key), (term, []))[1].append(it.name)
        except AlreadyReported:
            faulty = True
    if faulty:
        raise AlreadyReported
    groups.pop((otherwise.node, otherwise.key), None)
    return choose(scope, [(one_of(action, names), term) for term, names in groups.values()], otherwise)
