"""What generated expressions can refer to: unknown, sensitive and ephemeral values, and files."""

EPHEMERAL = "var.ephemeral"

# `terraform_data` plans its output as an unknown of its input's type.
UNKNOWN_INPUTS = {
    "string": '"a"',
    "number": "1",
    "bool": "true",
    "strings": 'tolist(["a"])',
    "numbers": "tolist([1])",
    "string_set": 'toset(["a"])',
    "string_map": 'tomap({ a = "b" })',
    "tuple": '["a", 1]',
    "object": '{ a = "b", n = 1 }',
    "objects": 'tolist([{ a = "b", n = 1 }])',
}

DECLARATIONS = """
terraform {
  required_providers {
    terraform = { source = "terraform.io/builtin/terraform" }
  }
}

variable "ephemeral" {
  ephemeral = true
  default   = "a"
}
"""

SOURCE = "\n".join(
    [
        DECLARATIONS,
        *(f'resource "terraform_data" "{name}" {{ input = {value} }}' for name, value in UNKNOWN_INPUTS.items()),
        "locals {",
        *(f"  {name} = terraform_data.{name}.output" for name in UNKNOWN_INPUTS),
        "  any = jsondecode(terraform_data.string.output)",
        "}",
        "",
    ]
)

FILES = {
    "fixture.tf": SOURCE,
    "files/a.txt": "first\nsecond\n",
    "files/crlf.txt": "\ufeffone\r\ntwo\r\n",
    "files/empty": "",
    "files/deep/b.txt": "é",
    "files/deep/.hidden.json": '{"a": [1, null]}',
    "files/greeting.tftpl": "Hello, ${a}!\n",
    "files/whole.tftpl": "${a}",
    "files/loop.tftpl": "%{ for k, v in a ~}\n  ${k}=${v}\n%{ endfor ~}\n",
    "files/broken.tftpl": "${a",
    "files/self.tftpl": '${templatefile("files/self.tftpl", {})}',
}
