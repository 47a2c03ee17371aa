resource "random_password" "p" {
  length = 8
}
resource "null_resource" "n" {}
