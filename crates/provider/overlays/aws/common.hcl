provider "aws" {
  locals = {
    region       = try(coalesce(region), "us-east-1")
    partition    = startswith(local.region, "cn-") ? "aws-cn" : startswith(local.region, "us-gov-") ? "aws-us-gov" : "aws"
    dns_suffix   = local.partition == "aws-cn" ? "amazonaws.com.cn" : "amazonaws.com"
    role         = known(assume_role) ? assume_role[0].role_arn : ""
    account      = try(split(":", local.role)[4], known(allowed_account_ids) ? tolist(allowed_account_ids)[0] : "123456789012", "123456789012")
    scope        = "${local.account} ${profile}"
    default_tags = default_tags[0].tags
    ignore_tags  = ignore_tags[0]
  }
  shapes = {
    "*_prefix outpost_arn *kms_key_id *kms_key_arn *ipv6_address *ipv6_cidr_block *snapshot_id *snapshot_identifier" = ""

    id                                        = hex(16)
    arn                                       = regional_arn(split("_", type_name)[1], "${reverse(split("_", type_name))[0]}/${try(coalesce(name), id, hex(16))}")
    "*role_arn"                               = global_arn("iam", "role/${letters(10)}")
    "*_arn"                                   = regional_arn(split("_", type_name)[1], "${trimsuffix(field, "_arn")}/${hex(16)}")
    "owner *owner_id *account_id registry_id" = invented(local.account)
    "*vpc_id"                                 = "vpc-${hex(17)}"
    "*subnet_id"                              = "subnet-${hex(17)}"
    "*security_group_id"                      = "sg-${hex(17)}"
    "*route_table_id"                         = "rtb-${hex(17)}"
    "*network_acl_id"                         = "acl-${hex(17)}"
    "*network_interface_id"                   = "eni-${hex(17)}"
    "*prefix_list_id"                         = "pl-${hex(8)}"
    "*instance_id"                            = "i-${hex(17)}"
    "*volume_id"                              = "vol-${hex(17)}"
    "*availability_zone availability_zone_name" = "${region()}a"
    availability_zone_id                      = "${zone_prefix()}-az1"
    "zone_id *hosted_zone_id"                 = "Z${upper(letters(13))}"
    "region *_region"                         = region()
    "*public_ip"                              = "203.0.113.${digits(2)}"
    etag                                      = "E${upper(letters(13))}"
    unique_id                                 = "A${upper(letters(20))}"
    status                                    = "ACTIVE"
    state                                     = "available"
    "*policy"                                 = ""
  }
}

resource "*" {
  same = { "policy assume_role_policy access_policies access_policy policy_document" = same_policy(old, new) }
  fill = {
    tags_all = all_tags(tags)
    name     = "${coalesce(name_prefix, "terraform-")}20260101000000${digits(12)}"
  }
}

resource "*" {
  until = "5.0.0"
  plan  = { tags_all = planned_tags_before_5(tags) }

  returns "tags" {
    value = own_tags(sent, true)
    why   = "AWS keeps one set of tags, and this provider takes any that equals a default tag for the default."
  }
}

resource "*" {
  since = "5.0.0"
  plan  = { tags_all = planned_tags(tags) }

  returns "tags" {
    value = own_tags(sent, false)
    why   = "The provider drops the tags that its ignore_tags block names."
  }
}

# An object stays in its region when the argument is taken out, or the provider's region changes.
resource "*" {
  since      = "6.0.0"
  plan       = { region = written.region == null ? coalesce(try(prior.region, ""), local.region) : null }
  replace_if = { region = old != "" && old != null }
}

# These had a `region` of their own before every type got one.
resource "aws_cloudformation_stack_set_instance" "aws_config_aggregate_authorization" "aws_dx_hosted_connection" "aws_savingsplans_savings_plan" "aws_servicequotas_template" "aws_ssmincidents_replication_set" {
  since = "6.0.0"
  plan  = { region = null }
}
