"""Makes random expressions, most of them well-typed."""

import re
from pathlib import Path
from random import Random

from . import literals
from .tree import HOLE, Tree

WRONG_KIND_RATE = 0.025
COMMON_FORM_RATE = 0.2
SPREAD_RATE = 0.4
LOOP_NAMES = ("v", "v", "v", "k", "k", "v.a")
# Operands that could ask for an absurd amount of work, or for a different language, keep their kind.
FIXED_KINDS = {"small", "type", "object_type", "path", "file", "charset"}
EDIT_KINDS = {"edit", "record", "item", "row", "word", "words", "lines"}
VALUE_KINDS = ["any", "string", "number", "bool", "strings", "numbers", "set", "map", "object", "objects", "sequence"]


def read_grammar() -> dict[str, list[str]]:
    grammar: dict[str, list[str]] = {}
    ways: list[str] = []
    for line in Path(__file__).with_name("grammar.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith(" "):
            ways += line.strip().split(" ¦ ")
        elif line.endswith(":"):
            ways = grammar[line.removesuffix(":")] = []
    return grammar


GRAMMAR = read_grammar()
SIMPLEST = {kind: ways[0] for kind, ways in GRAMMAR.items()} | dict.fromkeys(literals.STRINGS, '"a"') | {"option": ""}


def generate(random: Random) -> Tree:
    # Kinds with more ways need more tries.
    (kind,) = random.choices(VALUE_KINDS, [len(GRAMMAR[kind]) for kind in VALUE_KINDS])
    tree = expression(random, kind, random.choice([1, 1, 2, 2, 3, 4]))
    return spread(tree) if random.random() < SPREAD_RATE else tree


def generate_edit(random: Random) -> Tree:
    """One in parentheses forces a replacement."""
    tree = expression(random, "edit", random.choice([1, 2, 2, 3]))
    return Tree("edit", "(<edit>)", (tree,)) if random.random() < 0.25 else tree


def spread(tree: Tree) -> Tree:
    """Breaks lines between the parts, so that an error's line tells which part it points at."""
    pattern = tree.pattern
    if tree.children and not {'"', "{"} & set(pattern):
        pattern = re.sub(r"([(\[,] ?| \S{1,2} )(?=<)", r"\1\n", pattern)
        pattern = re.sub(r">(?=[)\]])", ">\n", pattern)
    return Tree(tree.kind, pattern, tuple(map(spread, tree.children)))


def expression(random: Random, kind: str, depth: int, names: tuple[str, ...] = ()) -> Tree:
    """`names` are references that may stand in for any value."""
    if kind in literals.STRINGS:
        return Tree(kind, literals.quoted(literals.STRINGS[kind](random)))
    may_be_name = kind in VALUE_KINDS if names == LOOP_NAMES else names and kind == "any"
    if may_be_name and random.random() < (0.6 if depth <= 0 else 0.25):
        return Tree(kind, random.choice(names))
    ways = GRAMMAR["every"] if kind in VALUE_KINDS and random.random() < COMMON_FORM_RATE else GRAMMAR[kind]
    branching = [way for way in ways if HOLE.search(way)]
    leaves = [way for way in GRAMMAR[kind] if not HOLE.search(way) or HOLE.fullmatch(way)]
    pattern = random.choice(branching if branching and depth > 0 else leaves)
    return fill(random, kind, pattern, depth if HOLE.fullmatch(pattern) else depth - 1, names)


def fill(random: Random, kind: str, pattern: str, depth: int, names: tuple[str, ...] = ()) -> Tree:
    children = []
    for hole, in_loop in HOLE.findall(pattern):
        wanted = kind if hole == "same" else hole
        if kind not in EDIT_KINDS and wanted not in FIXED_KINDS and random.random() < WRONG_KIND_RATE:
            wanted = "any"
        children.append(expression(random, wanted, depth - random.choice([0, 0, 1]), LOOP_NAMES if in_loop else names))
    return Tree(kind, pattern, tuple(children))
