# What the provider refuses while it plans, and so `terraform validate` lets through.

resource "aws_lb_listener" "aws_alb_listener" "aws_lb_listener_rule" "aws_alb_listener_rule" {
  since = "5.30.0"
  plan_errors = [
    flatten([for list in [endswith(type_name, "rule") ? "action" : "default_action"] : [for index, each in written[list] : "Invalid Attribute Combination\n\n${each.type == "forward" ? "Either \"${list}[${index}].target_group_arn\" or \"${list}[${index}].forward\"" : "Attribute \"${list}[${index}].${replace(each.type, "-", "_")}\""} must be specified when \"${list}[${index}].type\" is \"${each.type}\".\n\nPath: ${list}[${index}].type" if length(each[replace(each.type, "-", "_")]) == 0 && (each.type != "forward" || each.target_group_arn == null)]])[0],
    written.mutual_authentication[0].mode == "verify" && written.mutual_authentication[0].trust_store_arn == null ? "Invalid Attribute Combination\n\nAttribute \"mutual_authentication[0].trust_store_arn\" must be specified when \"mutual_authentication[0].mode\" is \"verify\".\n\nPath: mutual_authentication[0].mode" : null,
  ]
}

resource "aws_lb_target_group" "aws_alb_target_group" {
  since = "5.30.0"
  plan_errors = [
    [for name in ["port", "protocol", "vpc_id"] : "Invalid Attribute Combination\n\nAttribute \"${name}\" must be specified when \"target_type\" is \"${target_type}\".\n\nPath: target_type" if written[name] == null && known(written.target_type) && target_type != "lambda"][0],
  ]
}

resource "aws_cloudwatch_metric_alarm" {
  since = "6.0.0"
  plan_errors = [
    [for message in [
      (metric_name != "" || length(metric_query) > 0) && (comparison_operator == "" || evaluation_periods == 0) ? "${comparison_operator == "" ? "comparison_operator" : "evaluation_periods"} is required for traditional metric alarms" : null,
      metric_name != "" && statistic == "" && extended_statistic == "" ? "One of `statistic` or `extended_statistic` must be set for a cloudwatch metric alarm" : null,
    ] : message if message != null && known(written.metric_name) && known(written.statistic) && known(written.extended_statistic)][0],
  ]
}

resource "aws_lambda_function" {
  plan_errors = [package_type == "Zip" && (handler == "" || runtime == "") ? "handler and runtime must be set when PackageType is Zip" : null]
}

resource "aws_batch_compute_environment" {
  plan_errors = [type == "UNMANAGED" && length(compute_resources) > 0 ? "no `compute_resources` can be specified when `type` is \"UNMANAGED\"" : null]
}

resource "aws_ecs_capacity_provider" {
  plan_errors = [
    length(auto_scaling_group_provider) == length(managed_instances_provider) ? "exactly one of auto_scaling_group_provider or managed_instances_provider must be specified" : null,
    length(managed_instances_provider) > 0 && cluster == "" ? "cluster is required when using managed_instances_provider" : null,
  ]
}

resource "aws_elasticache_cluster" {
  plan_errors = [engine == "redis" && num_cache_nodes > 1 ? "engine \"redis\" does not support num_cache_nodes > 1" : null]
}

resource "aws_elasticache_replication_group" {
  plan_errors = [multi_az_enabled && !automatic_failover_enabled ? "automatic_failover_enabled must be true if multi_az_enabled is true" : null]
}

resource "aws_codebuild_project" {
  plan_errors = [cache[0].type == "S3" && cache[0].location == "" ? "cache location is required when cache type is \"S3\"" : null]
}

resource "aws_kinesis_stream" {
  plan_errors = [try(stream_mode_details[0].stream_mode, "PROVISIONED") == "PROVISIONED" && shard_count < 1 ? "shard_count must be at least 1 when stream_mode is PROVISIONED" : null]
}

resource "aws_kinesis_firehose_delivery_stream" {
  since       = "5.0.0"
  plan_errors = [length(written["${destination}_configuration"]) == 0 ? "when destination is '${destination}', ${destination}_configuration is required" : null]
}

# Each of these rules holds for some values only, or gives a warning.
resource "aws_dynamodb_table" "aws_s3_bucket_lifecycle_configuration" {
  unrelated = ["stream_enabled stream_view_type rule.expiration rule.transition"]
}
