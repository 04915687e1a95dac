# Instance keys must be known when planning, and an ARN is not.
# To fix it, try:  for_each = { for i, t in aws_sns_topic.events : i => t.arn }

resource "aws_sns_topic" "events" {
  count = 2
  name  = "events-${count.index}"
}

resource "aws_sqs_queue" "inbox" {
  name = "inbox"
}

resource "aws_sns_topic_subscription" "inbox" {
  for_each = toset(aws_sns_topic.events[*].arn)

  topic_arn = each.value
  protocol  = "sqs"
  endpoint  = aws_sqs_queue.inbox.arn
}
