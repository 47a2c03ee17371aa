variable "name" {}
variable "archive" {}
resource "terraform_data" "named" { # finding: invisible-change
  input = "${var.name}-x"
}
resource "terraform_data" "archive" { # finding: machine-path
  input = { name = var.name == "", filename = var.archive }
}
resource "terraform_data" "script" { # finding: crlf-script
  input = "#!/bin/sh\r\necho ${var.name}\r\n"
}
