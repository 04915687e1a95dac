provider "template" {
  no_api = true
}

# From version 2, templates are in today's language, whatever Terraform runs the provider.
data "template_file" {
  computed_locally = true
  fill             = { rendered = templatestring(template, vars), id = sha256(rendered) }
}

data "template_cloudinit_config" {
  fill = {
    rendered = base64_encode ? base64encode(join("\n", part[*].content)) : join("\n", part[*].content)
    id       = tostring(crc32(rendered))
  }
}

resource "template_file" {
  fill = { rendered = templatestring(template, vars), id = sha256(rendered) }
}
