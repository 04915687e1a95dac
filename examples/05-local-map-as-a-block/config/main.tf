provider "aws" {
  region = "eu-west-1"
}

resource "aws_s3_bucket" "logs" {
  bucket = "example-access-logs"
}

locals {
  logging = {
    target_bucket = "${aws_s3_bucket.logs.id}"
    target_prefix = "site/"
  }
}

resource "aws_s3_bucket" "site" {
  bucket = "example-site"

  logging = ["${local.logging}"]
}
