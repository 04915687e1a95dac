"""Learns what a program makes of each of many inputs, in a few plans."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from .programs import CrashError, Error, Files, Json, Program


@dataclass(frozen=True)
class Outcome:
    """Error headlines, or else what was planned. Details never count, as Planscope words its own."""

    errors: frozenset[str] = frozenset()
    planned: Json = None
    crashed: bool = False
    detail: str = field(default="", compare=False)

    def __str__(self) -> str:
        if self.errors or self.crashed:
            return f"{' + '.join(sorted(self.errors)) or 'crash'}: {self.detail[:200]!r}"
        return show(self.planned)


class Batch(Protocol):
    """Many inputs in one configuration."""

    def __init__(self, inputs: Sequence[str]) -> None: ...

    def revisions(self) -> Sequence[Files]:
        """One to plan, or one to apply and one to plan after that."""

    def blame(self, error: Error) -> tuple[str, str] | None:
        """The input that an error belongs to, and the error as it is compared."""

    def planned(self, document: Json) -> Iterable[Json]:
        """What a plan holds for each input, in order."""


def observe(program: Program, batch_type: type[Batch], inputs: Iterable[str]) -> dict[str, Outcome]:
    """Errors hide values, so this plans again without the inputs that failed until a plan passes."""
    outcomes: dict[str, Outcome] = {}
    remaining = list(dict.fromkeys(inputs))
    while remaining:
        batch = batch_type(remaining)
        try:
            plan = program.plan(batch.revisions())
            outcomes |= failures(batch, plan.errors)
        except CrashError as crash:
            if len(remaining) == 1:
                return outcomes | {remaining[0]: Outcome(crashed=True, detail=str(crash).strip())}
            half = len(remaining) // 2
            return outcomes | observe(program, batch_type, remaining[:half]) | observe(program, batch_type, remaining[half:])
        if not plan.errors:
            outcomes |= {text: Outcome(planned=found) for text, found in zip(remaining, batch.planned(plan.document), strict=True)}
        remaining = [text for text in remaining if text not in outcomes]
    return outcomes


def failures(batch: Batch, errors: list[Error]) -> dict[str, Outcome]:
    outcomes: dict[str, Outcome] = {}
    for error in errors:
        blamed = batch.blame(error)
        if blamed is None:
            raise CrashError(str(error))
        text, headline = blamed
        earlier = outcomes.get(text, Outcome(detail=error.detail))
        outcomes[text] = Outcome(earlier.errors | {headline}, detail=earlier.detail)
    return outcomes


def planned_value(change: Json) -> Json:
    """A change's `after`, with what is unknown or sensitive written in place."""
    return merge(change.get("after"), change.get("after_unknown"), change.get("after_sensitive"))


def merge(value: Json, unknown: Json, sensitive: Json) -> Json:
    if sensitive is True:
        return ("sensitive", merge(value, unknown, None))
    if unknown is True:
        return ("unknown",)
    if isinstance(value, list):
        blanks = [None] * len(value)
        return [merge(*parts) for parts in zip(value, unknown or blanks, sensitive or blanks, strict=False)]
    if isinstance(value, dict):
        unknown, sensitive = unknown or {}, sensitive or {}
        return {key: merge(value.get(key), unknown.get(key), sensitive.get(key)) for key in sorted({*value, *unknown})}
    # Python takes `True` and `1` for equal.
    return (str(value).lower(),) if isinstance(value, bool) else value


def show(value: Json) -> str:
    if isinstance(value, tuple):
        return " ".join([value[0], *map(show, value[1:])])
    if isinstance(value, list):
        return f"[{', '.join(map(show, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key}: {show(item)}' for key, item in value.items())}}}"
    return "null" if value is None else repr(value) if isinstance(value, str) else str(value)
