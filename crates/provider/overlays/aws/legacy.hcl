# What only the providers of Terraform 0.6 to 0.11 do.

# A recipe takes a nested set by the codes of its elements, so each repeats the recipes of those inside it.
resource "aws_cloudfront_distribution" {
  until = "3.0.0"
  hash = {
    aliases                   = [element]
    "origin.s3_origin_config" = [dashed(origin_access_identity)]
    "origin.custom_origin_config" = [
      dashed(origin_protocol_policy),
      dashed(http_port),
      dashed(https_port),
      dashed(origin_ssl_protocols),
      dashed(origin_keepalive_timeout),
      dashed(origin_read_timeout),
    ]
    origin = [
      dashed(origin_id),
      dashed(domain_name),
      dashed(crc32(dashed([for each in custom_header : crc32("${each.name}-${each.value}-")]))),
      dashed([for each in custom_origin_config : crc32(join("", [
        "${each.origin_protocol_policy}-${each.http_port}-${each.https_port}-${dashed(each.origin_ssl_protocols)}",
        try("${each.origin_keepalive_timeout}-${each.origin_read_timeout}-", ""),
      ]))]),
      dashed(origin_path),
      dashed([for each in s3_origin_config : crc32(dashed(each.origin_access_identity))]),
    ]
    viewer_certificate = [
      iam_certificate_id != "" ? "${iam_certificate_id}-${ssl_support_method}-" : "",
      acm_certificate_arn != "" && iam_certificate_id == "" ? "${acm_certificate_arn}-${ssl_support_method}-" : "",
      iam_certificate_id == "" && acm_certificate_arn == "" ? dashed(cloudfront_default_certificate) : "",
      minimum_protocol_version == "" || cloudfront_default_certificate ? "" : dashed(minimum_protocol_version),
    ]
    "default_cache_behavior.lambda_function_association cache_behavior.lambda_function_association ordered_cache_behavior.lambda_function_association" = [dashed(event_type), lambda_arn]
  }
}

# Provider 2.0 made the blocks of one element into lists.
resource "aws_cloudfront_distribution" {
  until = "2.0.0"
  hash = {
    "default_cache_behavior.forwarded_values.cookies cache_behavior.forwarded_values.cookies ordered_cache_behavior.forwarded_values.cookies" = [dashed(forward), dashed(whitelisted_names)]
    "default_cache_behavior.forwarded_values cache_behavior.forwarded_values ordered_cache_behavior.forwarded_values" = [
      dashed(query_string),
      dashed([for each in cookies : crc32("${each.forward}-${dashed(each.whitelisted_names)}")]),
      dashed(headers),
      dashed(query_string_cache_keys),
    ]
    "default_cache_behavior cache_behavior" = [
      dashed(compress),
      dashed(viewer_protocol_policy),
      dashed(target_origin_id),
      dashed([for values in forwarded_values : crc32(join("", [
        dashed(values.query_string),
        dashed([for each in values.cookies : crc32("${each.forward}-${dashed(each.whitelisted_names)}")]),
        dashed(values.headers),
        dashed(try(values.query_string_cache_keys, [])),
      ]))]),
      dashed(min_ttl),
      field_level_encryption_id == "" ? "" : dashed(field_level_encryption_id),
      dashed(trusted_signers),
      dashed(max_ttl),
      dashed(smooth_streaming),
      dashed(default_ttl),
      dashed(allowed_methods),
      dashed(cached_methods),
      dashed(path_pattern),
      dashed([for each in lambda_function_association : crc32("${each.event_type}-${each.lambda_arn}")]),
    ]
    "restrictions.geo_restriction" = [dashed(restriction_type), dashed(locations)]
    restrictions                   = [dashed([for each in geo_restriction : crc32("${each.restriction_type}-${dashed(each.locations)}")])]
    logging_config                 = [dashed(prefix), dashed(bucket), dashed(include_cookies)]
  }
}

resource "aws_cloudfront_distribution" {
  until = "1.0.0"
  hash = {
    viewer_certificate = [
      iam_certificate_id != "" ? "${iam_certificate_id}-${ssl_support_method}-" : "",
      acm_certificate_arn != "" && iam_certificate_id == "" ? "${acm_certificate_arn}-${ssl_support_method}-" : "",
      iam_certificate_id == "" && acm_certificate_arn == "" ? dashed(cloudfront_default_certificate) : "",
      minimum_protocol_version == "" ? "" : dashed(minimum_protocol_version),
    ]
  }

  returns "viewer_certificate.minimum_protocol_version" {
    value = sent
    why   = "CloudFront still kept the minimum protocol version that it was sent, even with its default certificate."
  }
}

# The order is a guess at the service's rule, which fits the orders that users have reported.
resource "aws_cloudfront_distribution" {
  until = "2.5.0"
  returns "default_cache_behavior.forwarded_values.headers" "cache_behavior.forwarded_values.headers" "ordered_cache_behavior.forwarded_values.headers" {
    value = in_order(sent)
    why   = "CloudFront returns forwarded headers in an order of its own, taken here to be sorted."
  }
  returns "default_cache_behavior.forwarded_values.cookies.whitelisted_names" "cache_behavior.forwarded_values.cookies.whitelisted_names" "ordered_cache_behavior.forwarded_values.cookies.whitelisted_names" {
    value = in_order(sent)
    why   = "CloudFront returns cookie names in an order of its own, taken here to be sorted."
  }
}

resource "aws_cloudfront_distribution" {
  since = "2.5.0"
  until = "3.0.0"
  hash = {
    "default_cache_behavior.forwarded_values.headers ordered_cache_behavior.forwarded_values.headers"                                     = default
    "default_cache_behavior.forwarded_values.cookies.whitelisted_names ordered_cache_behavior.forwarded_values.cookies.whitelisted_names" = default
  }
}

# The options are a list that only the API knows.
resource "aws_acm_certificate" {
  until = "3.0.0"
  fill = {
    domain_validation_options = [for name in concat([domain_name], subject_alternative_names) : {
      domain_name           = name
      resource_record_type  = "CNAME"
      resource_record_name  = invented("_${md5(trimprefix(name, "*."))}.${trimprefix(name, "*.")}.")
      resource_record_value = invented("_${sha1(trimprefix(name, "*."))}.acm-validations.aws.")
    }]
  }
}
