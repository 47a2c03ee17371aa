variable "m" {
  type    = map(string)
  default = { a = 1 }
}
variable "l" {
  type    = list(number)
  default = [1, "2", 3]
}
variable "any" {
  type    = list(any)
  default = [1, "a"]
}
locals {
  base  = { n = length(var.l) }
  chain = [local.base.n, local.base]
}
module "one" {
  source = "./child"
  items  = [{ name = "a" }, { name = 1, size = "5" }]
}
module "keyed" {
  source   = "./child"
  for_each = toset(["a", "b"])
  items    = []
  key      = each.value
}
module "counted" {
  source = "./child"
  count  = "2"
  items  = []
  key    = count.index
}
resource "terraform_data" "n" {
  count = 2
  input = count.index / 10
}
resource "terraform_data" "keyed" {
  for_each = var.m
  input    = toset([each.key])
}
resource "random_integer" "n" {
  min = "1"
  max = 2
}
data "null_data_source" "now" {
  inputs = { n = 1 }
}
output "o0" { value = [var.m] }
output "o1" { value = [var.l] }
output "o2" { value = [var.any] }
output "o3" { value = [local.chain] }
output "o4" { value = [terraform.workspace] }
output "o5" { value = [module.one.sizes] }
output "o6" { value = [module.one] }
output "o7" { value = [module.keyed] }
output "o8" { value = [module.keyed["b"].key] }
output "o9" { value = [module.counted[*].key] }
output "o10" { value = [values(module.keyed)[*].key] }
output "o11" { value = [terraform_data.n[*].input] }
output "o12" { value = [terraform_data.n[1].input] }
output "o13" { value = [{ for k, r in terraform_data.keyed : k => r.input }] }
output "o14" { value = [data.null_data_source.now.outputs] }
output "o15" { value = [random_integer.n.min] }
output "o16" { value = [random_integer.n.keepers] }
output "o17" { value = [1 + "2"] }
output "o18" { value = [-var.l[0]] }
output "o19" { value = [7 % 4 / 2] }
output "o20" { value = [!true] }
output "o21" { value = ["1" == 1] }
output "o22" { value = [1 < "2"] }
output "o23" { value = [true && false] }
output "o24" { value = [null == var.m] }
output "o25" { value = [true ? 1 : "a"] }
output "o26" { value = [false ? 1 : 2] }
output "o27" { value = [true ? [1] : []] }
output "o28" { value = [true ? var.l : []] }
output "o29" { value = [true ? { a = 1 } : {}] }
output "o30" { value = [true ? null : "a"] }
output "o31" { value = [true ? 1 : var.l[9]] }
output "o32" { value = ["a${1}b"] }
output "o33" { value = ["${1}"] }
output "o34" { value = ["%{for x in var.l}${x},%{endfor}"] }
output "o35" { value = ["%{if true}1%{endif}"] }
output "o36" { value = [[for i, x in var.l : x * i if x > 1]] }
output "o37" { value = [{ for x in var.l : x % 2 => x... }] }
output "o38" { value = [[for k, v in toset(["b", "a"]) : "${k}${v}"]] }
output "o39" { value = [{ (var.l[0]) = 1, b = 2 }] }
output "o40" { value = [var.l[*]] }
output "o41" { value = ["a"[*]] }
output "o42" { value = [null[*]] }
output "o43" { value = [[{ a = 1 }][*].a] }
output "o44" { value = [tolist([{ a = [1] }])[*].a[0]] }
output "o45" { value = [var.m["a"]] }
output "o46" { value = [var.l["1"]] }
output "o47" { value = [length("héé")] }
output "o48" { value = [length(var.m)] }
output "o49" { value = [length({ a = 1 })] }
output "o50" { value = [length(toset([1, 1]))] }
output "o51" { value = [lookup(var.m, "z", 5)] }
output "o52" { value = [lookup({ a = 1 }, "z", "x")] }
output "o53" { value = [lookup(var.m, "a")] }
output "o54" { value = [element(var.l, 4)] }
output "o55" { value = [element(["a", 1], 1)] }
output "o56" { value = [coalesce("", 1)] }
output "o57" { value = [coalesce(null, 2)] }
output "o58" { value = [coalescelist([], ["a"])] }
output "o59" { value = [one([])] }
output "o60" { value = [one(toset(["a"]))] }
output "o61" { value = [sum([1, "2"])] }
output "o62" { value = [index(var.l, 2)] }
output "o63" { value = [alltrue([])] }
output "o64" { value = [alltrue([true, "false"])] }
output "o65" { value = [anytrue([false, true])] }
output "o66" { value = [try(var.m.z, var.l[7], 1)] }
output "o67" { value = [try(tonumber("x"), "no")] }
output "o68" { value = [try(terraform_data.n[5].id, 0)] }
output "o69" { value = [try(module.keyed["z"].key, 0)] }
output "o70" { value = [can(var.m.a)] }
output "o71" { value = [can(regex("b", "a"))] }
output "o72" { value = [nonsensitive(sensitive(1))] }
output "o73" { value = [replace("a.b", ".", "-")] }
output "o74" { value = [replace("ab", "/(a)/", "$1$1")] }
output "o75" { value = [format("%03d", 5)] }
output "o76" { value = [formatlist("%s!", var.l)] }
output "o77" { value = [join("-", var.l)] }
output "o78" { value = [split(",", "a,b")] }
output "o79" { value = [regex("(a)(b)", "ab")] }
output "o80" { value = [regexall("a", "aa")] }
output "o81" { value = [base64decode(base64encode("x"))] }
output "o82" { value = [startswith("ab", "a")] }
output "o83" { value = [endswith("ab", "a")] }
output "o84" { value = [strcontains("ab", "c")] }
output "o85" { value = [strrev("ab")] }
output "o86" { value = [upper(1)] }
output "o87" { value = [substr("abc", 1, -1)] }
output "o88" { value = [indent(2, "a\nb")] }
output "o89" { value = [concat(var.l, [9])] }
output "o90" { value = [concat(var.l, var.l)] }
output "o91" { value = [merge(var.m, { z = 1 })] }
output "o92" { value = [merge(var.m, var.m)] }
output "o93" { value = [keys(var.m)] }
output "o94" { value = [keys({ a = 1 })] }
output "o95" { value = [values({ a = 1, b = "x" })] }
output "o96" { value = [zipmap(["a"], [1])] }
output "o97" { value = [flatten([var.l, [["a"]]])] }
output "o98" { value = [distinct([1, "1"])] }
output "o99" { value = [compact(["", "a"])] }
output "o100" { value = [reverse(var.l)] }
output "o101" { value = [slice(var.l, 0, 1)] }
output "o102" { value = [sort([2, 10])] }
output "o103" { value = [range(3)] }
output "o104" { value = [chunklist(var.l, 2)] }
output "o105" { value = [setproduct(["a"], [1, 2])] }
output "o106" { value = [setunion([1], ["2"])] }
output "o107" { value = [contains(var.l, "1")] }
output "o108" { value = [tolist([])] }
output "o109" { value = [toset([1, "a"])] }
output "o110" { value = [tomap({ a = 1, b = "x" })] }
output "o111" { value = [tonumber("1.5")] }
output "o112" { value = [tobool("true")] }
output "o113" { value = [tostring(null)] }
output "o114" { value = [jsondecode("{\"a\":[1,null]}")] }
output "o115" { value = [jsonencode(var.m)] }
output "o116" { value = [csvdecode("a\n1")] }
output "o117" { value = [max(var.l...)] }
output "o118" { value = [parseint("ff", 16)] }
