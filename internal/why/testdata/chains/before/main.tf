variable "images" {
  default = { eu = "v1", us = "v1", ap = "v1" }
}
variable "size" {
  default = "small"
}
variable "unrelated" {
  default = "same"
}
variable "token" {
  sensitive = true
  default   = { value = "CANARY-old-token" }
}
locals {
  defaults = { size = var.size, owner = var.unrelated }
  apps     = { for region, image in var.images : region => merge(local.defaults, { image = image }) }
  ids      = { for region, app in module.app : region => app.id }
  header   = "Bearer ${upper(var.token.value)}"
}
module "app" {
  source   = "./app"
  for_each = local.apps
  settings = each.value
}
resource "terraform_data" "dns" {
  for_each = toset(["eu", "us"])
  input    = lookup(local.ids, each.key, var.unrelated)
}
resource "terraform_data" "sized" {
  input = module.app["eu"].size
}
resource "terraform_data" "follower" {
  for_each = terraform_data.dns
  lifecycle {
    replace_triggered_by = [terraform_data.dns[each.key].input]
  }
}
resource "terraform_data" "client" {
  input = { header = local.header, name = var.unrelated }
}
resource "terraform_data" "stamped" {
  input = timestamp()
}
resource "terraform_data" "unset" { input = 1 }
output "eu" {
  value = terraform_data.dns["eu"].output
}
