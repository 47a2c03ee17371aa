terraform {
  required_providers {
    acme = { source = "registry.terraform.io/hashicorp/acme", version = "~> 1.2.3, != 1.2-beta, ~> 1.2" }
  }
}

resource "acme_thing" "a" {
  single = null
  id {}
  nested { a = "x" }
  objects {
    inner { b = "x" }
  }
  login "first" { code = "k1" }
  login "second" { user = "visible" }
}

resource "acme_thing" "b" {
  login "only" { user = "visible" }
}

resource "other_thing" "a" {
  timeouts { create = "1m" }
  rule { port = 1 }
}

module "m" {
  source                     = "acme/m/acme"
  providers                  = { acme = acme }
  ignore_nested_deprecations = true
}

module "not_installed" { source = "./${local.folder}" }
