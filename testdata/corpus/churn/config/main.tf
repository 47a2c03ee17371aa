resource "local_file" "f" {
  filename = "out/f"
  content  = "config"
}
check "c" {
  data "local_file" "again" {
    filename = local_file.f.filename
  }
  assert {
    condition     = data.local_file.again.content != ""
    error_message = "Empty."
  }
}
module "m" {
  source = "./m"
  count  = 11
}
resource "terraform_data" "nested" {
  input = { list = [sensitive("CANARY-config"), "open"], map = tomap({ k = sensitive("pinconfig") }) }
}
output "hidden" {
  value     = { a = ["CANARY-out-config"] }
  sensitive = true
}
output "flips" {
  value     = "same"
  sensitive = true
}
moved {
  from = terraform_data.was
  to   = terraform_data.nowhere
}
import {
  to = random_integer.i
  id = "3,1,5"
}
provider "random" {}
