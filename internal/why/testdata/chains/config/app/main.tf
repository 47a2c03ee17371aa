variable "settings" {}
resource "terraform_data" "server" {
  triggers_replace = var.settings.image
  input            = var.settings.size
}
output "id" {
  value = terraform_data.server.id
}
output "size" {
  value = terraform_data.server.input
}
