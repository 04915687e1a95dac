locals {
  inputs = {
    big         = 0.1000000000000000000001
    empty_to    = "x"
    to_empty    = ""
    null_empty  = ""
    empty_null  = null
    escapes     = "\u001b[31m\u2028\ue000\r"
    to_lines    = "one\ntwo\n"
    from_lines  = "a"
    only_break  = "a\n\n"
    null_lines  = { a = "x\ny", b = null, c = "{}", d = null }
    to_json     = "{\"a\":1}"
    from_json   = "a\nb"
    json_kind   = "{}"
    json_empty  = { a = "{ }", b = "[1]", d = "{}" }
    json_number = "[1, 12345678901234567891, 0]"
    json_nested = jsonencode({ doc = jsonencode({ a = 2 }), text = "a\nc", name = "n", tags = { a = 1 }, "a b" = null, "é" = 2, "1a" = 2, "a-b" = 2 })
    json_junk   = "[1] [2]"
    same_length = ["b", "c", "d"]
    reorder     = ["d", "c", "b", "a"]
    mixed       = [{ a = 2 }, [2], 2, "x", { b = 2 }, { c = 1 }]
    shorter     = [{ a = 2 }, { a = 4 }]
    longer      = [{ a = 2 }, { a = 4 }, { a = 5 }]
    nulls       = [1, null]
    emptied     = { l = [], m = {}, k = {}, n = null, o = {} }
    typed_list  = tolist(["a", "x", "c"])
    typed_map   = tomap({ a = "1", c = "" })
    secret_on   = { a = sensitive("x"), b = sensitive("y"), c = "x", d = "y", e = sensitive(null), g = sensitive(1) }
    secret_list = [sensitive("a"), "b", "c", sensitive("d")]
    unknown_in  = { a = terraform_data.new.id, b = terraform_data.new.id, l = ["a", terraform_data.new.id], n = terraform_data.new.id, m = [terraform_data.new.id, "a"] }
    unknown_sec = sensitive(terraform_data.new.id)
    unknown_all = terraform_data.new.id
    null_to_unk = terraform_data.new.id
  }
}
resource "terraform_data" "new" {}
resource "terraform_data" "each" {
  for_each = toset(keys(local.inputs))
  input    = local.inputs[each.key]
}
resource "terraform_data" "forced" {
  for_each         = { a = "[ 1]", b = "[2]", c = "a\nc", d = [2], e = { a = 2 }, f = "1", g = null, h = 1, i = "[1]", j = sensitive(2), k = terraform_data.new.id }
  triggers_replace = each.value
}
