resource "aws_instance" {
  force_new = { launch_template = true }
  replace_if = { "user_data user_data_base64" = user_data_replace_on_change }
  fill = {
    id                                   = "i-${hex(17)}"
    arn                                  = regional_arn("ec2", "instance/${id}")
    ami                                  = "ami-${hex(17)}"
    instance_type                        = "t3.micro"
    instance_state                       = "running"
    instance_initiated_shutdown_behavior = "stop"
    tenancy                              = "default"
    private_dns                          = "ip-${replace(private_ip, ".", "-")}.ec2.internal"
    public_ip                            = written.associate_public_ip_address == false ? "" : "203.0.113.${digits(2)}"
    public_dns                           = public_ip == "" ? "" : "ec2-${replace(public_ip, ".", "-")}.compute-1.amazonaws.com"
    associate_public_ip_address          = true
    vpc_security_group_ids               = written.security_groups == null ? ["sg-${hex(17)}"] : [for group in security_groups : startswith(group, "sg-") ? group : "sg-${hex(17)}"]
    metadata_options                     = [{ http_endpoint = "enabled", http_protocol_ipv6 = "disabled", http_put_response_hop_limit = 1, http_tokens = "optional", instance_metadata_tags = "disabled" }]
    root_block_device                    = [{ delete_on_termination = true, device_name = "/dev/xvda", volume_id = "vol-${hex(17)}", volume_size = 8, volume_type = "gp3", iops = 3000, throughput = 125 }]
    "root_block_device.device_name"      = "/dev/xvda"
    "root_block_device.volume_size"      = 8
    "root_block_device.volume_type"      = "gp3"

    "host_id host_resource_group_arn instance_lifecycle instance_market_options key_name password_data placement_group_id spot_instance_request_id" = null
  }
  unread = ["hibernation user_data volume_tags"]

  returns "security_groups" {
    value = [for group in sent : group if !startswith(group, "sg-")]
    why   = "EC2 returns security_groups by name only. Ids come back in vpc_security_group_ids, which is the argument to use."
  }
}

resource "aws_key_pair" {
  fill = {
    key_name    = "${coalesce(key_name_prefix, "terraform-")}20260101000000${digits(12)}"
    id          = key_name
    arn         = regional_arn("ec2", "key-pair/${id}")
    key_pair_id = "key-${hex(17)}"
    key_type    = startswith(public_key, "ssh-ed25519") ? "ed25519" : "rsa"
  }
  import          = { key_name = id }
  duplicate_error = "importing EC2 Key Pair (${id}): InvalidKeyPair.Duplicate"
}

resource "aws_launch_template" {
  plan = {
    latest_version  = !creating && length(setsubtract(changes, ["name", "name_prefix", "description", "default_version", "update_default_version"])) > 0 ? unknown() : null
    default_version = !creating && update_default_version && length(setsubtract(changes, ["name", "name_prefix", "description"])) > 0 ? unknown() : null
  }
  fill = {
    id               = "lt-${hex(17)}"
    arn              = regional_arn("ec2", "launch-template/${id}")
    latest_version   = try(prior.latest_version + 1, 1)
    default_version  = latest_version
    metadata_options = []
  }
  unread = ["update_default_version"]
}

resource "aws_launch_configuration" {
  fill            = { id = name, arn = regional_arn("autoscaling", "launchConfiguration:${new_uuid()}:launchConfigurationName/${name}"), "metadata_options root_block_device" = [] }
  duplicate_error = "creating Auto Scaling Launch Configuration (${name}): AlreadyExists"
}

resource "aws_autoscaling_group" {
  fill = {
    id                      = name
    arn                     = regional_arn("autoscaling", "autoScalingGroup:${new_uuid()}:autoScalingGroupName/${name}")
    desired_capacity        = min_size
    default_cooldown        = 300
    health_check_type       = "EC2"
    service_linked_role_arn = global_arn("iam", "role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling")

    "launch_template mixed_instances_policy" = []
  }
  duplicate_error = "creating Auto Scaling Group (${name}): AlreadyExists"
  unread          = ["min_elb_capacity wait_for_elb_capacity"]
}

resource "aws_autoscaling_policy" {
  identity = arn
  fill     = { id = name, arn = regional_arn("autoscaling", "scalingPolicy:${new_uuid()}:autoScalingGroupName/${autoscaling_group_name}:policyName/${name}") }
}

resource "aws_appautoscaling_target" {
  identity = arn
  fill     = { id = resource_id, arn = regional_arn("application-autoscaling", "scalable-target/${hex(36)}") }
}

