resource "terraform_data" "forced" {
  input            = 1
  triggers_replace = { key = "a" }
}
resource "terraform_data" "really_forced" {
  input            = "a"
  triggers_replace = 1
}
resource "terraform_data" "with_unknown" {
  input = { list = null, id = "x" }
}
resource "terraform_data" "hidden" {
  input = sensitive({ CANARY-key = "CANARY-hidden-value" })
}
resource "random_string" "recomputed" {
  length  = 8
  keepers = { a = "b" }
}
resource "random_pet" "old" {
  count  = 3
  prefix = "app"
}
resource "random_integer" "listed" {
  count = 2
  min   = count.index + 1
  max   = 50
}
resource "random_id" "unrelated" {
  byte_length = 4
}
module "lib" {
  source  = "./lib"
  name    = "a b"
  archive = "app.zip"
}
