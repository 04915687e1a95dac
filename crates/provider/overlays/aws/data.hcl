data "aws_iam_policy_document" {
  computed_locally = true
  default          = { version = "2012-10-17", "statement.effect" = "Allow" }
  hash             = { "statement.condition statement.principals statement.not_principals statement.principals.identifiers statement.not_principals.identifiers" = default }
  fill             = { json = policy_document(false), minified_json = policy_document(true), id = crc32(json) }
}

data "aws_arn" {
  computed_locally = true
  fill = {
    id        = arn
    partition = split(":", arn)[1]
    service   = split(":", arn)[2]
    region    = split(":", arn)[3]
    account   = split(":", arn)[4]
    resource  = join(":", slice(split(":", arn), 5, length(split(":", arn))))
  }
}

data "aws_default_tags" {
  computed_locally = true
  fill             = { id = local.partition, tags = all_tags({}) }
}

data "aws_partition" {
  computed_locally = true
  fill = {
    "id partition"     = local.partition
    dns_suffix         = local.dns_suffix
    reverse_dns_prefix = join(".", reverse(split(".", local.dns_suffix)))
  }
}

data "aws_service_principal" {
  computed_locally = true
  fill             = { suffix = "amazonaws.com", name = "${service_name}.${suffix}", id = "${service_name}.${region}.${suffix}" }
}

data "aws_cloudfront_log_delivery_canonical_user_id" {
  computed_locally = true
  fill             = { id = "c4c1ede66af53448b93c283ce9448c4ba468c9432aa01d700d3878632f77d2d0" }
}

data "aws_billing_service_account" {
  computed_locally = true
  fill             = { id = "386209384616", arn = "arn:${local.partition}:iam::${id}:root" }
}

data "aws_region" {
  fill = {
    "id name region" = coalesce(written.name, try(written.region, null), local.region)
    endpoint         = "ec2.${id}.${local.dns_suffix}"
    description      = lookup({ us-east-1 = "US East (N. Virginia)", us-east-2 = "US East (Ohio)", us-west-2 = "US West (Oregon)", eu-west-1 = "Europe (Ireland)", eu-central-1 = "Europe (Frankfurt)" }, id, id)
  }
}

data "aws_regions" {
  fill = { id = local.partition, names = [local.region, "eu-west-1", "us-east-1", "us-west-2"] }
}

data "aws_caller_identity" {
  fill = { "id account_id" = invented(local.account), arn = global_arn("iam", "user/example"), user_id = "AIDA${upper(letters(17))}" }
}

data "aws_iam_session_context" {
  fill = { "id issuer_arn" = arn, "issuer_id issuer_name session_name" = "" }
}

data "aws_canonical_user_id" {
  fill = { id = hex(64) }
}

data "aws_elb_service_account" {
  fill = { id = digits(12), arn = "arn:${local.partition}:iam::${id}:root" }
}

data "aws_availability_zones" {
  fill = {
    id          = region()
    names       = formatlist("%s%s", region(), ["a", "b", "c"])
    zone_ids    = formatlist("%s-az%d", zone_prefix(), [1, 2, 3])
    group_names = [region()]
  }
}

data "aws_availability_zone" {
  fill = {
    name                              = "${region()}a"
    id                                = name
    name_suffix                       = substr(name, -1, 1)
    zone_id                           = "${zone_prefix()}-az${index(split("", "abcdef"), name_suffix) + 1}"
    zone_type                         = "availability-zone"
    "group_name network_border_group" = region()
  }
}

data "aws_ami" {
  fill = {
    id                  = "ami-${hex(17)}"
    image_id            = id
    arn                 = "arn:${local.partition}:ec2:${region()}::image/${id}"
    architecture        = "x86_64"
    root_device_name    = "/dev/xvda"
    root_device_type    = "ebs"
    root_snapshot_id    = "snap-${hex(17)}"
    virtualization_type = "hvm"
    platform            = ""
  }
}

data "aws_ssm_parameter" {
  fill = {
    type           = "String"
    value          = startswith(name, "/aws/service/") ? (endswith(name, "/recommended") ? jsonencode({ image_id = "ami-${hex(17)}" }) : "ami-${hex(17)}") : "stand-in-${hex(8)}"
    insecure_value = value
  }
}

data "aws_secretsmanager_secret_version" {
  fill = { secret_string = jsonencode({ username = "example", password = letters(16) }), secret_binary = "" }
}

data "aws_iam_policy" {
  fill = {
    name   = written.arn == null ? "policy-${hex(8)}" : reverse(split("/", written.arn))[0]
    path   = "/"
    arn    = length(regexall("^(AWS|Amazon|CloudWatch|Administrator|ReadOnly|PowerUser)", name)) > 0 ? "arn:${local.partition}:iam::aws:policy/${name}" : global_arn("iam", "policy/${name}")
    policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sts:GetCallerIdentity", Resource = "*" }] })
  }
}

data "aws_subnets" {
  fill = { id = region(), ids = [for _ in range(3) : "subnet-${hex(17)}"] }
}

data "aws_security_groups" {
  fill = { id = region(), ids = ["sg-${hex(17)}"] }
}

data "aws_route_tables" {
  fill = { id = region(), ids = [for _ in range(3) : "rtb-${hex(17)}"] }
}

data "aws_vpcs" {
  fill = { id = region(), ids = ["vpc-${hex(17)}"] }
}

data "aws_subnet" {
  fill = { cidr_block = "10.0.${digits(2)}.0/24" }
}

data "aws_route53_zone" {
  fill = { name = "example.com" }
}

data "aws_kms_key" {
  fill = { id = new_uuid(), arn = regional_arn("kms", "key/${id}") }
}

data "aws_kms_alias" {
  fill = { target_key_id = new_uuid() }
}

data "aws_eks_addon_version" {
  fill = { id = addon_name, version = "v1.0.0-eksbuild.1" }
}

data "aws_ec2_instance_type" {
  fill = { id = instance_type, supported_architectures = ["x86_64"], default_vcpus = 2, memory_size = 4096 }
}

data "aws_ssoadmin_instances" {
  fill = { id = region(), arns = ["arn:${local.partition}:sso:::instance/ssoins-${hex(16)}"], identity_store_ids = ["d-${hex(10)}"] }
}

data "aws_vpc_endpoint_service" {
  fill = { service_name = "com.amazonaws.${region()}.${service}", service_type = "Interface", vpc_endpoint_policy_supported = true }
}

data "aws_ec2_managed_prefix_list" "aws_prefix_list" {
  fill = { id = "pl-${hex(8)}", entries = [{ cidr = invented("198.51.100.0/24"), description = "" }], cidr_blocks = [invented("198.51.100.0/24")] }
}

data "aws_rds_engine_version" {
  fill = {
    "version version_actual" = try(coalesce(written.version), strcontains(engine, "postgres") ? "17.4" : "8.0.41")
    parameter_group_family   = "${engine}${join(".", slice(split(".", version), 0, strcontains(engine, "postgres") ? 1 : 2))}"
  }
}

data "aws_organizations_organization" {
  fill = { id = "o-${letters(10)}", arn = global_arn("organizations", "organization/${id}"), master_account_id = invented(local.account) }
}

data "aws_eks_cluster_auth" {
  fill = { id = name, token = "k8s-aws-v1.${letters(40)}" }
}
