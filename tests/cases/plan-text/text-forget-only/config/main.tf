resource "terraform_data" "a" { input = { a = [1] } }
output "a" { value = 1 }