resource "aws_appautoscaling_policy" {
  identity = arn
  fill     = { id = name, arn = regional_arn("autoscaling", "scalingPolicy:${new_uuid()}:resource/${service_namespace}/${resource_id}:policyName/${name}") }
}

resource "aws_ebs_volume" {
  fill = { id = "vol-${hex(17)}", arn = regional_arn("ec2", "volume/${id}"), type = "gp2", size = 8, iops = type == "gp3" ? 3000 : max(100, 3 * size), throughput = type == "gp3" ? 125 : 0 }
}

resource "aws_volume_attachment" {
  fill   = { id = "vai-${digits(10)}" }
  unread = ["force_detach skip_destroy stop_instance_before_detaching"]
}

resource "aws_ecs_cluster" {
  fill = { "id arn" = regional_arn("ecs", "cluster/${name}"), setting = [{ name = "containerInsights", value = "disabled" }] }
}

resource "aws_ecs_cluster_capacity_providers" {
  fill = { id = cluster_name }
}

resource "aws_ecs_task_definition" {
  force_new = { container_definitions = true }
  identity = arn
  state    = { container_definitions = normal_containers(new) }
  same     = { container_definitions = same_containers(old, new, network_mode) }
  fill = {
    id                   = family
    revision             = write_serial
    arn_without_revision = regional_arn("ecs", "task-definition/${family}")
    arn                  = "${arn_without_revision}:${revision}"
    network_mode         = ""
  }
}

resource "aws_ecs_service" {
  state = { "ordered_placement_strategy.field" = new == "host" ? "instanceId" : new }
  fill = {
    cluster          = regional_arn("ecs", "cluster/default")
    "id arn"         = regional_arn("ecs", "service/${reverse(split("/", cluster))[0]}/${name}")
    iam_role         = "/aws-service-role/ecs.amazonaws.com/AWSServiceRoleForECS"
    launch_type      = length(capacity_provider_strategy) > 0 ? "" : "EC2"
    platform_version = launch_type == "EC2" ? "" : "LATEST"
  }
  duplicate_error = "creating ECS Service (${name}): InvalidParameterException: Creation of service was not idempotent."
  unread          = ["force_delete force_new_deployment sigint_rollback"]

  returns "task_definition" {
    value = sent == "" || strcontains(reverse(split("/", sent))[0], ":") ? sent : "${sent}:1"
    why   = "ECS accepts a task definition's family alone, and returns it with the revision. Use its arn."
  }
}

resource "aws_ecr_repository" {
  fill = {
    id             = name
    arn            = regional_arn("ecr", "repository/${name}")
    repository_url = "${registry_id}.dkr.ecr.${region()}.${local.dns_suffix}/${name}"
  }
  import          = { name = id }
  duplicate_error = "creating ECR Repository (${name}): RepositoryAlreadyExistsException"
  unread          = ["force_delete"]
}

resource "aws_ecr_lifecycle_policy" "aws_ecr_repository_policy" {
  fill = { id = repository }
}

resource "aws_ecr_lifecycle_policy" {
  force_new = { policy = true }
  state     = { policy = normal_json(new) }
}

resource "aws_eks_cluster" {
  replace_if = { encryption_config = length(old) == 1 && length(new) == 0 }
  fill = {
    id                    = name
    arn                   = regional_arn("eks", "cluster/${name}")
    version               = "1.33"
    platform_version      = "eks.1"
    cluster_id            = ""
    endpoint              = "https://${upper(hex(32))}.gr7.${region()}.eks.${local.dns_suffix}"
    certificate_authority = [{ data = base64encode(pem("CERTIFICATE")) }]
    identity              = [{ oidc = [{ issuer = "https://oidc.eks.${region()}.${local.dns_suffix}/id/${upper(hex(32))}" }] }]

    kubernetes_network_config                     = [{ ip_family = "ipv4", service_ipv4_cidr = "172.20.0.0/16" }]
    "kubernetes_network_config.service_ipv4_cidr" = "172.20.0.0/16"
    "vpc_config.public_access_cidrs"              = ["0.0.0.0/0"]
  }
  duplicate_error = "creating EKS Cluster (${name}): ResourceInUseException: Cluster already exists with name: ${name}"
}

resource "aws_eks_node_group" {
  fill = {
    node_group_name = "${coalesce(node_group_name_prefix, "terraform-")}20260101000000${digits(12)}"
    id              = "${cluster_name}:${node_group_name}"
    arn             = regional_arn("eks", "nodegroup/${cluster_name}/${node_group_name}/${new_uuid()}")
    capacity_type   = "ON_DEMAND"
    instance_types  = ["t3.medium"]
    version         = "1.33"
  }
  duplicate_error = "creating EKS Node Group (${id}): ResourceInUseException: NodeGroup already exists"
  unread          = ["force_update_version"]

  returns "launch_template.version" {
    value = startswith(sent, "$") ? "1" : sent
    why   = "EKS accepts $Latest and $Default, and returns the version's number. Use the template's latest_version."
  }
}

