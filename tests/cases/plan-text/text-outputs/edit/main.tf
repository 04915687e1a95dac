output "nothing" { value = null }
output "to_null" { value = null }
output "from_null" { value = 1 }
output "a_long_unchanged_name" { value = 1 }
output "é" { value = "a" }
output "to_empty" { value = "" }
output "lines" { value = "a\nc" }
output "hidden" {
  value     = "same"
  sensitive = true
}
output "shown" {
  value     = 2
  sensitive = false
}
output "time" { value = [timestamp(), { at = timestamp() }] }
output "unknown" { value = timestamp() }
