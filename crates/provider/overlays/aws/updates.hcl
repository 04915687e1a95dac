# Changes that are hidden, or that replace the object or recompute other values, under a condition.

resource "aws_apigatewayv2_stage" "aws_ecr_repository" "aws_lambda_event_source_mapping" "aws_msk_cluster" "aws_rds_cluster" "aws_lb_listener_rule" "aws_codebuild_project" {
  same = {
    # Meant to keep a block that is left out. It holds for every key in the block.
    "cache default_route_settings image_scanning_configuration destination_config logging_info open_monitoring serverlessv2_scaling_configuration action.forward.stickiness" = old == "1" && new == "0"

    "default_route_settings.throttling_burst_limit default_route_settings.throttling_rate_limit serverlessv2_scaling_configuration.min_capacity" = false

    "serverlessv2_scaling_configuration.max_capacity" = new == "0"
  }
}

# An action's settings count only while it is of their type.
resource "aws_lb_listener" "aws_alb_listener" {
  same = {
    "default_action.authenticate_cognito default_action.authenticate_oidc default_action.fixed_response default_action.redirect default_action.target_group_arn" = [for steps in [split(".", flat_key)] : try(default_action[steps[1]], prior.default_action[steps[1]]).type != replace(replace(steps[2], "target_group_arn", "forward"), "_", "-")][0]
  }
}

resource "aws_lb_listener_rule" "aws_alb_listener_rule" {
  same = {
    "action.authenticate_cognito action.authenticate_oidc action.fixed_response action.redirect action.target_group_arn" = [for steps in [split(".", flat_key)] : try(action[steps[1]], prior.action[steps[1]]).type != replace(replace(steps[2], "target_group_arn", "forward"), "_", "-")][0]
  }
}

resource "aws_lb" "aws_alb" {
  same = { "health_check_logs.bucket health_check_logs.prefix" = !try(health_check_logs[0].enabled, false) }
  replace_if = {
    "subnets subnet_mapping" = load_balancer_type == "network" && length(new) < length(old) && length(new) > 0
    security_groups          = load_balancer_type == "network" && (length(old) == 0) != (length(new) == 0) && known(security_groups)
  }
  fill = { "subnet_mapping.outpost_id" = "" }
}

resource "aws_lb" "aws_alb" {
  until      = "5.0.0"
  replace_if = { subnets = load_balancer_type == "network" }
}

resource "aws_lb" "aws_alb" {
  since = "5.30.0"
  plan  = { subnet_mapping = changed("subnets") ? unknown() : null, subnets = changed("subnet_mapping") ? unknown() : null }
}

resource "aws_lb_target_group" "aws_alb_target_group" {
  same = { "stickiness.cookie_duration" = contains(["GENEVE", "TCP", "TCP_UDP", "TLS", "UDP"], protocol) }
}

resource "aws_elb" {
  replace_if = { subnets = length(old) > 0 && length(setintersection(old, new)) == 0 }
}

resource "aws_autoscaling_group" {
  since = "5.0.0"
  # The provider reads the whole policy and plans it again, which turns its nulls and unknowns into zero values.
  plan = {
    mixed_instances_policy = as_read(mixed_instances_policy[0].launch_template[0].override) != try(as_read(prior.mixed_instances_policy[0].launch_template[0].override), []) && length(mixed_instances_policy[0].launch_template[0].override) > 0 ? as_read(mixed_instances_policy) : null
  }
}

resource "aws_instance" {
  same = { source_dest_check = length(written.network_interface) + length(try(written.primary_network_interface, [])) > 0 }
}

resource "aws_instance" {
  since = "5.90.0"
  plan  = { "public_dns public_ip" = changed("instance_type", "user_data", "user_data_base64") ? unknown() : null }
}

resource "aws_spot_instance_request" "aws_dynamodb_table" {
  force_new = { "spot_price local_secondary_index.name" = true }
}

