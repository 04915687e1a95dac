"""Lays out many expressions, or many configurations, as one configuration."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from . import fixture
from .configurations import FILE_BREAK
from .outcomes import planned_value
from .programs import Error, Files, Json

# Terraform parses a file again for each error in it, and one block for each expression is slow too.
EXPRESSIONS_PER_FILE = 20

# A plan shows no refinements, so these questions bring them out. Each is put to the value `X`.
QUESTIONS = [
    "jsonencode(X)",
    "X == null",
    'try(startswith(X, "a"), null)',
    "try(X > 0, null)",
    "try(X < 3, null)",
    "try(length(X) > 0, null)",
    "try(length(X) < 3, null)",
]


def types_output(name: str, subjects: Sequence[str]) -> list[str]:
    """A null takes on the type of the other branch, and a plan gives the type of a known output."""
    return [f'output "{name}" {{', "sensitive = true", "value = [", *(f"true ? null : {x}," for x in subjects), "]", "}"]


def types_in(document: Json, name: str) -> Json:
    _, types = document["planned_values"]["outputs"][name]["type"]
    return types


def module_files(modules: Mapping[str, str], calls: Sequence[str] = ("child",)) -> dict[str, str]:
    """The root calls each module, which may call its child by any of the names in `calls`."""
    files, installed = {}, []
    for name, text in modules.items():
        files[f"{name}.tf"] = f'module "{name}" {{ source = "./{name}" }}\n'
        files[f"{name}/main.tf"], files[f"{name}/child/main.tf"] = text.split(FILE_BREAK)
        installed.append({"Key": name, "Source": f"./{name}", "Dir": name})
        installed += [{"Key": f"{name}.{call}", "Source": "./child", "Dir": f"{name}/child"} for call in calls]
    # `terraform init` would write this, but not past a module with an error.
    return files | {".terraform/modules/modules.json": json.dumps({"Modules": installed})}


def blame_module(modules: Mapping[str, str], error: Error) -> tuple[str, str] | None:
    name, _, file = error.file.removesuffix(".tf").partition("/")
    return (modules[name], f"{file}:{error.line} {error.summary}") if name in modules else None


class Expressions:
    def __init__(self, inputs: Sequence[str]) -> None:
        starts = range(0, len(inputs), EXPRESSIONS_PER_FILE)
        self.groups = {f"g{start}": inputs[start : start + EXPRESSIONS_PER_FILE] for start in starts}

    def revisions(self) -> Sequence[Files]:
        return [fixture.FILES | {f"{name}.tf": self.source(name) for name in self.groups}]

    def source(self, name: str) -> str:
        """`blame` relies on the lines of the first two blocks."""
        group = self.groups[name]
        subjects = [
            f"ephemeralasnull(local.{name}[{index}])" if fixture.EPHEMERAL in text else f"local.{name}[{index}]"
            for index, text in enumerate(group)
        ]
        rows = (f"[X, {', '.join(QUESTIONS)}],".replace("X", subject) for subject in subjects)
        lines = [f"locals {{ {name} = [", *(f"{text}," for text in group), "] }"]
        lines += [f'resource "terraform_data" "{name}" {{ triggers_replace = [', *rows, "] }"]
        return "\n".join([*lines, *types_output(name, subjects), ""])

    def blame(self, error: Error) -> tuple[str, str] | None:
        group = self.groups.get(error.file.removesuffix(".tf"), [])
        places = [(text, f"line {line + 1}") for text in group for line in range(text.count("\n") + 1)]
        by_line = [None, None, *places, None, None, *((text, "a question") for text in group)]
        place = by_line[error.line] if error.line < len(by_line) else None
        return place and (place[0], f"{error.summary} in {place[1]}")

    def planned(self, document: Json) -> Iterator[Json]:
        changes = {change["name"]: change["change"] for change in document["resource_changes"]}
        for name in self.groups:
            for row, type_ in zip(planned_value(changes[name])["triggers_replace"], types_in(document, name), strict=True):
                yield {"value": row[0], "type": type_, "answers": row[1:]}


class Configurations:
    """Each becomes a module."""

    def __init__(self, inputs: Sequence[str]) -> None:
        self.modules = {f"m{index}": text for index, text in enumerate(inputs)}

    def revisions(self) -> Sequence[Files]:
        files = fixture.FILES | module_files(self.modules)
        for name in self.modules:
            files[f"{name}.tf"] += "\n".join([*types_output(name, [f"module.{name}"]), ""])
            files |= {f"{folder}/fixture.tf": fixture.SOURCE for folder in (name, f"{name}/child")}
        return [files]

    def blame(self, error: Error) -> tuple[str, str] | None:
        return blame_module(self.modules, error)

    def planned(self, document: Json) -> Iterator[Json]:
        changes: dict[str, Json] = defaultdict(dict)
        for change in document["resource_changes"]:
            if change["name"] not in fixture.UNKNOWN_INPUTS:
                _, name, address = change["address"].split(".", 2)
                changes[name][address] = planned_value(change["change"])
        return ({"type": types_in(document, name), **changes[name]} for name in self.modules)
