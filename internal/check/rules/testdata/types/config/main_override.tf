variable "overridden" {
  type = string
}
locals {
  replaced = 1 == 1
}
