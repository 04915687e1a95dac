# One tag is unknown in the plan, and aws 4 plans tags_all without it.
# Pick aws 6 above and the apply passes.

provider "aws" {
  default_tags {
    tags = { Environment = "staging" }
  }
}

resource "aws_sqs_queue" "archive" {
  name = "archive"
}

resource "aws_sns_topic" "orders" {
  name = "orders"
  tags = { Archive = aws_sqs_queue.archive.arn }
}
