data "aws_canonical_user_id" "me" {}

resource "aws_s3_bucket" "audit" {
  bucket = "example-audit-trail"
}

resource "aws_s3_bucket_acl" "audit" {
  bucket = aws_s3_bucket.audit.bucket

  access_control_policy {
    grant {
      permission = "FULL_CONTROL"
      grantee {
        type = "CanonicalUser"
        id   = data.aws_canonical_user_id.me.id
      }
    }

    grant {
      permission = "READ"
      grantee {
        type = "CanonicalUser"
        id   = "0a1b2c3d4e5f0a1b2c3d4e5f0a1b2c3d4e5f0a1b2c3d4e5f0a1b2c3d4e5f0a1b"
      }
    }

    owner {
      id = data.aws_canonical_user_id.me.id
    }
  }
}
