resource "aws_vpc" "aws_default_vpc" {
  fill = {
    id                                   = "vpc-${hex(17)}"
    arn                                  = regional_arn("ec2", "vpc/${id}")
    dhcp_options_id                      = "dopt-${hex(17)}"
    default_route_table_id               = main_route_table_id
    instance_tenancy                     = "default"
    ipv6_cidr_block                      = assign_generated_ipv6_cidr_block || ipv6_ipam_pool_id != "" ? "2001:db8:${digits(4)}:${digits(2)}00::/56" : ""
    ipv6_association_id                  = ipv6_cidr_block == "" ? "" : "vpc-cidr-assoc-${hex(17)}"
    ipv6_cidr_block_network_border_group = ipv6_cidr_block == "" ? "" : region()
  }
  unread = ["ipv4_ipam_pool_id ipv4_netmask_length"]
}

resource "aws_vpc" {
  replace_if = { instance_tenancy = old != "dedicated" || new != "default" }
}

resource "aws_vpc_ipv4_cidr_block_association" {
  fill = { id = "vpc-cidr-assoc-${hex(17)}" }
}

resource "aws_vpc_dhcp_options" {
  fill = { id = "dopt-${hex(17)}", arn = regional_arn("ec2", "dhcp-options/${id}") }
}

resource "aws_vpc_dhcp_options_association" {
  fill = { id = "${dhcp_options_id}-${vpc_id}" }
}

resource "aws_subnet" "aws_default_subnet" {
  fill = {
    id                                  = "subnet-${hex(17)}"
    arn                                 = regional_arn("ec2", "subnet/${id}")
    availability_zone_id                = "${zone_prefix()}-az${index(split("", "abcdef"), substr(availability_zone, -1, 1)) + 1}"
    ipv6_cidr_block_association_id      = ipv6_cidr_block == "" ? "" : "subnet-cidr-assoc-${hex(17)}"
    private_dns_hostname_type_on_launch = "ip-name"
  }
  unread = ["ipv4_ipam_pool_id ipv4_netmask_length ipv6_ipam_pool_id ipv6_netmask_length"]
}

resource "aws_internet_gateway" {
  fill = { id = "igw-${hex(17)}", arn = regional_arn("ec2", "internet-gateway/${id}"), vpc_id = "" }
}

resource "aws_egress_only_internet_gateway" {
  fill = { id = "eigw-${hex(17)}" }
}

resource "aws_nat_gateway" {
  fill = {
    id                = "nat-${hex(17)}"
    association_id    = "eipassoc-${hex(17)}"
    availability_mode = "zonal"

    "auto_provision_zones auto_scaling_ips regional_nat_gateway_auto_mode route_table_id" = ""
  }
}

resource "aws_eip" {
  fill = {
    id                   = "eipalloc-${hex(17)}"
    allocation_id        = id
    arn                  = regional_arn("ec2", "elastic-ip/${id}")
    domain               = "vpc"
    network_border_group = region()
    public_dns           = "ec2-${replace(public_ip, ".", "-")}.compute-1.amazonaws.com"
    public_ipv4_pool     = "amazon"

    "association_id carrier_ip customer_owned_ip instance ipam_pool_id network_interface private_dns private_ip ptr_record" = ""
  }
  unread = ["address associate_with_private_ip"]
}

resource "aws_eip_association" {
  fill = { id = "eipassoc-${hex(17)}" }
}

resource "aws_route_table" "aws_default_route_table" {
  default = {
    "route.carrier_gateway_id route.cidr_block route.core_network_arn route.destination_prefix_list_id route.egress_only_gateway_id route.gateway_id route.instance_id route.ipv6_cidr_block route.local_gateway_id route.nat_gateway_id route.network_interface_id route.transit_gateway_id route.vpc_endpoint_id route.vpc_peering_connection_id" = null
  }
  hash = {
    route = [
      dashed(canonical_cidr(ipv6_cidr_block)),
      dashed(cidr_block),
      dashed(destination_prefix_list_id),
      dashed(gateway_id),
      dashed(carrier_gateway_id),
      dashed(core_network_arn),
      dashed(egress_only_gateway_id),
      dashed(nat_gateway_id),
      dashed(instance_id),
      dashed(transit_gateway_id),
      dashed(local_gateway_id),
      dashed(vpc_endpoint_id),
      dashed(vpc_peering_connection_id),
      substr(dashed(network_interface_id), 0, nat_gateway_id == "" && try(instance_id, "") == "" ? -1 : 0),
    ]
  }
  fill = { id = try(default_route_table_id, "rtb-${hex(17)}"), arn = regional_arn("ec2", "route-table/${id}") }

  returns "route" {
    value = [for each in sent : merge(each, { for prefix, name in { nat- = "nat_gateway_id", tgw- = "transit_gateway_id", pcx- = "vpc_peering_connection_id", vpce- = "vpc_endpoint_id" } : name => each.gateway_id if startswith(each.gateway_id, prefix) }, contains(["nat", "tgw", "pcx", "vpce"], split("-", each.gateway_id)[0]) ? { gateway_id = "" } : {})]
    why   = "EC2 accepts a NAT gateway, transit gateway, peering connection or endpoint as gateway_id, and returns it under its own name."
  }
}

