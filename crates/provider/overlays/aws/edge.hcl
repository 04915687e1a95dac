resource "aws_lb" "aws_alb" {
  fill = {
    name            = "${coalesce(name_prefix, "tf-lb-")}20260101000000${digits(12)}"
    arn_suffix      = "${lookup({ network = "net", gateway = "gwy" }, load_balancer_type, "app")}/${name}/${hex(16)}"
    "id arn"        = regional_arn("elasticloadbalancing", "loadbalancer/${arn_suffix}")
    dns_name        = "${internal ? "internal-" : ""}${name}-${digits(9)}.${region()}.elb.${local.dns_suffix}"
    ip_address_type = "ipv4"
    subnets         = written.subnet_mapping[*].subnet_id
    subnet_mapping  = [for subnet in subnets : { subnet_id = subnet }]
  }
}

# Most arguments apply to one kind of load balancer, and have no diff on the others.
resource "aws_lb" "aws_alb" {
  same = {
    "client_keep_alive desync_mitigation_mode drop_invalid_header_fields enable_http2 enable_tls_version_and_cipher_suite_headers enable_waf_fail_open enable_xff_client_port idle_timeout preserve_host_header xff_header_processing_mode" = load_balancer_type != "application"

    "dns_record_client_routing_policy enforce_security_group_inbound_rules_on_private_link_traffic secondary_ips_auto_assigned_per_subnet" = load_balancer_type != "network"

    enable_cross_zone_load_balancing = load_balancer_type == "application"
    enable_zonal_shift               = load_balancer_type == "gateway"

    "access_logs connection_logs health_check_logs" = old == "1" && new == "0"
    "access_logs.bucket access_logs.prefix"         = !try(access_logs[0].enabled, false)
    "connection_logs.bucket connection_logs.prefix" = !try(connection_logs[0].enabled, false)
  }
  # The probe saw only an application load balancer's plan.
  default = { dns_record_client_routing_policy = "any_availability_zone", enable_cross_zone_load_balancing = false }
}

resource "aws_lb_target_group" "aws_alb_target_group" {
  default   = { target_type = "instance" }
  force_new = { "port protocol protocol_version vpc_id" = true }
  fill = {
    name             = "${coalesce(name_prefix, "tf-")}20260101000000${digits(12)}"
    arn_suffix       = "targetgroup/${name}/${hex(16)}"
    "id arn"         = regional_arn("elasticloadbalancing", arn_suffix)
    ip_address_type  = "ipv4"
    protocol_version = startswith(protocol, "HTTP") ? "HTTP1" : ""
    health_check     = [{ enabled = true, healthy_threshold = 5, interval = 30, matcher = "200", path = "/", port = "traffic-port", protocol = protocol, timeout = 5, unhealthy_threshold = 2 }]
    stickiness       = [{ cookie_duration = 86400, enabled = false, type = "lb_cookie" }]

    target_group_health = [{ dns_failover = [{ minimum_healthy_targets_count = "1", minimum_healthy_targets_percentage = "off" }], unhealthy_state_routing = [{ minimum_healthy_targets_count = 1, minimum_healthy_targets_percentage = "off" }] }]

    load_balancer_arns                = []
    load_balancing_algorithm_type     = "round_robin"
    load_balancing_anomaly_mitigation = "off"
    load_balancing_cross_zone_enabled = "use_load_balancer_configuration"
    "health_check.matcher"            = startswith(protocol, "HTTP") ? "200" : ""
    "health_check.timeout"            = 5
  }
}

resource "aws_lb_listener" "aws_alb_listener" {
  fill = {
    id                     = "${replace(load_balancer_arn, ":loadbalancer/", ":listener/")}/${hex(16)}"
    arn                    = id
    protocol               = certificate_arn == "" ? "HTTP" : "HTTPS"
    ssl_policy             = contains(["HTTPS", "TLS"], protocol) ? "ELBSecurityPolicy-2016-08" : ""
    mutual_authentication  = []
    "default_action.order" = 1
  }
  unread = ["alpn_policy certificate_arn"]
}

