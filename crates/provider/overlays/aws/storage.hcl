resource "aws_s3_bucket" {
  fill = {
    bucket                      = "${coalesce(bucket_prefix, "terraform-")}20260101000000${digits(12)}"
    id                          = bucket
    arn                         = "arn:${local.partition}:s3:::${bucket}"
    bucket_domain_name          = "${bucket}.s3.${local.dns_suffix}"
    bucket_regional_domain_name = "${bucket}.s3.${region()}.${local.dns_suffix}"
    request_payer               = "BucketOwner"
    versioning                  = [{ enabled = false, mfa_delete = false }]

    server_side_encryption_configuration = [{ rule = [{ apply_server_side_encryption_by_default = [{ sse_algorithm = "AES256" }] }] }]

    "acceleration_status acl logging object_lock_configuration replication_configuration website website_domain website_endpoint" = null
  }
  import          = { bucket = id }
  duplicate_error = "creating S3 Bucket (${bucket}): BucketAlreadyExists"
}

# Each of these is one setting of a bucket, so a second one overwrites the first.
resource "aws_s3_bucket_acl" "aws_s3_bucket_cors_configuration" "aws_s3_bucket_lifecycle_configuration" "aws_s3_bucket_logging" "aws_s3_bucket_notification" "aws_s3_bucket_ownership_controls" "aws_s3_bucket_policy" "aws_s3_bucket_public_access_block" "aws_s3_bucket_replication_configuration" "aws_s3_bucket_server_side_encryption_configuration" "aws_s3_bucket_versioning" "aws_s3_bucket_website_configuration" {
  fill = {
    id               = bucket
    website_domain   = "s3-website-${region()}.${local.dns_suffix}"
    website_endpoint = "${bucket}.${website_domain}"

    "expected_bucket_owner versioning_configuration.mfa_delete" = ""
  }
  import = { bucket = split(",", id)[0] }
}

resource "aws_s3_bucket_acl" {
  fill = {
    access_control_policy                              = [for owner in [hex(64)] : { owner = [{ id = owner }], grant = [{ permission = "FULL_CONTROL", grantee = [{ id = owner, type = "CanonicalUser" }] }] }]
    "access_control_policy.grant.grantee.display_name" = invented("user-${substr(id, 0, 6)}")
  }
}

resource "aws_s3_object" "aws_s3_bucket_object" {
  fill = {
    id                     = "${bucket}/${key}"
    arn                    = "arn:${local.partition}:s3:::${id}"
    etag                   = content == "" ? hex(32) : md5(content)
    content_type           = "application/octet-stream"
    server_side_encryption = kms_key_id == "" ? "AES256" : "aws:kms"
    storage_class          = "STANDARD"

    "acl checksum_crc32 checksum_crc32c checksum_crc64nvme checksum_sha1 checksum_sha256 version_id" = ""
  }
  unread = ["checksum_algorithm content content_base64 source source_hash"]

  returns "etag" {
    value = startswith(server_side_encryption, "aws:kms") ? md5("encrypted ${content}${source}") : sent
    why   = "The ETag of an object encrypted with KMS is not the MD5 of its content. Use source_hash."
  }
}

resource "aws_dynamodb_table" {
  hash = { "attribute local_secondary_index" = [dashed(name)] }
  same = { "ttl.attribute_name" = !ttl[0].enabled }
  plan = { stream_arn = changed("stream_enabled", "stream_view_type") ? unknown() : null }
  plan_errors = [
    [for unused in [sort(setsubtract(attribute[*].name, concat([hash_key, range_key], local_secondary_index[*].range_key, global_secondary_index[*].hash_key, global_secondary_index[*].range_key, try(flatten(global_secondary_index[*].key_schema[*].attribute_name), []))))] : "all attributes must be indexed. Unused attributes: [\"${join("\" \"", unused)}\"]" if length(unused) > 0][0],
    [for missing in [sort(setsubtract(compact(concat([hash_key, range_key], local_secondary_index[*].range_key, global_secondary_index[*].hash_key, global_secondary_index[*].range_key)), attribute[*].name))] : "all indexes must match a defined attribute. Unmatched indexes: [\"${join("\" \"", missing)}\"]" if length(missing) > 0 && length(attribute) > 0][0],
  ]
  fill = {
    id           = name
    arn          = regional_arn("dynamodb", "table/${name}")
    stream_label = stream_enabled ? invented(trimsuffix(local.now, "Z")) : ""
    stream_arn   = stream_enabled ? "${arn}/stream/${stream_label}" : ""

    "server_side_encryption stream_view_type warm_throughput" = null
  }
  import          = { name = id }
  duplicate_error = "creating AWS DynamoDB Table (${name}): ResourceInUseException: Table already exists: ${name}"
  unread          = ["range_key restore_date_time restore_source_name restore_source_table_arn restore_to_latest_time"]
}

resource "aws_db_instance" "aws_rds_cluster_instance" {
  identity = identifier
  fill = {
    identifier                    = "${coalesce(identifier_prefix, "terraform-")}20260101000000${digits(12)}"
    arn                           = regional_arn("rds", "db:${identifier}")
    "resource_id dbi_resource_id" = "db-${upper(letters(26))}"
    port                          = strcontains(engine, "postgres") ? 5432 : startswith(engine, "sqlserver") ? 1433 : startswith(engine, "oracle") ? 1521 : 3306
    engine_version                = strcontains(engine, "postgres") ? "17.4" : "8.0.41"
    engine_version_actual         = engine_version
    status                        = "available"
    ca_cert_identifier            = "rds-ca-rsa2048-g1"
    writer                        = true

    "listener_endpoint monitoring_role_arn replica_mode replicas" = null
  }
  import          = { identifier = id }
  duplicate_error = "creating RDS DB Instance (${identifier}): DBInstanceAlreadyExists"
  unread          = ["allow_major_version_upgrade final_snapshot_identifier manage_master_user_password password_wo_version"]
}

