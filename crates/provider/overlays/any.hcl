# What holds for every provider. docs/providers.md describes the format.

provider "*" {
  locals = {
    now = "2026-01-01T00:00:00Z"
  }
  shapes = {
    "id *_id *uuid *guid"             = new_uuid()
    "*_at *_date *_time *timestamp"   = invented(local.now)
    "*_url *_uri url uri"             = "https://${letters(10)}.example.com"
    "*endpoint *fqdn *dns_name *host *hostname *domain_name" = "${letters(10)}.example.com"
    "*_ip *ip_address *ipv4_address"  = "10.0.${digits(1)}.${digits(2)}"
    "*cidr *cidr_block *cidr_range"   = invented("10.0.0.0/16")
    "*json *policy"                   = "{}"
    "*port"                           = 443
  }
}
