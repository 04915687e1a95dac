resource "aws_sqs_queue" {
  plan_errors = [
    creating && name != "" && !can(regex(fifo_queue ? "^[a-zA-Z0-9_-]{1,75}\\.fifo$" : "^[a-zA-Z0-9_-]{1,80}$", name)) ? "invalid queue name: ${name}" : null,
    content_based_deduplication && !fifo_queue ? "content-based deduplication can only be set for FIFO queue" : null,
  ]
  fill = {
    name                              = "${coalesce(name_prefix, "terraform-")}20260101000000${digits(12)}${fifo_queue ? ".fifo" : ""}"
    "id url"                          = invented("https://sqs.${region()}.${local.dns_suffix}/${local.account}/${name}")
    arn                               = regional_arn("sqs", name)
    deduplication_scope               = fifo_queue ? "queue" : ""
    fifo_throughput_limit             = fifo_queue ? "perQueue" : ""
    kms_data_key_reuse_period_seconds = 300
    sqs_managed_sse_enabled           = kms_master_key_id == ""
  }
  import = { url = id, name = reverse(split("/", id))[0] }
}

resource "aws_sqs_queue_policy" "aws_sqs_queue_redrive_policy" "aws_sqs_queue_redrive_allow_policy" {
  fill = { id = queue_url }
}

resource "aws_sns_topic" {
  state = { archive_policy = normal_json(new) }
  plan_errors = [
    creating && name != "" && length(regexall(fifo_topic ? "^[a-zA-Z0-9_-]{1,251}\\.fifo$" : "^[a-zA-Z0-9_-]{1,256}$", name)) == 0 ? "invalid topic name: ${name}" : null,
    content_based_deduplication && !fifo_topic ? "content-based deduplication can only be set for FIFO topics" : null,
  ]
  fill = {
    name     = "${coalesce(name_prefix, "terraform-")}20260101000000${digits(12)}${fifo_topic ? ".fifo" : ""}"
    "id arn" = regional_arn("sns", name)
    policy   = jsonencode({ Version = "2008-10-17", Id = "__default_policy_ID", Statement = [{ Sid = "__default_statement_ID", Effect = "Allow", Principal = { AWS = "*" }, Action = ["SNS:Publish", "SNS:Subscribe"], Resource = arn, Condition = { StringEquals = { "AWS:SourceOwner" = local.account } } }] })

    "beginning_archive_time fifo_throughput_scope tracing_config" = ""
  }
  import = { arn = id, name = reverse(split(":", id))[0] }
}

resource "aws_sns_topic_policy" {
  fill = { id = arn }
}

resource "aws_sns_topic_subscription" {
  fill = { id = "${topic_arn}:${new_uuid()}", arn = id, filter_policy_scope = filter_policy == "" ? "" : "MessageAttributes" }
}

resource "aws_cloudwatch_log_group" {
  fill = { id = name, arn = regional_arn("logs", "log-group:${name}"), log_group_class = "STANDARD" }

  import          = { name = id }
  duplicate_error = "creating CloudWatch Logs Log Group (${name}): ResourceAlreadyExistsException: The specified log group already exists"
}

resource "aws_cloudwatch_log_stream" {
  identity = arn
  fill     = { id = name, arn = regional_arn("logs", "log-group:${log_group_name}:log-stream:${name}") }
}

resource "aws_cloudwatch_log_metric_filter" {
  identity = none
  fill     = { id = name }
}

resource "aws_cloudwatch_log_resource_policy" {
  fill = { id = coalesce(policy_name) }
}

resource "aws_cloudwatch_metric_alarm" {
  fill   = { id = alarm_name, arn = regional_arn("cloudwatch", "alarm:${alarm_name}"), evaluate_low_sample_count_percentiles = "" }
  import = { alarm_name = id }
}

resource "aws_cloudwatch_dashboard" {
  fill = { id = dashboard_name, dashboard_arn = global_arn("cloudwatch", "dashboard/${dashboard_name}") }
}

resource "aws_cloudwatch_event_bus" {
  fill            = { id = name, arn = regional_arn("events", "event-bus/${name}") }
  duplicate_error = "creating EventBridge Event Bus (${name}): ResourceAlreadyExistsException"
}

resource "aws_cloudwatch_event_rule" {
  fill = { id = event_bus_name == "default" ? name : "${event_bus_name}/${name}", arn = regional_arn("events", "rule/${id}") }
}

resource "aws_cloudwatch_event_rule" {
  since = "5.0.0"
  state = { event_pattern = replace(replace(replace(normal_json(new), "\\u003c", "<"), "\\u003e", ">"), "\\u0026", "&") }
}

resource "aws_cloudwatch_event_target" {
  fill = { target_id = "terraform-20260101000000${digits(12)}", id = "${event_bus_name == "default" ? "" : "${event_bus_name}-"}${rule}-${target_id}" }
}

resource "aws_cloudtrail" {
  fill            = { "id arn" = regional_arn("cloudtrail", "trail/${name}"), sns_topic_arn = "" }
  duplicate_error = "creating CloudTrail Trail (${name}): TrailAlreadyExistsException"
}

resource "aws_kinesis_stream" {
  fill            = { "id arn" = regional_arn("kinesis", "stream/${name}") }
  duplicate_error = "creating Kinesis Stream (${name}): ResourceInUseException"
}

resource "aws_kinesis_firehose_delivery_stream" {
  state = { destination = lower(new) }
  fill            = { "id arn" = regional_arn("firehose", "deliverystream/${name}"), destination_id = "destinationId-000000000001", version_id = "1" }
  duplicate_error = "creating Kinesis Firehose Delivery Stream (${name}): ResourceInUseException"
}
