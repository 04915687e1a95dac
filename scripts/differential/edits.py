"""Lays out many edits as two configurations, and compares the text of the plan between them."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from . import fixture
from .batches import blame_module, module_files
from .programs import Error, Files, Json

EDIT = re.compile("«([^«»→]*)→([^«»→]*)»")
NAME = re.compile(r"\be\d{4}\b")
UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
# Planscope writes these as escapes on purpose.
CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]|\r(?!\n)")
# Where the text of a resource or an output starts, or where the last of either ends.
TEXT_BREAK = re.compile(r"\n(?=\n ? # |  [-+~] e\d{4} |\n[A-Z])")
REMOTE_STATE = json.dumps({"version": 4, "serial": 1, "lineage": "a", "outputs": {"b": {"value": 1, "type": "number"}}})


def sides(files: Files) -> list[dict[str, str]]:
    """The files before their edits, and after."""

    def choose(text: str, side: int) -> str:
        while EDIT.search(text):
            text = EDIT.sub(f"\\{side}", text)
        return text

    return [{path: choose(text, side) for path, text in files.items()} for side in (1, 2)]


def plan_texts(names: Iterable[str], document: Json) -> Iterator[Json]:
    text = CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", UUID.sub("ID", document["text"]))
    texts: dict[str, str] = defaultdict(str)
    for part in TEXT_BREAK.split(text):
        if part.lstrip("\n").startswith(" ") and (name := NAME.search(part)):
            texts[name[0]] += "\n" + part.replace(name[0], "e").strip("\n")
    return ((texts[name],) for name in names)


class Values:
    """Each becomes an argument of a resource, and an output."""

    def __init__(self, inputs: Sequence[str]) -> None:
        self.values = {f"e{index:04}": text for index, text in enumerate(inputs)}

    def revisions(self) -> Sequence[Files]:
        before, after = sides({f"{name}.tf": self.source(name, value) for name, value in self.values.items()})
        return [before, fixture.FILES | after]

    @staticmethod
    def source(name: str, value: str) -> str:
        argument = "triggers_replace" if value.startswith("(") else "input"
        resource = f'resource "terraform_data" "{name}" {{ {argument} = local.{name} }}'
        output = "" if "sensitive" in value else f'output "{name}" {{ value = local.{name} }}'
        return f"locals {{ {name} = {value} }}\n{resource}\n{output}\n"

    def blame(self, error: Error) -> tuple[str, str] | None:
        text = self.values.get(error.file.removesuffix(".tf"))
        return None if text is None else (text, error.summary)

    def planned(self, document: Json) -> Iterator[Json]:
        return plan_texts(self.values, document)


class Refactorings:
    """Each becomes a module."""

    def __init__(self, inputs: Sequence[str]) -> None:
        self.modules = {f"e{index:04}": text for index, text in enumerate(inputs)}

    def revisions(self) -> Sequence[Files]:
        return sides(module_files(self.modules, ["a", "a2", "b", "b2", "c", "c2"]) | {"remote.tfstate": REMOTE_STATE})

    def blame(self, error: Error) -> tuple[str, str] | None:
        # An error with no place may name the module.
        if not error.file and (name := NAME.search(error.summary)):
            return self.modules[name[0]], NAME.sub("e", error.summary)
        return blame_module(self.modules, error)

    def planned(self, document: Json) -> Iterator[Json]:
        return plan_texts(self.modules, document)
