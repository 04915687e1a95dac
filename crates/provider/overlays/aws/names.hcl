# Types whose ids and ARNs are all that an overlay has to add.

resource "aws_vpn_gateway_attachment" "aws_vpn_gateway_route_propagation" {
  fill = { id = try("${vpn_gateway_id}_${route_table_id}", "vpn-attachment-${hex(8)}") }
}

resource "aws_vpn_connection" {
  fill = { id = "vpn-${hex(17)}", arn = regional_arn("ec2", "vpn-connection/${id}"), "tunnel1_address tunnel2_address" = "203.0.113.${digits(2)}", transit_gateway_attachment_id = transit_gateway_id == "" ? "" : "tgw-attach-${hex(17)}" }
}

resource "aws_vpn_connection_route" {
  fill = { id = "${destination_cidr_block}:${vpn_connection_id}" }
}

resource "aws_vpc_ipv6_cidr_block_association" {
  fill = { id = "vpc-cidr-assoc-${hex(17)}", ipv6_cidr_block = "2001:db8:${digits(4)}:${digits(2)}00::/56" }
}

resource "aws_vpc_block_public_access_exclusion" {
  fill = { id = "vpcbpa-exclude-${hex(17)}" }
}

resource "aws_ec2_managed_prefix_list" {
  fill = { id = "pl-${hex(17)}", arn = regional_arn("ec2", "prefix-list/${id}"), version = 1 }
}

resource "aws_ec2_capacity_reservation" {
  fill = { id = "cr-${hex(17)}", arn = regional_arn("ec2", "capacity-reservation/${id}") }
}

resource "aws_placement_group" {
  fill            = { id = name, arn = regional_arn("ec2", "placement-group/${name}"), placement_group_id = "pg-${hex(17)}" }
  duplicate_error = "creating EC2 Placement Group (${name}): InvalidPlacementGroup.Duplicate"
}

resource "aws_ram_resource_share" {
  fill = { "id arn" = regional_arn("ram", "resource-share/${new_uuid()}") }
}

resource "aws_ram_resource_association" "aws_ram_principal_association" {
  fill = { id = "${resource_share_arn},${try(resource_arn, principal)}" }
}

resource "aws_route53_health_check" {
  fill = { id = new_uuid(), arn = "arn:${local.partition}:route53:::healthcheck/${id}" }
}

resource "aws_acm_certificate_validation" {
  identity = none
  fill     = { id = invented("2026-01-01 00:00:00 +0000 UTC") }
  unread   = ["validation_record_fqdns"]
}

resource "aws_lb_listener_certificate" {
  fill = { id = "${listener_arn}_${certificate_arn}" }
}

resource "aws_cloudfront_monitoring_subscription" {
  fill = { id = distribution_id }
}

resource "aws_wafv2_web_acl_logging_configuration" "aws_dynamodb_resource_policy" "aws_rds_cluster_activity_stream" {
  fill = { id = resource_arn }
}

resource "aws_apigatewayv2_api_mapping" "aws_apigatewayv2_authorizer" "aws_apigatewayv2_vpc_link" "aws_apigatewayv2_deployment" {
  fill = { id = letters(6) }
}

resource "aws_apigatewayv2_domain_name" {
  fill = {
    id  = domain_name
    arn = "arn:${local.partition}:apigateway:${region()}::/domainnames/${domain_name}"

    "domain_name_configuration.target_domain_name" = "d-${letters(10)}.execute-api.${region()}.${local.dns_suffix}"
  }
}

resource "aws_s3_bucket_accelerate_configuration" "aws_s3_bucket_object_lock_configuration" "aws_s3_bucket_request_payment_configuration" {
  fill   = { id = bucket }
  import = { bucket = split(",", id)[0] }
}

resource "aws_s3_bucket_analytics_configuration" "aws_s3_bucket_intelligent_tiering_configuration" "aws_s3_bucket_inventory" "aws_s3_bucket_metric" {
  fill = { id = "${bucket}:${name}" }
}

resource "aws_s3_directory_bucket" {
  fill = { id = bucket, arn = regional_arn("s3express", "bucket/${bucket}") }
}

resource "aws_s3tables_table" {
  fill = { type = "customer", arn = "${table_bucket_arn}/table/${new_uuid()}" }
}

resource "aws_efs_access_point" {
  fill = { id = "fsap-${hex(17)}", arn = regional_arn("elasticfilesystem", "access-point/${id}"), file_system_arn = regional_arn("elasticfilesystem", "file-system/${file_system_id}") }
}

