"""Finds the inputs on which the two programs differ, and shrinks them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .expressions import SIMPLEST
from .outcomes import Batch, Outcome, observe
from .programs import Program
from .tree import Tree

# Go walks a map in random order, and a few of Terraform's answers depend on that.
SECOND_OPINIONS = 4


@dataclass(frozen=True)
class Difference:
    terraform: Outcome
    planscope: Outcome


@dataclass(frozen=True)
class Comparison:
    terraform: Program
    planscope: Program
    batch_type: type[Batch]
    batch_size: int

    def outcomes(self, program: Program, inputs: Sequence[str]) -> dict[str, Outcome]:
        outcomes: dict[str, Outcome] = {}
        for start in range(0, len(inputs), self.batch_size):
            outcomes |= observe(program, self.batch_type, inputs[start : start + self.batch_size])
        return outcomes

    def differences(self, theirs: dict[str, Outcome]) -> dict[str, Difference]:
        ours = self.outcomes(self.planscope, list(theirs))
        return {text: Difference(theirs[text], ours[text]) for text in theirs if theirs[text] != ours[text]}

    def steady(self, differences: dict[str, Difference]) -> dict[str, Difference]:
        """Leaves out the inputs on which Terraform gives Planscope's answer at another try."""
        for _ in range(SECOND_OPINIONS):
            again = self.outcomes(self.terraform, list(differences))
            differences = {text: both for text, both in differences.items() if again[text] != both.planscope}
        return differences

    def shrink(self, trees: Iterable[Tree], known: dict[str, Difference]) -> dict[str, Difference]:
        """Each round tries every one-step simplification of every input in the same few plans."""
        known, smallest = dict(known), {}
        shrinking = {tree.text: tree for tree in trees}
        while shrinking:
            candidates = {
                text: [smaller for smaller in tree.simpler(SIMPLEST) if len(smaller.text) < len(text)]
                for text, tree in shrinking.items()
            }
            fresh = {tree.text for group in candidates.values() for tree in group} - known.keys()
            known |= self.differences(self.outcomes(self.terraform, sorted(fresh)))
            shrinking = {}
            for text, group in candidates.items():
                if failing := [tree for tree in group if tree.text in known]:
                    best = min(failing, key=lambda tree: len(tree.text))
                    shrinking[best.text] = best
                else:
                    smallest[text] = known[text]
        return smallest
