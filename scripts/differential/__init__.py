"""Compares Planscope with real Terraform on generated input. See docs/differential-testing.md."""
