variable "name" {}
variable "archive" {}
resource "terraform_data" "named" {
  input = "${var.name}-x"
}
resource "terraform_data" "archive" {
  input = { name = var.name == "", filename = var.archive }
}
