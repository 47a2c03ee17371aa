variable "server" {
  type    = object({ name = string, port = optional(number, 80), tags = optional(map(string), {}), zones = optional(set(string), []) })
  default = { name = "web", tags = { on = true } }
}
variable "flag" { default = "true" }
variable "size" { default = 5 }
variable "many" { default = ["a"] }
variable "ports" {
  type    = list(number)
  default = []
}
variable "rules" {
  type    = any
  default = [{ port = 22, on = "true" }, { on = true }]
}
variable "level" {
  type    = string
  default = "1"
  validation {
    condition     = !contains([7, 8], var.level) # finding: mixed-type-comparison
    error_message = "Not that level."
  }
}
variable "token" {
  type      = string
  sensitive = true
  default   = "CANARY-types-token"
}
variable "overridden" {
  type    = number
  default = 1
}
resource "random_integer" "n" {
  count = 2
  min   = 1
  max   = 9
}
resource "random_pet" "name" {}
resource "terraform_data" "held" {
  input = { port = "80", ratio = 0.1 }
}
data "null_data_source" "now" {
  inputs = { n = 1 }
}
locals {
  replaced = "1" == 1

  optional_default = var.server.port == "80"                         # finding: mixed-type-comparison
  map_element      = var.server.tags.on == true                      # finding: mixed-type-comparison
  map_and_object   = var.server.tags == {}                           # finding: mixed-type-comparison
  set_and_tuple    = var.server.zones != []                          # finding: mixed-type-comparison
  set_and_list     = var.server.zones == tolist(["a"])               # finding: mixed-type-comparison
  sorted           = sort(["a"]) == ["a"]                            # finding: mixed-type-comparison
  untyped_empty    = var.ports == tolist([])                         # finding: mixed-type-comparison
  elements         = [1, 2] == ["1", "2"]                            # finding: mixed-type-comparison
  empty_list       = contains(var.ports, "22")                       # finding: mixed-type-comparison
  empty_loop       = [for p in var.ports : p == "22"]                # finding: mixed-type-comparison
  looked_up        = lookup(var.server.tags, "off", false) == false  # finding: mixed-type-comparison
  unified          = (var.size > 1 ? 1 : "none") == 1                # finding: mixed-type-comparison
  tried            = [for r in var.rules : try(r.on, false) == true] # finding: mixed-type-comparison
  declared_number  = var.server.port != ""                           # finding: mixed-type-comparison
  counted          = random_integer.n[1].result == "1"               # finding: mixed-type-comparison
  splat            = contains(random_integer.n[*].result, "1")       # finding: mixed-type-comparison
  dynamic_input    = terraform_data.held.input.port == 80            # finding: mixed-type-comparison
  read             = data.null_data_source.now.outputs["n"] == 1     # finding: mixed-type-comparison
  hashed           = sha256(var.token) == 0                          # finding: mixed-type-comparison
  from_file        = file("${path.module}/main.tf") == true          # finding: mixed-type-comparison
  deep_output      = module.svc["a"].inner.index == "0"              # finding: mixed-type-comparison
  secret           = upper(var.token) == 1                           # finding: mixed-type-comparison
  by_override      = var.overridden == 1                             # finding: mixed-type-comparison
  not_a_guard      = var.flag != "" && var.flag == true              # finding: mixed-type-comparison

  either_type      = var.flag == true || var.flag == "true"
  neither_type     = var.level != 1 && var.level != "1"
  any_of           = var.flag == 1 || var.flag == "yes"
  in_both          = contains([true, "true"], var.flag)
  sentinel         = var.size != "" && var.size != "auto"
  tried_sentinel   = [for r in var.rules : try(r.port, "") != ""]
  lookup_sentinel  = [for r in var.rules : lookup(r, "port", "") != ""]
  mixed_values     = { for k, v in { a = 1, b = "", c = ["x"] } : k => v if v != "" }
  guarded          = can(tostring(var.many)) ? var.many == var.flag : false
  guarded_and      = can(tostring(var.many)) && var.many == var.flag
  converted        = tostring(var.size) == "5" && tobool(var.flag) == true
  interpolated     = "n${var.size}" == "n5"
  passed_through   = "${var.size}" == 5
  other_length     = var.many == []
  other_attributes = { a = 1 } == {}
  same_lists       = sort(var.many) == tolist(["a"])
  fraction         = terraform_data.held.input.ratio == 0.1
  unknown_type     = jsondecode(file("${path.module}/extra.tf.json")).locals == 1
  unknown_branch   = (true ? 1 : yamldecode("a")) == "1"
  unknown_member   = tolist([1, yamldecode("a")])[0] == "1"
  unknown_set      = length(setintersection(distinct([random_pet.name.id, "a"]), ["a"])) == 0
  null_member      = contains([null, "a"], var.level)
  no_value         = var.ports == null
}
resource "terraform_data" "none" {
  count = 0
  input = count.index == var.flag
}
resource "terraform_data" "itself" {
  input = "1"
  lifecycle {
    postcondition {
      condition     = self.input != 2 # finding: mixed-type-comparison
      error_message = "Not two."
    }
  }
}
resource "kubernetes_role" "dynamic" {
  metadata {
    name = "native"
  }
  dynamic "rule" {
    for_each = { 1 = "one" }
    iterator = r
    content {
      api_groups = [r.key == 1 ? "a" : "b"] # finding: mixed-type-comparison
      resources  = [r.value == "one" ? "a" : "b"]
      verbs      = ["get"]
    }
  }
}
module "svc" {
  source   = "./svc"
  for_each = { a = 1, b = "1", c = 2 }
  replicas = each.value
}
module "lib" {
  source  = "./lib"
  enabled = "true"
  labels  = { on = true }
}
