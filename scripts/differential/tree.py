"""Generated source text, kept as a tree so that it can be shrunk."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

# `<string>` is a hole for an expression of that kind. In `<string!>` a loop's `k` and `v` are in scope.
HOLE = re.compile(r"<(\w+)(!?)>")
# These end in a comma, so neither they nor their parts can take another's place.
FRAGMENTS = {"item", "row", "words"}


@dataclass(frozen=True)
class Tree:
    kind: str
    pattern: str
    children: tuple["Tree", ...] = ()

    @cached_property
    def text(self) -> str:
        children = iter(self.children)
        return HOLE.sub(lambda _: next(children).text, self.pattern) if self.children else self.pattern

    def simpler(self, simplest: Mapping[str, str]) -> Iterator["Tree"]:
        """The trees one step smaller: somewhere a child, or the simplest of its kind, takes a node's place."""
        if self.kind in simplest:
            yield from (child for child in self.children if child.kind in simplest and not {child.kind, self.kind} & FRAGMENTS)
            yield Tree(self.kind, simplest[self.kind])
        for index, child in enumerate(self.children):
            for smaller in child.simpler(simplest):
                yield Tree(self.kind, self.pattern, (*self.children[:index], smaller, *self.children[index + 1 :]))
