resource "aws_elasticache_replication_group" "downgrade" {
  replication_group_id = "cache"
  description          = "cache"
  engine_version       = "7.0"
}

resource "aws_ec2_transit_gateway" "enabled_again" {
  default_route_table_association = "enable"
}

resource "aws_lb" "grows" {
  name    = "grows"
  subnets = ["subnet-1", "subnet-2", "subnet-3"]
}

resource "aws_ecr_repository" "block_left_out" {
  name = "images"
}

resource "aws_instance" "restarts" {
  ami              = "ami-1"
  instance_type    = "t3.micro"
  user_data_base64 = "Yg=="
}

resource "aws_s3_bucket_acl" "canned" {
  bucket = "logs"
  acl    = "log-delivery-write"
}

resource "aws_elb" "keeps_a_subnet" {
  name    = "classic"
  subnets = ["subnet-1", "subnet-3"]

  listener {
    instance_port     = 80
    instance_protocol = "http"
    lb_port           = 80
    lb_protocol       = "http"
  }
}

resource "aws_instance" "last_of_two_is_kept" {
  ami           = "ami-1"
  instance_type = "t3.micro"

  ebs_block_device {
    device_name = "/dev/sdb"
    volume_size = 10
  }

  ebs_block_device {
    device_name = "/dev/sdb"
    volume_size = 20
  }
}

resource "aws_s3_bucket_lifecycle_configuration" "filters" {
  bucket = "logs"

  rule {
    id     = "tagged"
    status = "Enabled"

    filter {
      tag {
        key   = "a"
        value = "b"
      }
    }

    expiration { days = 7 }
  }

  rule {
    id     = "all"
    status = "Enabled"

    filter {}

    transition {
      days          = 30
      storage_class = "GLACIER"
    }
  }
}

resource "aws_autoscaling_group" "mixed" {
  min_size            = 0
  max_size            = 1
  vpc_zone_identifier = ["subnet-1"]

  mixed_instances_policy {
    instances_distribution { on_demand_base_capacity = 0 }

    launch_template {
      launch_template_specification { launch_template_id = "lt-0123456789abcdef0" }

      override { instance_type = "t3.micro" }
    }
  }
}

resource "aws_dynamodb_table" "standard" {
  name           = "table"
  hash_key       = "key"
  billing_mode   = "PAY_PER_REQUEST"
  table_class    = "STANDARD"
  stream_enabled = false

  attribute {
    name = "key"
    type = "S"
  }
}

resource "aws_ecs_task_definition" "any_case" {
  family                = "web"
  container_definitions = jsonencode([{ name = "web", image = "web", entrypoint = ["run"] }])
}
