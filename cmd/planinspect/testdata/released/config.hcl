fail_on     = "warning"
source_root = "infra"
expect      = 1
max_age     = "36500d"
state       = "extracted/tfstate"
lock        = "extracted/.terraform.lock.hcl"

rule "denied-action" {
  severity = "warning"
}

deny "destroy" {
  reason = "Nothing is destroyed without a look."
}

deny "create" {
  address = "null_resource.*"
  unit    = "pl*"
}

deny "create" {
  unit = "another/*"
}

allow "replace" {
  address = "random_password.rotated"
  unit    = "plans"
  reason  = "It is rotated."
  expires = "2999-01-31"
}

allow "delete" {
  address = "random_password.dropped"
  reason  = "This one has expired."
  expires = "2020-01-31"
}

ignore "data-loss" {
  address = "random_password.*"
  unit    = "plans"
  reason  = "The passwords are not in use."
  expires = "2999-01-31"
}
