variable "replicas" {}
module "inner" {
  source = "./inner"
  count  = 2
  index  = count.index
  limit  = var.replicas
  mode   = null
}
output "inner" {
  value = module.inner[0]
}
