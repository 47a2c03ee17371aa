variable "enabled" {}
variable "labels" {
  type = map(string)
}
locals {
  enabled = var.enabled
  theirs  = var.labels.on == true # finding: mixed-type-comparison
  ours    = local.enabled == true # finding: mixed-type-comparison
}
