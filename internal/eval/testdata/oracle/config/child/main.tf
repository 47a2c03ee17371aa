variable "items" {
  type = list(object({ name = string, size = optional(number, 3) }))
}
variable "key" {
  type    = string
  default = 7
}
output "sizes" {
  value = var.items[*].size
}
output "key" {
  value = var.key
}
