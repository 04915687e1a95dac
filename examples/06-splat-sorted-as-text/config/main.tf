provider "aws" {
  region = "eu-west-1"
}

variable "shards" {
  default = 12
}

resource "aws_kinesis_stream" "shard" {
  count       = "${var.shards}"
  name        = "orders-${count.index}"
  shard_count = 1
}

resource "aws_lambda_event_source_mapping" "worker" {
  count             = "${var.shards}"
  event_source_arn  = "${element(aws_kinesis_stream.shard.*.arn, count.index)}"
  function_name     = "worker-${count.index}"
  starting_position = "LATEST"
}
