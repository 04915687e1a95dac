"""Configurations and output of any size, to time."""

import json

AWS_PROVIDER = """provider "aws" {
  region                      = "us-east-1"
  access_key                  = "mock"
  secret_key                  = "mock"
  skip_credentials_validation = true
  skip_requesting_account_id  = true
  skip_metadata_api_check     = true
}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}
"""

SERVICE = """
variable "service_N" {
  description = "The settings of one service"
  type = object({
    enabled = optional(bool, ENABLED)
    ports   = optional(list(number), [80, 443])
    tags    = optional(map(string), {})
  })
  default = {}
}

locals {
  name_N = format("%s-%03d", "service", N)
  tags_N = merge({ Name = local.name_N }, var.service_N.tags)
}

resource "aws_subnet" "service_N" {
  count      = var.service_N.enabled ? 2 : 0
  vpc_id     = aws_vpc.main.id
  cidr_block = cidrsubnet(aws_vpc.main.cidr_block, 10, N * 2 + count.index)
  tags       = local.tags_N
}

resource "aws_security_group" "service_N" {
  count  = var.service_N.enabled ? 1 : 0
  name   = local.name_N
  vpc_id = aws_vpc.main.id

  dynamic "ingress" {
    for_each = toset(var.service_N.ports)
    content {
      from_port   = ingress.value
      to_port     = ingress.value
      protocol    = "tcp"
      cidr_blocks = aws_subnet.service_N[*].cidr_block
    }
  }
}

resource "aws_sqs_queue" "service_N" {
  count = var.service_N.enabled ? 1 : 0
  name  = local.name_N
  tags  = local.tags_N
}

output "queue_N" {
  description = "The queue of the service, if it is enabled"
  value       = try(aws_sqs_queue.service_N[0].arn, null)
}
"""


def aws_module(lines: int) -> str:
    """As in public modules, most of a long one is switched off."""
    numbers = range(lines // SERVICE.count("\n"))
    services = (SERVICE.replace("ENABLED", json.dumps(n % 8 == 0 or n < 2)) for n in numbers)
    numbered = (text.replace("_N", f"_{n}").replace(", N", f", {n}") for n, text in enumerate(services))
    return "# A module\n" + AWS_PROVIDER + "".join(numbered)


def instances(count: int) -> str:
    keys = f'flatten([for a in range({-(-count // 100)}) : [for b in range({min(count, 100)}) : "${{a}}-${{b}}"]])'
    return f'# Instances\nresource "terraform_data" "item" {{\n  for_each = toset({keys})\n  input    = upper(each.key)\n}}\n'


def servers(count: int) -> str:
    """A type with many attributes."""
    arguments = 'ami = "ami-1"\n  instance_type = "t3.micro"\n  tags = { Name = "n${count.index}" }'
    return f'resource "aws_instance" "server" {{\n  count = {count}\n  {arguments}\n}}\n'


def set_elements(count: int) -> str:
    rule = '  ingress {{\n    from_port = {0}\n    to_port   = {0}\n    protocol  = "tcp"\n  }}\n'
    return 'resource "aws_security_group" "wide" {\n' + "".join(map(rule.format, range(count))) + "}\n"


def nested(width: int) -> str:
    branch = '    key{0} = {{ list = [{{ a = {0} }}, {{ a = 0 }}], map = {{ b = "{0}" }} }}\n'
    return 'resource "terraform_data" "wide" {\n  input = {\n' + "".join(map(branch.format, range(width))) + "  }\n}\n"


def pasted_plan(resources: int) -> str:
    change = """  # example_thing.item["{0}"] will be updated in-place
  ~ resource "example_thing" "item" {{
        id   = "{0}"
      ~ size = {0} -> 0
    }}

"""
    body = "".join(map(change.format, range(1, resources + 1)))
    return f"Terraform will perform the following actions:\n\n{body}Plan: 0 to add, {resources} to change, 0 to destroy.\n"