resource "aws_lb_listener_rule" "aws_alb_listener_rule" {
  fill = { id = "${replace(listener_arn, ":listener/", ":listener-rule/")}/${hex(16)}", arn = id, priority = 1, "action.order" = 1 }
}

resource "aws_lb_target_group_attachment" "aws_alb_target_group_attachment" {
  fill   = { id = "${target_group_arn}-20260101000000${digits(12)}" }
  unread = ["availability_zone port"]
}

resource "aws_elb" {
  hash = {
    listener = [dashed(instance_port), dashed(lower(instance_protocol)), dashed(lb_port), dashed(lower(lb_protocol)), dashed(ssl_certificate_id)]
  }
  fill = {
    name     = "${coalesce(name_prefix, "tf-lb-")}20260101000000${digits(12)}"
    id       = name
    arn      = regional_arn("elasticloadbalancing", "loadbalancer/${name}")
    dns_name = "${name}-${digits(9)}.${region()}.elb.${local.dns_suffix}"
  }
}

resource "aws_cloudfront_distribution" {
  fill = {
    id             = "E${upper(letters(13))}"
    arn            = global_arn("cloudfront", "distribution/${id}")
    domain_name    = "d${letters(13)}.cloudfront.net"
    hosted_zone_id = "Z2FDTNDATAQYW2"
    status         = "Deployed"

    "trusted_key_groups trusted_signers" = [{ enabled = false, items = [] }]
    continuous_deployment_policy_id      = ""
  }
  unread = ["comment"]

  returns "viewer_certificate.minimum_protocol_version" {
    value = [for each in viewer_certificate : each.cloudfront_default_certificate && each.acm_certificate_arn == "" && each.iam_certificate_id == ""][0] ? "TLSv1" : sent
    why   = "With its default certificate, CloudFront sets the minimum protocol version to TLSv1, whatever it is sent."
  }

  returns "origin.s3_origin_config" {
    value = [for each in sent : each if each.origin_access_identity != ""]
    why   = "The provider reads no s3_origin_config back if its identity is empty. Leave the block out."
  }
}

resource "aws_cloudfront_origin_access_control" "aws_cloudfront_origin_access_identity" {
  fill = {
    id                              = "E${upper(letters(13))}"
    arn                             = global_arn("cloudfront", "${replace(trimprefix(type_name, "aws_cloudfront_"), "_", "-")}/${id}")
    cloudfront_access_identity_path = "origin-access-identity/cloudfront/${id}"
    iam_arn                         = "arn:${local.partition}:iam::cloudfront:user/CloudFront Origin Access Identity ${id}"
    s3_canonical_user_id            = hex(96)
  }
}

resource "aws_cloudfront_cache_policy" "aws_cloudfront_origin_request_policy" "aws_cloudfront_response_headers_policy" {
  fill = { id = new_uuid(), arn = global_arn("cloudfront", "${replace(trimprefix(type_name, "aws_cloudfront_"), "_", "-")}/${id}") }
}

resource "aws_cloudfront_function" {
  fill            = { id = name, arn = global_arn("cloudfront", "function/${name}"), status = "UNASSOCIATED" }
  duplicate_error = "creating CloudFront Function (${name}): FunctionAlreadyExists"
}

resource "aws_route53_zone" {
  state = { name = new == "." ? new : lower(trimsuffix(new, ".")) }
  fill = {
    id                  = zone_id
    arn                 = "arn:${local.partition}:route53:::hostedzone/${id}"
    name_servers        = [for suffix in ["co.uk", "com", "net", "org"] : "ns-${digits(3)}.awsdns-${digits(2)}.${suffix}"]
    primary_name_server = name_servers[0]
  }
  import = { zone_id = id }
}

resource "aws_route53_record" {
  state = { "name alias.name" = lower(trimsuffix(new, ".")) }
  fill  = { id = join("_", compact([zone_id, name, type, set_identifier])), fqdn = name }

  duplicate_error = allow_overwrite ? null : "creating Route53 Record: InvalidChangeBatch: [Tried to create resource record set [name='${name}.', type='${type}'] but it already exists]"
  unread          = ["multivalue_answer_routing_policy records ttl"]
}

