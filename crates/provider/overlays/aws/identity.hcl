resource "aws_iam_role" {
  state = { "inline_policy.policy" = legacy_policy_json(new) }
  same = { "inline_policy.policy" = same_policy(old, new) }
  fill = { id = name, arn = global_arn("iam", "role${coalesce(path, "/")}${name}"), path = "/", unique_id = "AROA${upper(letters(17))}" }

  import          = { name = id }
  duplicate_error = "creating IAM Role (${name}): EntityAlreadyExists: Role with name ${name} already exists."
}

resource "aws_iam_policy" {
  fill = { "id arn" = global_arn("iam", "policy${path}${name}"), policy_id = "ANPA${upper(letters(17))}" }

  import          = { arn = id, name = reverse(split("/", id))[0] }
  duplicate_error = "creating IAM Policy (${name}): EntityAlreadyExists: A policy called ${name} already exists. Duplicate names are not allowed."
  apply_errors    = [length(try(jsondecode(policy).Statement, [])) == 0 && can(jsondecode(policy).Version) ? "creating IAM Policy (${name}): MalformedPolicyDocument: Syntax errors in policy." : null]
  unread          = ["delay_after_policy_creation_in_ms"]
}

resource "aws_iam_role_policy" "aws_iam_user_policy" "aws_iam_group_policy" {
  state = { policy = legacy_policy_json(new) }
  fill  = { id = "${try(role, user, group)}:${name}" }
}

resource "aws_iam_role_policy" {
  listed_in "aws_iam_role" {
    id      = role
    set     = "inline_policy"
    element = { name = name, policy = policy }
  }
}

resource "aws_iam_role_policy_attachment" "aws_iam_user_policy_attachment" "aws_iam_group_policy_attachment" {
  fill = { id = "${try(role, user, group)}/${policy_arn}" }
}

resource "aws_iam_role_policy_attachment" {
  listed_in "aws_iam_role" {
    id      = role
    set     = "managed_policy_arns"
    element = policy_arn
  }
}

resource "aws_iam_policy_attachment" "aws_iam_group_membership" {
  identity = none
  fill     = { id = name }
}

resource "aws_iam_user" "aws_iam_group" "aws_iam_instance_profile" {
  fill = { id = name, arn = global_arn("iam", "${replace(trimprefix(type_name, "aws_iam_"), "_", "-")}${coalesce(path, "/")}${name}"), path = "/" }

  import          = { name = id }
  duplicate_error = "creating IAM ${title(replace(trimprefix(type_name, "aws_iam_"), "_", " "))} (${name}): EntityAlreadyExists"
}

resource "aws_iam_access_key" {
  fill = { id = "EXAMPLE${upper(letters(13))}", "secret ses_smtp_password_v4" = letters(40), "encrypted_secret encrypted_ses_smtp_password_v4 key_fingerprint" = "" }
}

resource "aws_iam_openid_connect_provider" {
  same = { url = trimprefix(old, "https://") == trimprefix(new, "https://") }
  fill = { "id arn" = global_arn("iam", "oidc-provider/${trimprefix(url, "https://")}"), thumbprint_list = [hex(40)] }

  duplicate_error = "creating IAM OIDC Provider: EntityAlreadyExists: Provider with url ${url} already exists."

  returns "url" {
    value = trimprefix(sent, "https://")
    why   = "IAM returns the URL without its scheme."
  }
}

resource "aws_iam_service_linked_role" {
  fill = { name = "AWSServiceRoleFor${title(split(".", aws_service_name)[0])}${custom_suffix == "" ? "" : "_"}${custom_suffix}", path = "/aws-service-role/${aws_service_name}/", "id arn" = global_arn("iam", "role${path}${name}") }
}

resource "aws_kms_key" {
  fill = {
    id     = key_id
    arn    = regional_arn("kms", "key/${key_id}")
    policy = jsonencode({ Version = "2012-10-17", Id = "key-default-1", Statement = [{ Sid = "Enable IAM User Permissions", Effect = "Allow", Principal = { AWS = global_arn("iam", "root") }, Action = "kms:*", Resource = "*" }] })

    rotation_period_in_days = enable_key_rotation ? 365 : 0
  }
  import = { key_id = id }
  unread = ["deletion_window_in_days"]
}

resource "aws_kms_alias" {
  same = { target_key_id = reverse(split("/", old))[0] == reverse(split("/", new))[0] }
  fill = {
    name           = "${coalesce(name_prefix, "alias/")}20260101000000${digits(12)}"
    id             = name
    arn            = regional_arn("kms", name)
    target_key_arn = regional_arn("kms", "key/${reverse(split("/", target_key_id))[0]}")
  }
  import          = { name = id }
  duplicate_error = "creating KMS Alias (${name}): AlreadyExistsException"
}

resource "aws_secretsmanager_secret" {
  identity        = name
  fill            = { id = regional_arn("secretsmanager", "secret:${name}-${letters(6)}"), arn = id }
  duplicate_error = "creating Secrets Manager Secret (${name}): ResourceExistsException: The operation failed because the secret ${name} already exists."
}

resource "aws_secretsmanager_secret_version" {
  fill = { version_id = "terraform-20260101000000${digits(12)}", id = "${secret_id}|${version_id}", arn = secret_id, version_stages = ["AWSCURRENT"] }
}

resource "aws_ssm_parameter" {
  replace_if = { tier = old == "Advanced" && new == "Standard" }
  fill = {
    id        = name
    arn       = regional_arn("ssm", "parameter/${trimprefix(name, "/")}")
    data_type = "text"
    tier      = "Standard"
    key_id    = type == "SecureString" ? "alias/aws/ssm" : ""
    version   = try(prior.version + 1, 1)

    "value insecure_value" = ""
  }
  import          = { name = id }
  duplicate_error = overwrite ? null : "creating SSM Parameter (${name}): ParameterAlreadyExists: The parameter already exists."
  unread          = ["overwrite value_wo_version"]
}

resource "aws_cognito_user_pool" {
  fill = {
    id       = "${region()}_${letters(9)}"
    arn      = regional_arn("cognito-idp", "userpool/${id}")
    endpoint = "cognito-idp.${region()}.${local.dns_suffix}/${id}"

    "custom_domain domain" = ""
  }
}

resource "aws_cognito_user_pool_client" {
  fill = { id = letters(26), client_secret = generate_secret ? letters(52) : null, default_redirect_uri = "", refresh_token_validity = 30, auth_session_validity = 3, enable_token_revocation = true }
}
