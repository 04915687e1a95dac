resource "aws_sqs_queue" "events" {
  name          = "events"
  delay_seconds = 1
}

data "aws_region" "here" {
  depends_on = [aws_sqs_queue.events]
}

resource "aws_cloudfront_distribution" "site" {
  enabled             = true
  wait_for_deployment = false

  origin {
    origin_id   = "pages"
    domain_name = "pages.s3.${data.aws_region.here.id}.amazonaws.com"
  }

  origin {
    origin_id   = "images"
    domain_name = "images.s3.amazonaws.com"
  }

  default_cache_behavior {
    target_origin_id       = "pages"
    viewer_protocol_policy = "https-only"
    allowed_methods        = ["GET", "HEAD"]
    cached_methods         = ["GET", "HEAD"]
    cache_policy_id        = "658327ea-f89d-4fab-a63d-7e88639e58f6"
  }

  viewer_certificate {
    cloudfront_default_certificate = true
  }

  restrictions {
    geo_restriction {
      restriction_type = "none"
    }
  }
}
