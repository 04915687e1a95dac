variable "n" { default = 5 }
variable "f" { default = 1.5 }
variable "yes" { default = true }
variable "no" { default = false }
variable "s" { default = "Hello wide wörld" }
variable "blank" { default = "" }
variable "l" { default = ["b", "a", "", "b"] }
variable "none" { default = [] }
variable "numbers" { default = [3, 1.0, 0x10] }
variable "rows" { default = [{ k = "v" }, { k = true }] }
variable "m" { default = { a = "1", b = "two" } }
variable "deep" {
  default = {
    x = ["p", "q"]
    y = ["q"]
  }
}
variable "nested" {
  default = {
    inner {
      k = "v"
    }
  }
}

resource "null_resource" "later" {
  count = 2

  triggers {
    a = "${count.index + 7}"
  }
}