resource "aws_acm_certificate" {
  hash = { domain_validation_options = [domain_name] }
  # The names are known in the plan, so that for_each can go over the options.
  plan = {
    domain_validation_options = creating && validation_method == "DNS" ? [for name in setunion([domain_name], subject_alternative_names) : { domain_name = name }] : null
    subject_alternative_names = domain_name != "" && (creating || changed("domain_name", "subject_alternative_names")) ? setunion([domain_name], subject_alternative_names) : null
  }
  fill = {
    id            = regional_arn("acm", "certificate/${new_uuid()}")
    arn           = id
    key_algorithm = "RSA_2048"
    status        = "PENDING_VALIDATION"
    type          = "AMAZON_ISSUED"

    "not_after not_before renewal_summary validation_emails" = null
    "domain_validation_options.resource_record_type"         = "CNAME"
    "domain_validation_options.resource_record_name"         = invented("_${md5(trimprefix(domain_name, "*."))}.${trimprefix(domain_name, "*.")}.")
    "domain_validation_options.resource_record_value"        = invented("_${sha1(trimprefix(domain_name, "*."))}.acm-validations.aws.")
  }
  unread = ["certificate_body certificate_chain"]
}

resource "aws_wafv2_web_acl" "aws_wafv2_ip_set" "aws_wafv2_rule_group" "aws_wafv2_regex_pattern_set" {
  fill = {
    id         = new_uuid()
    arn        = regional_arn("wafv2", "${scope == "CLOUDFRONT" ? "global" : "regional"}/${replace(trimprefix(type_name, "aws_wafv2_"), "_", "")}/${name}/${id}")
    lock_token = new_uuid()

    application_integration_url = ""
  }
}

resource "aws_wafv2_web_acl_association" {
  fill = { id = "${web_acl_arn},${resource_arn}" }
}

resource "aws_api_gateway_rest_api" "aws_apigatewayv2_api" {
  fill = {
    id               = letters(10)
    arn              = "arn:${local.partition}:apigateway:${region()}::/${type_name == "aws_apigatewayv2_api" ? "apis" : "restapis"}/${id}"
    execution_arn    = regional_arn("execute-api", id)
    api_endpoint     = "${protocol_type == "HTTP" ? "https" : "wss"}://${id}.execute-api.${region()}.${local.dns_suffix}"
    root_resource_id = letters(10)
  }
  unread = ["body credentials_arn fail_on_warnings parameters route_key target"]
}

resource "aws_api_gateway_resource" "aws_api_gateway_deployment" "aws_apigatewayv2_integration" "aws_apigatewayv2_route" {
  fill   = { id = letters(7), path = "/${path_part}" }
  unread = ["triggers variables"]
}

resource "aws_api_gateway_method" {
  fill            = { id = "agm-${rest_api_id}-${resource_id}-${http_method}" }
  duplicate_error = "creating API Gateway Method: ConflictException: Method already exists for this resource"
}

resource "aws_api_gateway_integration" {
  fill = { id = "agi-${rest_api_id}-${resource_id}-${http_method}", cache_namespace = resource_id, passthrough_behavior = "WHEN_NO_MATCH" }
}

resource "aws_api_gateway_stage" {
  fill = {
    id            = "ags-${rest_api_id}-${stage_name}"
    arn           = "arn:${local.partition}:apigateway:${region()}::/restapis/${rest_api_id}/stages/${stage_name}"
    execution_arn = regional_arn("execute-api", "${rest_api_id}/${stage_name}")
    invoke_url    = "https://${rest_api_id}.execute-api.${region()}.${local.dns_suffix}/${stage_name}"
    web_acl_arn   = ""
  }
  duplicate_error = "creating API Gateway Stage (${stage_name}): ConflictException: Stage already exists"
}

resource "aws_apigatewayv2_stage" {
  identity = arn
  fill = {
    id            = name
    arn           = "arn:${local.partition}:apigateway:${region()}::/apis/${api_id}/stages/${name}"
    execution_arn = regional_arn("execute-api", "${api_id}/${name}")
    invoke_url    = "https://${api_id}.execute-api.${region()}.${local.dns_suffix}/${name == "$default" ? "" : name}"
  }
}
