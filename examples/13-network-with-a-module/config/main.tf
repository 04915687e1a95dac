# Hover over anything to see its value in this run.
# Variables and Data sources, below, change what it is given.

variable "zone_count" {
  description = "How many availability zones get a subnet"
  type        = number
  default     = 2
}

data "aws_availability_zones" "here" {}

module "network" {
  source = "./network"
  cidr   = "10.40.0.0/16"
  zones  = slice(data.aws_availability_zones.here.names, 0, var.zone_count)
}

output "subnet_ids" {
  value = module.network.subnet_ids
}
