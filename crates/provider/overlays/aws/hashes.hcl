# Hash recipes of the provider's own, for sets outside networking.

resource "aws_instance" "aws_spot_instance_request" {
  hash = {
    ebs_block_device       = [dashed(device_name), dashed(snapshot_id)]
    ephemeral_block_device = [dashed(device_name), dashed(virtual_name), no_device ? "true-" : ""]
  }
}

resource "aws_route53_zone" {
  hash = { vpc = [dashed(vpc_id)] }
}

resource "aws_secretsmanager_secret" {
  hash = { replica = [dashed(kms_key_id), dashed(region)] }
}

resource "aws_elasticache_parameter_group" {
  hash = { parameter = [dashed(name), dashed(value)] }
}

# Later versions share one helper, which writes the dash first.
resource "aws_route53_zone" "aws_elasticache_parameter_group" "aws_dynamodb_table" {
  since = "5.63.0"
  hash = {
    vpc                               = ["-${vpc_id}"]
    parameter                         = ["-${name}", "-${value}"]
    "attribute local_secondary_index" = ["-${name}"]
  }
}

resource "aws_ecs_service" {
  until = "5.0.0"
  hash = {
    load_balancer = [dashed(elb_name), dashed(container_name), dashed(container_port), target_group_arn == "" ? "" : dashed(target_group_arn)]
  }
}

# Each nested block adds a code of its own to the string.
resource "aws_cloudfront_distribution" {
  until = "5.0.0"
  hash = {
    origin = [
      dashed(origin_id),
      dashed(domain_name),
      dashed(connection_attempts),
      dashed(connection_timeout),
      dashed(crc32(dashed([for each in custom_header : crc32("${each.name}-${each.value}-")]))),
      dashed([for each in custom_origin_config : crc32("${each.origin_protocol_policy}-${each.http_port}-${each.https_port}-${dashed(each.origin_ssl_protocols)}${each.origin_keepalive_timeout}-${each.origin_read_timeout}-")]),
      dashed(origin_access_control_id),
      dashed(origin_path),
      dashed([for each in origin_shield : crc32("${each.enabled}-${each.origin_shield_region}-")]),
      dashed([for each in s3_origin_config : crc32(dashed(each.origin_access_identity))]),
    ]
    "origin.custom_header" = [dashed(name), dashed(value)]
    custom_error_response  = [dashed(error_code), dashed(error_caching_min_ttl), dashed(response_code), dashed(response_page_path)]
  }
}
