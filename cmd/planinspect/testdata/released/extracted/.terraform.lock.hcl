# This file is maintained automatically by "terraform init".
# Manual edits may be lost in future updates.

provider "registry.terraform.io/hashicorp/local" {
  version = "2.5.3"
  hashes = [
    "h1:VQhKHBx4wFnw+AoIUYC3I4bQEsy09t94zy488V5CDBw=",
  ]
}

provider "registry.terraform.io/hashicorp/null" {
  version = "3.2.4"
  hashes = [
    "h1:xBzfZbkq2to9HXK5iLXQufoEO2snAJ/lTb3XGsHAJ7o=",
  ]
}

provider "registry.terraform.io/hashicorp/random" {
  version = "3.7.2"
  hashes = [
    "h1:pVNXF+Sxp+Jt/xGQLCKxUtP3vd9gdf1flekmMI6P4L0=",
  ]
}
