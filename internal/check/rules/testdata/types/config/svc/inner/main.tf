variable "index" {}
variable "limit" {}
variable "mode" {
  nullable = false
  default  = "0"
}
resource "terraform_data" "this" {
  input = var.limit == 1 # finding: mixed-type-comparison
}
output "index" {
  value = var.index
}
output "mode" {
  value = var.mode == 0 # finding: mixed-type-comparison
}
