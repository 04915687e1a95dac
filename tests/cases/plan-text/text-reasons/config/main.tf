resource "terraform_data" "counted" { count = 2 }
resource "terraform_data" "keyed" { for_each = toset(["a", "b<\"é>"]) }
resource "terraform_data" "now_keyed" {  }
resource "terraform_data" "was_keyed" { for_each = { a = 1 } }
resource "terraform_data" "source" { input = 1 }
resource "terraform_data" "triggered" {
  lifecycle {
    replace_triggered_by  = [terraform_data.source]
    create_before_destroy = true
  }
}
resource "terraform_data" "lost" {}

