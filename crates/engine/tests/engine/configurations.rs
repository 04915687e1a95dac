//! Configurations that both the findings and the traces are tested on.

use planscope_scenario::{Revision, Scenario, Switch, Tweak};

use crate::scenario;

pub const DYNAMIC_OVER_UNKNOWN: &str = r#"
resource "aws_eip" "gateway" {
  count = 3
}

locals {
  ports = { for index, eip in aws_eip.gateway : "${eip.public_ip}/32" => 9000 + index }
}

resource "aws_security_group" "out" {
  egress {
    from_port   = 443
    to_port     = 443
    protocol    = "tcp"
    cidr_blocks = ["0.0.0.0/0"]
  }

  dynamic "egress" {
    for_each = local.ports
    content {
      from_port   = egress.value
      to_port     = egress.value
      protocol    = "tcp"
      cidr_blocks = [egress.key]
    }
  }
}
"#;

const DISTRIBUTION: &str = r#"
resource "aws_cloudfront_distribution" "site" {
  enabled = true

  origin {
    origin_id   = "images"
    domain_name = "images.example.com"
    custom_header {
      name  = "x-token"
      value = "one"
    }
  }

  origin {
    origin_id   = "pages"
    domain_name = "pages.example.com"
  }

  default_cache_behavior {
    allowed_methods        = ["GET", "HEAD"]
    cached_methods         = ["GET", "HEAD"]
    target_origin_id       = "pages"
    viewer_protocol_policy = "allow-all"
    cache_policy_id        = "658327ea-f89d-4fab-a63d-7e88639e58f6"
  }

  restrictions {
    geo_restriction {
      restriction_type = "none"
    }
  }

  viewer_certificate {
    cloudfront_default_certificate = true
  }
}
"#;

pub fn edited_header() -> Scenario {
    scenario(&[DISTRIBUTION, &DISTRIBUTION.replace("\"one\"", "\"two\"")])
}

/// An unrelated edit puts off a read, whose result is in one of two origins and turns out unchanged.
pub fn deferred_read() -> Scenario {
    let site = DISTRIBUTION.replace("\"one\"", "data.aws_caller_identity.me.account_id")
        + "data \"aws_caller_identity\" \"me\" {}\n";
    let revision = |version: u8| {
        let main = format!(
            "resource \"terraform_data\" \"gate\" {{\n  input = {version}\n}}\n\
             module \"cdn\" {{\n  source     = \"./cdn\"\n  depends_on = [terraform_data.gate]\n}}\n"
        );
        Revision::from_files([("main.tf", main.as_str()), ("cdn/main.tf", &site)])
    };
    Scenario { revisions: vec![revision(1), revision(2)], ..Scenario::default() }
}

pub fn tweaked(text: &str, subject: &str, path: &str, switch: Switch) -> Scenario {
    Scenario {
        tweaks: vec![Tweak { subject: subject.into(), path: path.into(), switch }],
        ..scenario(&[text])
    }
}

/// Two parameters that differ only in a field that the hash is told to ignore.
pub fn colliding() -> Scenario {
    let text = r#"
resource "aws_db_parameter_group" "main" {
  family = "postgres16"

  parameter {
    name  = "work_mem"
    value = "64"
  }

  parameter {
    name  = "work_mem"
    value = "128"
  }
}
"#;
    tweaked(text, "aws_db_parameter_group", "parameter", Switch::HashedFields(vec!["name".into()]))
}
