locals {
  inputs = {
    big         = 12345678901234567890123
    empty_to    = ""
    to_empty    = "x"
    null_empty  = null
    empty_null  = ""
    escapes     = "a\tb\u0007\u007f\u00a0é\u200b\u00ad\U0001F600\"\\$${x}"
    to_lines    = "one"
    from_lines  = "  a\n\n\tb \r\nc\n\n"
    only_break  = "a\n"
    null_lines  = { a = null, b = "x\ny", c = null, d = "[1]" }
    to_json     = "text"
    from_json   = "[1]"
    json_kind   = "[1]"
    json_empty  = { a = "{}", b = "[]", c = "[]" }
    json_number = "[1.0, 12345678901234567890, -0]"
    json_nested = jsonencode({ doc = jsonencode({ a = 1 }), text = "a\nb", name = "n", tags = { a = 1 }, "a b" = 1, "é" = 1, "1a" = 1, "a-b" = 1 })
    json_junk   = "{} x"
    same_length = ["a", "b", "c"]
    reorder     = ["a", "b", "c", "d"]
    mixed       = [1, { a = 1 }, [1], "x", { b = 1 }]
    shorter     = [{ a = 1 }, { a = 2 }, { a = 3 }]
    longer      = [{ a = 1 }, { a = 3 }]
    nulls       = [null, 1, null]
    emptied     = { l = [1], m = { a = 1 }, k = [], n = [], o = null }
    typed_list  = tolist(["a", "b", "c"])
    typed_map   = tomap({ a = "1", b = "2" })
    secret_on   = { a = "x", b = "x", c = sensitive("x"), d = sensitive("x"), e = null, f = sensitive(1) }
    secret_list = ["a", sensitive("b"), "c"]
    unknown_in  = { a = 1, l = ["a", "b"], n = null, m = ["a"] }
    unknown_sec = "a"
    unknown_all = { name = "a", l = [] }
    null_to_unk = null
  }
}

resource "terraform_data" "each" {
  for_each = toset(keys(local.inputs))
  input    = local.inputs[each.key]
}
resource "terraform_data" "forced" {
  for_each         = { a = "[1]", b = "[1]", c = "a\nb", d = [1], e = { a = 1 }, f = 1, g = 1, h = null, i = "a", j = sensitive(1), k = 1 }
  triggers_replace = each.value
}
