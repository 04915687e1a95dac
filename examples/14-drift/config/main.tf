# Between steps 1 and 2, the queue's delay was changed outside Terraform.
# Open Drift, below, to change something else or to delete the queue.

resource "aws_sqs_queue" "uploads" {
  name          = "uploads"
  delay_seconds = 5
}