resource "aws_secretsmanager_secret_version" {
  since      = "5.88.0"
  replace_if = { secret_string = new != "", secret_string_wo_version = new != 0 }
}

resource "aws_s3_bucket_lifecycle_configuration" {
  since = "5.86.0"
  # A filter's prefix is empty by default only if the filter has nothing else in it.
  plan = {
    rule = [for index, each in planned.rule : merge(each, { filter = [for filter in each.filter : merge(filter, { prefix = [for own in written.rule[index].filter : own.prefix == null && (length(own.and) + length(own.tag) > 0 || own.object_size_greater_than != null || own.object_size_less_than != null)][0] ? null : filter.prefix })] })]
  }
}

resource "aws_batch_job_definition" {
  since = "5.0.0"
  plan  = { "arn revision" = !creating && length(setsubtract(changes, ["deregister_on_new_revision", "propagate_tags", "tags", "tags_all"])) > 0 ? unknown() : null }
}

resource "aws_lambda_layer_version" {
  since = "6.0.0"
  same  = { "filename s3_bucket s3_key s3_object_version" = !creating && old == "" }
}

resource "aws_eks_cluster" {
  replace_if = { "compute_config.node_role_arn" = old != "" }
}

resource "aws_ec2_transit_gateway" {
  replace_if = { "default_route_table_association default_route_table_propagation" = old == "disable" && new == "enable" }
}

resource "aws_subnet" {
  replace_if = { ipv6_cidr_block = new != "" && assign_ipv6_address_on_creation }
}

resource "aws_vpc_endpoint" {
  since      = "6.0.0"
  replace_if = { private_dns_enabled = vpc_endpoint_type != "Interface" }
}

resource "aws_s3_bucket_acl" {
  since = "5.0.0"
  plan  = { access_control_policy = changed("acl") && written.acl != null ? unknown() : null }
}

resource "aws_dynamodb_table" {
  default = { billing_mode = "PROVISIONED" }
  same    = { table_class = old == "" && new == "STANDARD" }
}

resource "aws_docdb_cluster" {
  same       = { storage_type = old == "" && new == "standard" }
  replace_if = { serverless_v2_scaling_configuration = length(new) == 0 }
}

resource "aws_elasticache_cluster" "aws_elasticache_replication_group" {
  replace_if = { engine_version = is_downgrade(old, new) }
  same       = { port = !creating && new == "0" && contains(["6379", "11211"], old) }
}

resource "aws_elasticache_cluster" {
  replace_if = { node_type = engine == "memcached" && new != "" }
}

resource "aws_elasticache_replication_group" {
  replace_if = {
    engine                     = new != "" && (old != "redis" || new != "valkey")
    transit_encryption_enabled = is_downgrade("7.0.5", prior.engine_version_actual)
  }
  plan = { member_clusters = changed("num_cache_clusters", "num_node_groups", "replicas_per_node_group") ? unknown() : null }
}

resource "aws_msk_cluster" {
  replace_if = { kafka_version = is_downgrade(old, new) }
}

resource "aws_sqs_queue" {
  same = { kms_data_key_reuse_period_seconds = kms_master_key_id == "" }
}

resource "aws_cloudwatch_log_account_policy" {
  same = { policy_document = normal_json(old) == normal_json(new) }
}

resource "aws_kms_grant" {
  same = { constraints = false }
}

resource "aws_instance" {
  since = "6.0.0"
  # Version 5 stored a digest, which the first refresh turns into the text.
  same = { user_data = old == sha1(new) }
}

resource "*" {
  since = "6.0.0"

  returns "region" {
    value = sent == "" && written.region == null ? local.region : sent
    why   = "A refresh gives a region to an object that an earlier version of the provider stored without one."
  }
}

resource "*" {
  returns "tags_all" {
    value = merge(sent, own_tags(tags, false))
    why   = "AWS keeps one set of tags, so tags_all has whatever tags has."
  }
}
