resource "aws_wafv2_web_acl" "shop" {
  name  = "shop"
  scope = "REGIONAL"

  rule {
    name     = "throttle"
    priority = 10

    statement {
      rate_based_statement {
        limit = 2000
      }
    }

    action {
      block {}
    }

    visibility_config {
      metric_name                = "throttle"
      cloudwatch_metrics_enabled = false
      sampled_requests_enabled   = false
    }
  }

  rule {
    name     = "bad-inputs"
    priority = 20

    statement {
      managed_rule_group_statement {
        vendor_name = "AWS"
        name        = "AWSManagedRulesKnownBadInputsRuleSet"

        rule_action_override {
          name = "Host_localhost_HEADER"
          action_to_use {
            count {}
          }
        }
      }
    }

    override_action {
      none {}
    }

    visibility_config {
      metric_name                = "bad-inputs"
      cloudwatch_metrics_enabled = false
      sampled_requests_enabled   = false
    }
  }

  default_action {
    allow {}
  }

  visibility_config {
    metric_name                = "shop"
    cloudwatch_metrics_enabled = false
    sampled_requests_enabled   = false
  }
}