resource "aws_eks_addon" {
  fill   = { id = "${cluster_name}:${addon_name}", arn = regional_arn("eks", "addon/${cluster_name}/${addon_name}/${new_uuid()}"), addon_version = "v1.0.0-eksbuild.1" }
  unread = ["preserve resolve_conflicts_on_create resolve_conflicts_on_update"]
}

resource "aws_eks_access_entry" {
  fill            = { id = "${cluster_name}:${principal_arn}", user_name = principal_arn }
  duplicate_error = "creating EKS Access Entry (${id}): ResourceInUseException: The specified access entry resource is already in use on this cluster."
}

resource "aws_lambda_function" {
  default = { package_type = "Zip" }
  plan = {
    "version qualified_arn qualified_invoke_arn" = !creating && publish && length(setsubtract(changes, ["tags", "tags_all", "reserved_concurrent_executions", "skip_destroy", "code_signing_config_arn"])) > 0 ? unknown() : null
  }
  fill = {
    id                   = function_name
    arn                  = regional_arn("lambda", "function:${function_name}")
    version              = publish ? tostring(write_serial) : "$LATEST"
    qualified_arn        = "${arn}:${version}"
    invoke_arn           = "arn:${local.partition}:apigateway:${region()}:lambda:path/2015-03-31/functions/${arn}/invocations"
    qualified_invoke_arn = replace(invoke_arn, arn, qualified_arn)
    last_modified        = invented(local.now)
    architectures        = ["x86_64"]
    code_sha256          = hex_to_base64(hex(64))
    ephemeral_storage    = [{ size = 512 }]
    tracing_config       = [{ mode = "PassThrough" }]
    logging_config       = [{ log_format = "Text", log_group = "/aws/lambda/${function_name}" }]

    "logging_config.log_group"                    = "/aws/lambda/${function_name}"
    "signing_job_arn signing_profile_version_arn" = ""
  }
  import          = { function_name = id }
  duplicate_error = "creating Lambda Function (${id}): ResourceConflictException: Function already exist: ${id}"
  unread          = ["filename replace_security_groups_on_destroy replacement_security_group_ids s3_bucket s3_key s3_object_version"]
}

resource "aws_lambda_permission" {
  identity = none
  fill     = { statement_id = "${coalesce(statement_id_prefix, "terraform-")}20260101000000${digits(12)}", id = statement_id }
  unread   = ["event_source_token function_url_auth_type invoked_via_function_url principal_org_id source_account source_arn"]
}

resource "aws_lambda_alias" {
  fill = {
    "id arn"   = regional_arn("lambda", "function:${reverse(split(":", function_name))[0]}:${name}")
    invoke_arn = "arn:${local.partition}:apigateway:${region()}:lambda:path/2015-03-31/functions/${arn}/invocations"
  }
}

resource "aws_lambda_layer_version" {
  fill   = { version = write_serial, layer_arn = regional_arn("lambda", "layer:${layer_name}"), "id arn" = "${layer_arn}:${version}", "code_sha256 source_code_hash" = hex_to_base64(hex(64)), "signing_job_arn signing_profile_version_arn" = "" }
  unread = ["filename s3_bucket s3_key s3_object_version"]
}

resource "aws_lambda_event_source_mapping" {
  fill = {
    id           = uuid
    arn          = regional_arn("lambda", "event-source-mapping:${uuid}")
    function_arn = startswith(function_name, "arn:") ? function_name : regional_arn("lambda", "function:${function_name}")
    state        = enabled ? "Enabled" : "Disabled"

    "amazon_managed_kafka_event_source_config self_managed_kafka_event_source_config" = []
  }
}

resource "aws_lambda_function_url" {
  fill = { id = join("/", compact([function_name, qualifier])), url_id = letters(32), function_url = "https://${url_id}.lambda-url.${region()}.on.aws/" }
}

resource "aws_codebuild_project" {
  fill            = { "id arn" = regional_arn("codebuild", "project/${name}"), encryption_key = regional_arn("kms", "alias/aws/s3") }
  duplicate_error = "creating CodeBuild Project (${name}): ResourceAlreadyExistsException"
}

resource "aws_codepipeline" {
  fill = { id = name, arn = regional_arn("codepipeline", name), "stage.action.run_order" = 1, trigger_all = [] }
}

resource "aws_sfn_state_machine" {
  fill = { "id arn" = regional_arn("states", "stateMachine:${name}"), "description version_description" = "" }
}
