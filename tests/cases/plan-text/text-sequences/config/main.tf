locals {
  inputs = {
    repeats     = ["a", "a", "b"]
    repeats2    = ["a", "b", "c"]
    repeats3    = ["c", "a", "a"]
    objects     = [{ a = 1 }, { a = 2 }]
    lists       = [[1], [2]]
    kinds       = [1, [1], null]
    lines       = "a\nb\nc\nd"
    shifted     = "a\nb\nc"
    swapped     = "a\nb\nc"
    two_objects = [{ a = 1 }, { a = 2 }, "x"]
    context     = [1, 2, 3, 4, 5, 6, 7, 8, 9]
    secret      = [sensitive("a"), "b", "c"]
  }
}
resource "terraform_data" "each" {
  for_each = toset(keys(local.inputs))
  input    = local.inputs[each.key]
}
