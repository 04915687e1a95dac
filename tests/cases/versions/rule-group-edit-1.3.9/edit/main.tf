resource "aws_wafv2_rule_group" "api" {
  name     = "api"
  scope    = "REGIONAL"
  capacity = 100

  rule {
    name     = "countries"
    priority = 1
    action {
      block {
        custom_response {
          response_code = 451
        }
      }
    }
    statement {
      geo_match_statement {
        country_codes = ["BV"]
      }
    }
    visibility_config {
      metric_name                = "countries"
      cloudwatch_metrics_enabled = false
      sampled_requests_enabled   = false
    }
  }

  rule {
    name     = "large-bodies"
    priority = 2
    action {
      count {}
    }
    statement {
      size_constraint_statement {
        comparison_operator = "GT"
        size                = 4096
        field_to_match {
          json_body {
            match_scope = "VALUE"
            match_pattern {
              included_paths = ["/comment"]
            }
          }
        }
        text_transformation {
          priority = 0
          type     = "NONE"
        }
      }
    }
    visibility_config {
      metric_name                = "large-bodies"
      cloudwatch_metrics_enabled = false
      sampled_requests_enabled   = false
    }
  }

  visibility_config {
    metric_name                = "api"
    cloudwatch_metrics_enabled = false
    sampled_requests_enabled   = false
  }
}
