resource "aws_sns_topic" "alerts" {
  name         = "alerts"
  display_name = "Alerts"
}

module "audit" {
  source     = "./audit"
  depends_on = [aws_sns_topic.alerts]
}
