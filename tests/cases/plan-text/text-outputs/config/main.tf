output "nothing" { value = null }
output "to_null" { value = 1 }
output "from_null" { value = null }
output "a_long_unchanged_name" { value = 1 }
output "é" { value = "" }
output "to_empty" { value = "a" }
output "lines" { value = "a\nb" }
output "hidden" {
  value     = "same"
  sensitive = false
}
output "shown" {
  value     = 1
  sensitive = true
}
output "gone" {
  value     = 1
  sensitive = true
}
output "unknown" { value = "a" }
