provider "kubernetes" {
  locals = { scope = "${host} ${config_context}" }
  shapes = {
    id               = join("/", compact([try(metadata[0].namespace, ""), metadata[0].name]))
    uid              = new_uuid()
    resource_version = digits(6)
    generation       = 1
  }
}

resource "*" {
  fill = { "metadata.name" = "${generate_name}${letters(5)}" }
}
