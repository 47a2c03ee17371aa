variable "subnets" { # finding: mock-value
  default = { ids = ["subnet-1", "subnet-mock2"] }
}
variable "password" { # finding: mock-value
  default   = "CANARY-dummy-password"
  sensitive = true
}
variable "innocent" {
  default = ["hammock", "mockingbird", "mock-server", "a mock for tests"]
}
resource "terraform_data" "forced" { # finding: invisible-change
  input            = 2
  triggers_replace = { key = "\u0430" }
}
resource "terraform_data" "really_forced" {
  input            = "a\n"
  triggers_replace = 2
}
resource "terraform_data" "with_unknown" {
  input = { list = [], id = terraform_data.really_forced.id }
}
resource "terraform_data" "hidden" { # finding: invisible-change
  input = sensitive({ CANARY-key = "CANARY-hidden-value\n" })
}
resource "random_string" "recomputed" { # finding: invisible-change
  length  = 8
  keepers = { a = "b " }
}
resource "random_pet" "new" { # finding: missing-moved
  count  = 3
  prefix = "app"
}
resource "random_integer" "listed" { # finding: missing-moved
  for_each = { a = 1, b = 2 }
  min      = each.value
  max      = 50
}
resource "random_id" "other" {
  byte_length = 8
}
resource "terraform_data" "home" { # finding: machine-path
  input = "/home/kim/infra/app.zip"
}
resource "terraform_data" "share" { # finding: machine-path
  input = "\\\\files\\builds\\app.zip"
}
resource "terraform_data" "remote_paths" {
  input = {
    app        = "/app/bin/run"
    keys       = "/home/kim/.ssh/authorized_keys"
    mount_path = "/home/kim/data"
    windows    = "C:\\Windows\\Temp\\setup.log"
    route      = "/Users/{id}/orders"
    pattern    = "\\\\d+\\\\.txt"
    page       = "/home/index.html"
  }
}
resource "terraform_data" "encoded" { # finding: crlf-script
  input = base64encode("#!/bin/bash\r\nexit\r\n")
}
resource "terraform_data" "powershell" {
  input = "<powershell>\r\nexit\r\n</powershell>"
}
module "lib" {
  source  = "./lib"
  name    = "a\u00a0b"
  archive = "/Users/kim/infra/app.zip"
}
locals {
  script = "#!/bin/sh\r\necho ${random_id.other.hex}\r\n"
}
resource "terraform_data" "not_yet" { # finding: crlf-script
  input = local.script
}