resource "aws_route" {
  fill = {
    id     = "r-${route_table_id}${crc32("${destination_cidr_block}${destination_ipv6_cidr_block}${destination_prefix_list_id}")}"
    origin = "CreateRoute"
    state  = "active"

    "instance_id instance_owner_id network_interface_id" = ""
  }
  duplicate_error = "creating Route in Route Table (${route_table_id}) with destination (${destination_cidr_block}${destination_ipv6_cidr_block}${destination_prefix_list_id}): RouteAlreadyExists"

  listed_in "aws_route_table" {
    id  = route_table_id
    set = "route"
    element = {
      cidr_block                 = destination_cidr_block
      ipv6_cidr_block            = destination_ipv6_cidr_block
      destination_prefix_list_id = destination_prefix_list_id
      egress_only_gateway_id     = egress_only_gateway_id
      gateway_id                 = gateway_id
      nat_gateway_id             = nat_gateway_id
      network_interface_id       = network_interface_id
      transit_gateway_id         = transit_gateway_id
      vpc_endpoint_id            = vpc_endpoint_id
      vpc_peering_connection_id  = vpc_peering_connection_id
    }
  }
}

resource "aws_route_table_association" "aws_main_route_table_association" {
  fill = { id = "rtbassoc-${hex(17)}" }
}

resource "aws_network_acl" "aws_default_network_acl" {
  hash = {
    "ingress egress" = [
      dashed(from_port),
      dashed(to_port),
      dashed(rule_no),
      dashed(lower(action)),
      dashed(protocol_number(protocol)),
      dashed(cidr_block),
      dashed(ipv6_cidr_block),
      dashed(icmp_type),
      dashed(icmp_code),
    ]
  }
  fill = { id = try(default_network_acl_id, "acl-${hex(17)}"), arn = regional_arn("ec2", "network-acl/${id}") }

  returns "ingress.protocol" "egress.protocol" {
    value = protocol_number(sent)
    why   = "EC2 returns a network ACL rule's protocol as a number."
  }
}

resource "aws_network_acl_rule" {
  same            = { protocol = protocol_number(old) == protocol_number(new) }
  fill            = { id = "nacl-${crc32("${network_acl_id}-${rule_number}-${egress}-")}" }
  duplicate_error = "creating EC2 Network ACL (${network_acl_id}) Rule (egress: ${egress})(${rule_number}): NetworkAclEntryAlreadyExists"
  unread          = ["icmp_code icmp_type"]

  listed_in "aws_network_acl" {
    id      = network_acl_id
    set     = egress ? "egress" : "ingress"
    element = { rule_no = rule_number, action = rule_action, protocol = protocol_number(protocol), from_port = from_port, to_port = to_port, cidr_block = cidr_block, ipv6_cidr_block = ipv6_cidr_block }
  }
}

resource "aws_security_group" "aws_default_security_group" {
  hash = {
    "ingress egress" = [
      dashed(from_port),
      dashed(to_port),
      dashed(protocol_name(protocol)),
      dashed(self),
      dashed(cidr_blocks),
      dashed(ipv6_cidr_blocks),
      dashed(prefix_list_ids),
      dashed(security_groups),
      description == "" ? "" : dashed(description),
    ]
    "ingress.security_groups egress.security_groups" = [element]
  }
  state   = { "ingress.protocol egress.protocol" = protocol_name(new) }
  fill    = { id = "sg-${hex(17)}", arn = regional_arn("ec2", "security-group/${id}") }
  apply_errors = [
    [for rule in setunion(ingress, egress) : "updating Security Group (${id}) rules: from_port (${rule.from_port}) and to_port (${rule.to_port}) must both be 0 to use the 'ALL' \"-1\" protocol!" if protocol_name(rule.protocol) == "-1" && (rule.from_port != 0 || rule.to_port != 0)][0],
  ]
}

resource "aws_default_security_group" {
  fill = { name = "default", description = "default VPC security group" }
}

