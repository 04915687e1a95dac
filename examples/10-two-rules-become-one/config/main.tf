# The plan holds two rules, since unknown values never count as equal.
# During apply they get the same hash code. Open Sets to see it.

resource "aws_eip" "gateway" {}

locals {
  office = "${aws_eip.gateway.public_ip}/32"
  vpn    = format("%s/32", aws_eip.gateway.public_ip)
}

resource "aws_security_group" "cache" {
  name = "cache"

  ingress {
    protocol    = "tcp"
    from_port   = 6379
    to_port     = 6379
    cidr_blocks = [local.office]
  }

  ingress {
    protocol    = "tcp"
    from_port   = 6379
    to_port     = 6379
    cidr_blocks = [local.vpn]
  }
}
