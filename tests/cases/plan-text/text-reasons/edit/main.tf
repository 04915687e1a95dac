resource "terraform_data" "counted" { count = 1 }
resource "terraform_data" "keyed" { for_each = toset(["a"]) }
resource "terraform_data" "now_keyed" { for_each = {} }
resource "terraform_data" "was_keyed" {  }
resource "terraform_data" "source" { input = 2 }
resource "terraform_data" "triggered" {
  lifecycle {
    replace_triggered_by  = [terraform_data.source]
    create_before_destroy = true
  }
}
moved {
  from = terraform_data.lost
  to   = terraform_data.nowhere
}
import {
  to = terraform_data.imported
  id = "a\"b"
}
resource "terraform_data" "imported" {}
import {
  to = terraform_data.changed
  id = "c"
}
resource "terraform_data" "changed" { input = 1 }
import {
  to = terraform_data.replaced
  id = "d"
}
resource "terraform_data" "replaced" { triggers_replace = 1 }
