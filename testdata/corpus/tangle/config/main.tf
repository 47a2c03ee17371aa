terraform {
  required_providers {
    aws    = { source = "hashicorp/aws", version = "< 7, >= 5.1, != 5.2.0" }
    random = { source = "hashicorp/random", version = "~> 3" }
    null   = { source = "hashicorp/null", version = "= 3.2.4" }
  }
}
provider "aws" {
  region                      = var.region
  access_key                  = "mock"
  secret_key                  = local.aws_secret
  skip_credentials_validation = true
  skip_requesting_account_id  = true
  skip_metadata_api_check     = true
  endpoints {
    s3 = "http://127.0.0.1:1"
  }
}
provider "random" {
  alias = "other"
}
variable "region" {
  type     = string
  default  = "eu-west-1"
  nullable = false
}
variable "nothing" {
  type    = list(string)
  default = null
}
variable "users" {
  type    = map(object({ name = string, pass = string, age = optional(number, 3) }))
  default = { ann = { name = "ann-the-user", pass = "CANARY-in-a-map" } }
}
locals {
  aws_secret = "CANARY-through-a-local" # CANARY-in-a-comment
  short      = "CANARY"
}
resource "aws_security_group" "blocks" {
  name = "blocks"
  ingress {
    from_port   = "443"
    to_port     = 443
    protocol    = "tcp"
    cidr_blocks = ["10.0.0.0/8"]
  }
  ingress {
    from_port = 22
    to_port   = 22
    protocol  = "tcp"
  }
  egress {
    from_port   = 0
    to_port     = 0
    protocol    = var.region == "x" ? "tcp" : "-1"
    description = local.short == "" ? "a" : "b"
  }
  timeouts {
    create = "1m"
  }
}
resource "aws_mq_broker" "mq" {
  broker_name        = "mq"
  engine_type        = "ActiveMQ"
  engine_version     = "5.17.6"
  host_instance_type = "mq.t3.micro"
  dynamic "user" {
    for_each = var.users
    content {
      username = user.value.name
      password = user.value.pass
    }
  }
}
resource "aws_ssm_parameter" "p" {
  for_each = { a = local.short }
  name     = each.key
  type     = "SecureString"
  value    = each.value
}
resource "aws_secretsmanager_secret_version" "v" {
  secret_id     = "x"
  secret_string = jsonencode({ user = "app", password = "CANARY-in-<json>" })
}
module "a" {
  source    = "./a"
  for_each  = toset(["x", "y.z"])
  providers = { random.named = random.other, random = random }
  name      = each.key
}
module "c" {
  source     = "./c"
  depends_on = [module.a["x"], aws_security_group.blocks]
}
resource "terraform_data" "refs" {
  count = 1
  input = [module.a["x"].out.deep[0], module.a["x"], module.a, module.c.out, module.c, aws_ssm_parameter.p["a"].name, var.users["ann"].name, path.module, terraform.workspace, 1 + 2, [for k in [1] : k]]
  provisioner "local-exec" {
    when        = destroy
    command     = "true"
    environment = { A = "b", TOKEN = "CANARY-in-a-provisioner" }
  }
  provisioner "file" {
    content     = "x"
    destination = "y"
    connection {
      host     = "h.invalid"
      password = "CANARY-connection"
    }
  }
  lifecycle {
    postcondition {
      condition     = self.id != ""
      error_message = "No id."
    }
  }
}
resource "terraform_data" "nothing" {
  input            = null
  triggers_replace = { url = "https://bob:CANARY-in-a-url@example.test/", pin = sensitive(4711), constant = true ? 1 : 2 }
}
output "o" {
  value      = terraform_data.refs[*].id
  depends_on = [module.c]
}
output "empty" {
  value = { l = tolist([]), n = null, s = toset(["b", "a"]) }
}
