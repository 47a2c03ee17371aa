terraform {
  required_providers {
    random = { source = "hashicorp/random" }
  }
}
variable "unset" {
  default = null
}
resource "random_id" "i" {
  byte_length = 2
}
