provider "null" {
  no_api = true
}

resource "null_resource" {
  replace_if = { triggers = !known(new) || without_nulls(old) != without_nulls(new) }
  fill       = { id = digits(18) }
}

data "null_data_source" {
  computed_locally = true
  fill             = { id = "static", outputs = inputs, random = digits(18), has_computed_default = "default" }
}
