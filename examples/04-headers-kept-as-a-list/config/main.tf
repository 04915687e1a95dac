provider "aws" {
  region = "eu-west-1"
}

resource "aws_cloudfront_distribution" "shop" {
  enabled = true

  default_cache_behavior {
    target_origin_id       = "shop"
    viewer_protocol_policy = "https-only"
    allowed_methods        = ["GET", "HEAD"]
    cached_methods         = ["GET", "HEAD"]
    min_ttl                = 0
    default_ttl            = 60
    max_ttl                = 600

    forwarded_values {
      query_string = true
      headers      = ["Host", "Authorization", "Accept"]

      cookies {
        forward           = "whitelist"
        whitelisted_names = ["session", "basket"]
      }
    }
  }

  origin {
    origin_id   = "shop"
    domain_name = "example-shop.s3.amazonaws.com"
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
