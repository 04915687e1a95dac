locals {
  inputs = {
    repeats     = ["b", "a", "b"]
    repeats2    = ["c", "a", "a"]
    repeats3    = ["a", "b", "c"]
    objects     = [{ a = 2 }, { a = 1 }]
    lists       = [[2], [1]]
    kinds       = ["1", { a = 1 }, 2]
    lines       = "x\ny\nc\ne"
    shifted     = "b\nc\nd"
    swapped     = "c\na\nb"
    two_objects = [{ a = 3 }, "x"]
    context     = [1, 2, 0, 4, 5, 0, 7, 8, 9]
    secret      = [sensitive("a"), "x", "c"]
  }
}
resource "terraform_data" "each" {
  for_each = toset(keys(local.inputs))
  input    = local.inputs[each.key]
}