resource "aws_efs_backup_policy" "aws_efs_file_system_policy" {
  fill = { id = file_system_id }
}

resource "aws_redshift_subnet_group" {
  fill = { id = name, arn = regional_arn("redshift", "subnetgroup:${name}") }
}

resource "aws_db_instance_role_association" "aws_rds_cluster_role_association" {
  fill = { id = "${try(db_instance_identifier, db_cluster_identifier)},${role_arn}" }
}

resource "aws_rds_cluster_endpoint" {
  fill = { id = cluster_endpoint_identifier, arn = regional_arn("rds", "cluster-endpoint:${id}"), endpoint = "${id}.cluster-custom-${letters(12)}.${region()}.rds.${local.dns_suffix}" }
}

resource "aws_elasticache_serverless_cache" {
  fill = { id = name, arn = regional_arn("elasticache", "serverlesscache:${name}"), major_engine_version = "7", status = "available" }
}

resource "aws_msk_cluster" {
  fill = { cluster_uuid = "${new_uuid()}-2", "id arn" = regional_arn("kafka", "cluster/${cluster_name}/${cluster_uuid}") }
}

resource "aws_ecr_replication_configuration" "aws_ecr_registry_scanning_configuration" "aws_ecr_registry_policy" {
  fill = { id = registry_id }
}

resource "aws_batch_compute_environment" {
  fill = { "id arn" = regional_arn("batch", "compute-environment/${try(name, compute_environment_name)}"), compute_resources = [] }
}

resource "aws_ecs_capacity_provider" {
  fill = { "id arn" = regional_arn("ecs", "capacity-provider/${name}") }
}

resource "aws_eks_access_policy_association" {
  fill = { id = "${cluster_name}#${principal_arn}#${policy_arn}" }
}

resource "aws_eks_fargate_profile" {
  fill = { id = "${cluster_name}:${fargate_profile_name}", arn = regional_arn("eks", "fargateprofile/${cluster_name}/${fargate_profile_name}/${new_uuid()}") }
}

resource "aws_lambda_function_event_invoke_config" "aws_lambda_provisioned_concurrency_config" {
  fill = { id = join(endswith(type_name, "invoke_config") ? ":" : ",", compact([function_name, qualifier])) }
}

resource "aws_lambda_code_signing_config" {
  fill = { config_id = "csc-${hex(17)}", "id arn" = regional_arn("lambda", "code-signing-config:${config_id}") }
}

resource "aws_kms_external_key" "aws_kms_replica_key" "aws_kms_replica_external_key" {
  fill   = { id = try(reverse(split("/", primary_key_arn))[0], multi_region ? "mrk-${hex(32)}" : new_uuid()), key_id = id, arn = regional_arn("kms", "key/${id}") }
  unread = ["deletion_window_in_days"]
}

resource "aws_kms_grant" {
  fill = { grant_id = hex(64), id = "${key_id}:${grant_id}" }
}

resource "aws_secretsmanager_secret_rotation" "aws_secretsmanager_secret_policy" {
  fill = { id = try(secret_id, secret_arn), rotation_enabled = true }
}

resource "aws_cloudwatch_log_delivery" {
  fill = { id = letters(16), arn = regional_arn("logs", "delivery:${id}") }
}

resource "aws_cloudwatch_log_delivery_destination" "aws_cloudwatch_log_delivery_source" {
  fill = { arn = regional_arn("logs", "delivery-${reverse(split("_", type_name))[0]}:${name}") }
}

resource "aws_cloudwatch_event_archive" {
  fill = { id = name, arn = regional_arn("events", "archive/${name}") }
}

resource "aws_cloudwatch_event_connection" "aws_cloudwatch_event_api_destination" {
  fill = { id = name, arn = regional_arn("events", "${replace(trimprefix(type_name, "aws_cloudwatch_event_"), "_", "-")}/${name}/${new_uuid()}") }
}

resource "aws_scheduler_schedule" {
  fill = { group_name = "default", id = "${group_name}/${name}", arn = regional_arn("scheduler", "schedule/${id}") }
}

resource "aws_scheduler_schedule_group" "aws_pipes_pipe" {
  fill = { id = name, arn = type_name == "aws_pipes_pipe" ? regional_arn("pipes", "pipe/${name}") : regional_arn("scheduler", "schedule-group/${name}") }
}
