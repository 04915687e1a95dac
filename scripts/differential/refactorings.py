"""Makes small modules that are edited between an apply and the next plan. «a→b» is a before, and b after."""

from dataclasses import dataclass
from random import Random

from .configurations import FILE_BREAK
from .tree import Tree


@dataclass(frozen=True)
class Repetition:
    argument: str
    # One of the instance keys that it may give.
    key: str
    # Takes an attribute of every instance.
    gather: str


SINGLE = Repetition("", "", "{0}.{1}")
REPETITIONS = [
    *[SINGLE] * 4,
    *(Repetition(f"count = {count}", f"[{count // 2}]", "{0}[*].{1}") for count in (0, 1, 2, 2)),
    *(
        Repetition(f'for_each = toset(["a", "{key}"])', f'["{key}"]', "{{ for k, v in {0} : k => v.{1} }}")
        for key in "abc"
    ),
]
VALUES = ["1", "«1→2»", "«null→1»", '{ k = "«a→b»", l = 1 }', 'tomap({ k = "«a→b»"«→, l = "c"» })', "«→sensitive»(1)"]
IGNORED = ["all", "[input]", "[triggers_replace]", '[input["k"]]', '[input["l"]]', "[input.k]", "[input, triggers_replace]"]
REMOTE_STATE = 'backend = "local"\nconfig = { path = "remote.tfstate" }'


def generate(random: Random) -> Tree:
    blocks: list[Tree] = []
    earlier: list[tuple[str, str]] = []
    for name in "abc"[: random.randint(1, 3)]:
        blocks += declare(random, name, earlier)
    child = [Tree("block", 'variable "v" { default = null }\noutput "output" { value = local.x }\noutput "id" { value = 1 }\n')]
    child += declare(random, "x", [("var.v", "")], may_call=False)
    parts = [*blocks, Tree("break", FILE_BREAK), *child]
    return Tree("configuration", "<block>" * len(parts), tuple(parts))


def declare(random: Random, name: str, earlier: list[tuple[str, str]], may_call: bool = True) -> list[Tree]:
    """A resource or a module call, which a local of the same name stands for.

    `earlier` has the values that it may use, each with the address of its block after the edit, if any.
    """

    def sometimes(chance: float, text: str) -> Tree:
        return Tree("option", f"{text}\n" if random.random() < chance else "")

    def value() -> str:
        return random.choice(earlier)[0] if earlier and random.random() < 0.6 else random.choice(VALUES)

    is_call = may_call and random.random() < 0.3
    prefix, head = ("module", "module") if is_call else ("terraform_data", 'resource "terraform_data"')
    fate = random.choice(["kept"] * 5 + ["renamed"] * 2 + ["added", "dropped"])
    new_name = name + "2" if fate == "renamed" else name
    old, new = f"{prefix}.{name}", f"{prefix}.{new_name}"
    was = random.choice(REPETITIONS)
    now = was if random.random() < 0.5 else random.choice(REPETITIONS)
    other = random.choice([address for _, address in earlier if address] or [""])

    depends_on = sometimes(0.3 if other else 0, f"«→depends_on = [{other}]»")
    if is_call:
        body, options = 'source = "./child"\n<option><option>', [sometimes(0.7, f"v = {value()}"), depends_on]
    else:
        trigger = other + random.choice(["", "", ".output", ".id", "[0]", '["a"].input'])
        body = "<option><option><option>lifecycle {\n<option><option><option><option>}\n"
        options = [
            sometimes(0.8, f"input = {value()}"),
            sometimes(0.4, f"triggers_replace = {value()}"),
            depends_on,
            sometimes(0.3, f"create_before_destroy = {random.choice(['true', '«true→false»', '«false→true»'])}"),
            sometimes(0.03, "prevent_destroy = true"),
            sometimes(0.25, f"ignore_changes = {random.choice(IGNORED)}"),
            sometimes(0.3 if other.startswith("terraform_data") else 0, f"«→replace_triggered_by = [{trigger}]»"),
        ]
    block = f'{head} "«{name}→{new_name}»" {{\n«{was.argument}→{now.argument}»\n{body}}}\n'
    attribute = random.choice(["id", "output"])
    before = "null" if fate == "added" else was.gather.format(old, attribute)
    after = "null" if fate == "dropped" else now.gather.format(new, attribute)
    from_key, to_key = random.choice([("", ""), (was.key, now.key)])
    has_moved = fate != "dropped" and old + from_key != new + to_key
    removed = f"removed {{\nfrom = {old}\nlifecycle {{ destroy = {random.choice(['true', 'false'])} }}\n}}"
    read = f'data "terraform_remote_state" "{name}" {{\n{REMOTE_STATE}\n'
    read += random.choice([f"«→depends_on = [{new}]»", f"defaults = {{ a = local.{name} }}"])
    earlier.append((f"local.{name}", "" if fate == "dropped" else new))
    return [
        Tree("block", {"added": f"«→{block}»", "dropped": f"«{block}→»"}.get(fate, block), tuple(options)),
        Tree("block", f"locals {{ {name} = «{before}→{after}» }}\n"),
        sometimes(0.7 if has_moved else 0, f"«→moved {{\nfrom = {old}{from_key}\nto = {new}{to_key}\n}}»"),
        sometimes(0.5 if fate == "dropped" else 0, f"«→{removed}»"),
        sometimes(0 if fate == "dropped" else 0.2, read + "\n}"),
    ]
