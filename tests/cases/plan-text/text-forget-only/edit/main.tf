removed {
  from = terraform_data.a
  lifecycle { destroy = false }
}
output "a" { value = 2 }
