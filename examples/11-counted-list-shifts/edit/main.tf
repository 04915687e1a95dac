# Step 2 removes the first name. Every later queue moves down one index,
# and is destroyed and made again. for_each would have kept them.

locals {
  queues = ["email", "shipping"]
}

resource "aws_sqs_queue" "work" {
  count = length(local.queues)
  name  = local.queues[count.index]
}
