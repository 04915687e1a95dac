# Step 2 changes only the topic. Because of depends_on, the module's data
# source is then read during apply, and a grant that nobody touched fails.
# Remove depends_on in step 2 to fix it.

resource "aws_sns_topic" "alerts" {
  name         = "alerts"
  display_name = "Alerts"
}

module "audit" {
  source     = "./audit"
  depends_on = [aws_sns_topic.alerts]
}
