# This plans cleanly, then fails during apply.
# Edit it, or paste your own: results follow as you type.

resource "aws_eip" "nat" {
  count = 2
}

resource "aws_security_group" "bastion" {
  name = "bastion"

  ingress {
    protocol    = "tcp"
    from_port   = 443
    to_port     = 443
    cidr_blocks = ["0.0.0.0/0"]
  }

  # One SSH rule for each address. To fix the apply,
  # try:  for_each = aws_eip.nat
  dynamic "ingress" {
    for_each = { for ip in aws_eip.nat : ip.public_ip => ip }

    content {
      protocol    = "tcp"
      from_port   = 22
      to_port     = 22
      cidr_blocks = ["${ingress.value.public_ip}/32"]
    }
  }
}
