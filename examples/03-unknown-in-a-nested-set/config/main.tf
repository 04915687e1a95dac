provider "aws" {
  region = "eu-west-1"
}

resource "aws_s3_bucket" "media" {
  bucket = "example-media"
}

resource "aws_cloudfront_origin_access_identity" "media" {
  comment = "Reads the media bucket"
}

resource "aws_cloudfront_distribution" "media" {
  enabled = true

  origin {
    origin_id   = "media"
    domain_name = "${aws_s3_bucket.media.bucket}.s3.amazonaws.com"

    custom_header {
      name  = "X-Site"
      value = "media"
    }

    s3_origin_config {
      origin_access_identity = "${aws_cloudfront_origin_access_identity.media.cloudfront_access_identity_path}"
    }
  }

  default_cache_behavior {
    target_origin_id       = "media"
    viewer_protocol_policy = "https-only"
    allowed_methods        = ["GET", "HEAD"]
    cached_methods         = ["GET", "HEAD"]
    min_ttl                = 0
    default_ttl            = 3600
    max_ttl                = 86400

    forwarded_values {
      query_string = false

      cookies {
        forward = "none"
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
