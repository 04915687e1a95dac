"""Makes small random configurations: a module that calls another, with the same fixture in both."""

from random import Random

from .expressions import fill
from .tree import Tree

FILE_BREAK = "# child\n"

# A type, and values that are likely to convert to it.
VARIABLES = [
    ("<type>", "<any>"),
    ("string", "<string>"),
    ("number", "<number>"),
    ("any", "<any>"),
    ("list(string)", "<strings>"),
    ("set(<type>)", "<sequence>"),
    ("list(any)", "<sequence>"),
    ("map(any)", "<mapping>"),
    ("map(string)", "<map>"),
    ("<object_type>", "<object>"),
    ("list(<object_type>)", "<objects>"),
    ("map(<object_type>)", "{ x = <object>, y = <object> }"),
]
VARIABLE_OPTIONS = ["", "", "sensitive = true", "nullable = false", "default = null"]
VALIDATIONS = ["", "", "", 'validation {\ncondition = var.v != null && <bool>\nerror_message = "No."\n}']
# A way to repeat a block, and the names that it brings.
REPETITIONS = [
    ("", ()),
    ("", ()),
    ("count = 2", ("count.index",)),
    ("count = <small>", ("count.index",)),
    ("count = <bool> ? 1 : 0", ("count.index",)),
    ('for_each = toset(["a", "b"])', ("each.key", "each.value")),
    ("for_each = <set>", ("each.key", "each.value")),
    ("for_each = <mapping>", ("each.key", "each.value")),
]
OUTPUT_OPTIONS = ["", "", "", "sensitive = true", 'precondition {\ncondition = local.bool || <bool>\nerror_message = "No."\n}']


def generate(random: Random) -> Tree:
    def block(pattern: str, names: tuple[str, ...] = ()) -> Tree:
        return fill(random, "block", pattern + "\n", random.choice([0] * 7 + [1]), names)

    def repeated(head: str, body: str, names: tuple[str, ...]) -> Tree:
        repetition, own_names = random.choice(REPETITIONS)
        return Tree("block", f"{head} {{\n<a><b>}}\n", (block(repetition), block(body, names + own_names)))

    def output(value: str, names: tuple[str, ...] = ()) -> Tree:
        return block(f'output "o" {{\nvalue = {value}\n{random.choice(OUTPUT_OPTIONS)}\n}}', names)

    type_, value = random.choice(VARIABLES)
    resource = ("terraform_data.r", "terraform_data.r[*]")
    blocks = [
        block("locals {\nl = <any>\n}"),
        repeated('resource "terraform_data" "r"', "input = <any>", ("local.l",)),
        repeated('module "child"', f'source = "./child"\nv = {value}', ()),
        block('resource "terraform_data" "seen" {\ninput = [module.child, <any>]\n}', resource),
        output("[<any>, module.child]", resource),
        Tree("break", FILE_BREAK),
        block(f'variable "v" {{\ntype = {type_}\n{random.choice(VARIABLE_OPTIONS)}\n{random.choice(VALIDATIONS)}\n}}'),
        repeated('resource "terraform_data" "r"', "input = [var.v, <any>]", ("var.v",)),
        output("var.v"),
    ]
    return Tree("configuration", "<block>" * len(blocks), tuple(blocks))