resource "aws_security_group_rule" {
  state = { protocol = protocol_name(new) }
  same  = { "from_port to_port" = old == "0" && protocol_name(protocol) == "-1" }
  fill = {
    id                       = invented("sgrule-${crc32(jsonencode([security_group_id, type, from_port, to_port, protocol, cidr_blocks, ipv6_cidr_blocks, prefix_list_ids, source_security_group_id, self]))}")
    security_group_rule_id   = "sgr-${hex(17)}"
    source_security_group_id = ""
  }
  duplicate_error = "[WARN] A duplicate Security Group rule was found on (${security_group_id}): InvalidPermission.Duplicate"
  unread          = ["cidr_blocks description ipv6_cidr_blocks prefix_list_ids"]

  listed_in "aws_security_group" {
    id      = security_group_id
    set     = type
    element = { from_port = from_port, to_port = to_port, protocol = protocol, self = self, description = description, cidr_blocks = cidr_blocks, ipv6_cidr_blocks = ipv6_cidr_blocks, prefix_list_ids = prefix_list_ids, security_groups = compact([source_security_group_id]) }
  }
}

resource "aws_vpc_security_group_ingress_rule" "aws_vpc_security_group_egress_rule" {
  # The kind of source can only be changed by replacing the rule.
  replace_if = { "cidr_ipv4 cidr_ipv6 prefix_list_id referenced_security_group_id" = old != null && new == null }
  fill       = { id = "sgr-${hex(17)}", security_group_rule_id = id, arn = regional_arn("ec2", "security-group-rule/${id}") }

  listed_in "aws_security_group" {
    id      = security_group_id
    set     = split("_", type_name)[4]
    element = { from_port = from_port, to_port = to_port, protocol = protocol_name(ip_protocol), description = description, cidr_blocks = compact([cidr_ipv4]), ipv6_cidr_blocks = compact([cidr_ipv6]), prefix_list_ids = compact([prefix_list_id]), security_groups = compact([referenced_security_group_id]) }
  }
}

resource "aws_vpc_endpoint" {
  fill = {
    id        = "vpce-${hex(17)}"
    arn       = regional_arn("ec2", "vpc-endpoint/${id}")
    policy    = jsonencode({ Statement = [{ Action = "*", Effect = "Allow", Principal = "*", Resource = "*" }] })
    dns_entry = vpc_endpoint_type == "Gateway" ? [] : [{ dns_name = "${id}.${reverse(split(".", service_name))[0]}.${region()}.vpce.amazonaws.com", hosted_zone_id = "Z${upper(letters(13))}" }]
  }
  unread = ["auto_accept"]
}

resource "aws_vpc_peering_connection" {
  fill   = { id = "pcx-${hex(17)}", accept_status = auto_accept ? "active" : "pending-acceptance" }
  unread = ["auto_accept"]
}

resource "aws_flow_log" {
  fill = {
    id                               = "fl-${hex(17)}"
    arn                              = regional_arn("ec2", "vpc-flow-log/${id}")
    log_destination = ""
    log_format                       = join(" ", formatlist("$%s%s}", "{", ["version", "account-id", "interface-id", "srcaddr", "dstaddr", "srcport", "dstport", "protocol", "packets", "bytes", "start", "end", "action", "log-status"]))
  }
  unread = ["eni_id subnet_id transit_gateway_attachment_id transit_gateway_id vpc_id"]
}

resource "aws_network_interface" {
  fill = {
    id             = "eni-${hex(17)}"
    arn            = regional_arn("ec2", "network-interface/${id}")
    interface_type = "interface"
    mac_address    = join(":", ["02", hex(2), hex(2), hex(2), hex(2), hex(2)])
    private_ip     = tolist(written.private_ips)[0]
    private_ips    = [private_ip]
  }
}

resource "aws_vpn_gateway" {
  fill = { id = "vgw-${hex(17)}", arn = regional_arn("ec2", "vpn-gateway/${id}"), amazon_side_asn = "64512" }
}

resource "aws_customer_gateway" {
  fill = { id = "cgw-${hex(17)}", arn = regional_arn("ec2", "customer-gateway/${id}") }
}

resource "aws_ec2_transit_gateway" {
  fill = {
    id  = "tgw-${hex(17)}"
    arn = regional_arn("ec2", "transit-gateway/${id}")

    association_default_route_table_id = "tgw-rtb-${hex(17)}"
    propagation_default_route_table_id = association_default_route_table_id
  }
}

resource "aws_ec2_transit_gateway_vpc_attachment" {
  fill = {
    id  = "tgw-attach-${hex(17)}"
    arn = regional_arn("ec2", "transit-gateway-attachment/${id}")

    "transit_gateway_default_route_table_association transit_gateway_default_route_table_propagation" = true
  }
}

resource "aws_ec2_transit_gateway_route_table" {
  fill = { id = "tgw-rtb-${hex(17)}", arn = regional_arn("ec2", "transit-gateway-route-table/${id}") }
}

resource "aws_ec2_tag" {
  fill = { id = "${resource_id},${key}" }
}
