terraform {
  required_providers {
    random = { source = "hashicorp/random", version = ">= 3.0.0", configuration_aliases = [random.named] }
  }
}
variable "name" {
  description = "A name."
  validation {
    condition     = var.name != ""
    error_message = "Empty."
  }
}
resource "random_pet" "p" {
  provider = random.named
  prefix   = var.name
}
module "b" {
  source = "./b"
}
output "out" {
  value = { deep = [random_pet.p.id] }
  precondition {
    condition     = var.name != "q"
    error_message = "No q."
  }
}
