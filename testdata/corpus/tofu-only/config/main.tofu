variable "old" {
  default    = ["a", "b"]
  deprecated = "Use new."
}
variable "needed" {
  type    = object({ a = optional(string, "x") })
  default = {}
}
provider "random" {
  alias    = "each"
  for_each = toset(var.old)
}
resource "random_pet" "p" {
  for_each = { a = 1 }
  provider = random.each[each.key]
  length   = 2
}
resource "terraform_data" "switch" {
  lifecycle {
    enabled = false
  }
}
resource "terraform_data" "left_out" {}
module "m" {
  source    = "./m"
  providers = { random = random.each["b"] }
}
