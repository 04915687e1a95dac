resource "terraform_data" "a" {}
resource "terraform_data" "b" {}
removed {
  from = terraform_data.c
  lifecycle { destroy = false }
}
