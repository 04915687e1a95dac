"""Times Planscope beside Terraform, OpenTofu and tflint."""
