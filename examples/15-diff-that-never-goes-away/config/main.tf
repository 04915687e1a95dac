# Two what-if switches are on: headers is a list, and the API sorts it.
# Switch off the first, or sort the headers, and the diff ends.

resource "aws_cloudfront_distribution" "shop" {
  enabled             = true
  wait_for_deployment = false

  origin {
    origin_id   = "web"
    domain_name = "example-shop.s3.amazonaws.com"
  }

  default_cache_behavior {
    target_origin_id       = "web"
    viewer_protocol_policy = "https-only"
    allowed_methods        = ["GET", "HEAD"]
    cached_methods         = ["GET", "HEAD"]

    forwarded_values {
      headers      = ["Origin", "Accept"]
      query_string = true
      cookies {
        forward = "all"
      }
    }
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