resource "aws_db_instance" {
  fill = {
    id           = resource_id
    address      = "${identifier}.${letters(12)}.${region()}.rds.${local.dns_suffix}"
    endpoint     = "${address}:${port}"
    storage_type = "gp2"
  }
}

resource "aws_db_instance" {
  until = "5.0.0"
  fill  = { id = identifier }
}

resource "aws_rds_cluster_instance" {
  fill = { id = identifier, endpoint = "${identifier}.${letters(12)}.${region()}.rds.${local.dns_suffix}" }
}

resource "aws_rds_cluster" {
  fill = {
    cluster_identifier    = "${coalesce(cluster_identifier_prefix, "tf-")}20260101000000${digits(12)}"
    id                    = cluster_identifier
    arn                   = regional_arn("rds", "cluster:${id}")
    cluster_resource_id   = "cluster-${upper(letters(26))}"
    endpoint              = "${id}.cluster-${letters(12)}.${region()}.rds.${local.dns_suffix}"
    reader_endpoint       = replace(endpoint, ".cluster-", ".cluster-ro-")
    port                  = strcontains(engine, "postgres") ? 5432 : 3306
    engine_version        = strcontains(engine, "postgres") ? "17.4" : "8.0.mysql_aurora.3.08.2"
    engine_version_actual = engine_version

    "db_system_id monitoring_role_arn" = ""
  }
  import          = { cluster_identifier = id }
  duplicate_error = "creating RDS Cluster (${id}): DBClusterAlreadyExistsFault"
  unread          = ["allow_major_version_upgrade final_snapshot_identifier manage_master_user_password snapshot_identifier"]

  returns "availability_zones" {
    value = length(sent) >= 3 ? tolist(sent) : slice(distinct(concat(tolist(sent), formatlist("%s%s", region(), ["a", "b", "c"]))), 0, 3)
    why   = "RDS spreads a cluster over three availability zones, and adds its own to a shorter list."
  }
}

resource "aws_db_instance" "aws_rds_cluster" {
  fill = { master_user_secret = manage_master_user_password ? [{ secret_arn = regional_arn("secretsmanager", "secret:rds!${new_uuid()}"), secret_status = "active" }] : [] }
}

resource "aws_db_instance" "aws_rds_cluster" "aws_ebs_volume" "aws_efs_file_system" {
  returns "kms_key_id" {
    value = sent == "" || strcontains(sent, ":key/") ? sent : regional_arn("kms", "key/${strcontains(sent, "alias/") ? uuidv5("url", sent) : sent}")
    why   = "AWS accepts a KMS key by its alias or id, and returns the key's ARN."
  }
}

resource "aws_db_parameter_group" "aws_rds_cluster_parameter_group" "aws_db_subnet_group" "aws_db_option_group" {
  fill = {
    id  = name
    arn = regional_arn("rds", "${{ aws_db_parameter_group = "pg", aws_rds_cluster_parameter_group = "cluster-pg", aws_db_subnet_group = "subgrp", aws_db_option_group = "og" }[type_name]}:${name}")

    supported_network_types = ["IPV4"]
  }
  import          = { name = id }
  duplicate_error = "creating RDS group (${name}): it already exists"
}

resource "aws_db_parameter_group" "aws_rds_cluster_parameter_group" {
  hash = { parameter = [dashed(lower(name)), dashed(lower(apply_method)), dashed(value)] }
}

resource "aws_elasticache_cluster" "aws_elasticache_replication_group" {
  fill = {
    id                    = try(cluster_id, replication_group_id)
    arn                   = regional_arn("elasticache", "${type_name == "aws_elasticache_cluster" ? "cluster" : "replicationgroup"}:${id}")
    engine                = "redis"
    engine_version        = "7.1"
    engine_version_actual = engine_version
    port                  = engine == "memcached" ? 11211 : 6379

    "cache_nodes.address cluster_address configuration_endpoint_address primary_endpoint_address reader_endpoint_address" = "${letters(12)}.cache.${local.dns_suffix}"
    "global_replication_group_id preferred_outpost_arn replication_group_id"                                              = ""
  }
  duplicate_error = "creating ElastiCache cluster (${id}): it already exists"
}

resource "aws_elasticache_subnet_group" "aws_elasticache_parameter_group" {
  fill            = { id = name, arn = regional_arn("elasticache", "${replace(trimprefix(type_name, "aws_elasticache_"), "_", "")}:${name}") }
  duplicate_error = "creating ElastiCache group (${name}): it already exists"
}

resource "aws_efs_file_system" {
  fill = {
    id               = "fs-${hex(17)}"
    arn              = regional_arn("elasticfilesystem", "file-system/${id}")
    dns_name         = "${id}.efs.${region()}.${local.dns_suffix}"
    creation_token   = "terraform-20260101000000${digits(12)}"
    name             = lookup(tags, "Name", "")
    performance_mode = "generalPurpose"

    "availability_zone_id availability_zone_name" = ""
  }
}

resource "aws_efs_mount_target" {
  fill = { id = "fsmt-${hex(17)}", file_system_arn = regional_arn("elasticfilesystem", "file-system/${file_system_id}"), dns_name = "${file_system_id}.efs.${region()}.${local.dns_suffix}" }
}

resource "aws_backup_vault" {
  fill            = { id = name, arn = regional_arn("backup", "backup-vault:${name}") }
  duplicate_error = "creating Backup Vault (${name}): AlreadyExistsException"
}
