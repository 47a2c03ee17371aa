resource "local_file" "f" {
  filename = "out/f"
  content  = "before"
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
  input = { list = [sensitive("CANARY-before"), "open"], map = tomap({ k = sensitive("pinbefore") }) }
}
output "hidden" {
  value     = { a = ["CANARY-out-before"] }
  sensitive = true
}
output "flips" {
  value     = "same"
  sensitive = false
}
module "old" {
  source = "./old"
}
output "gone" {
  value = [1]
}
resource "terraform_data" "was" {
  count = 2
}
