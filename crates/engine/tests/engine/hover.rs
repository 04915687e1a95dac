use std::fmt::Write;

use planscope_scenario::report::{Request, Response};

use crate::{ask, cursor, run, scenario};

/// Each `¦` is hovered in turn.
const MARKED: &str = r#"
variable "cidr" {
  description = "The network's addresses."
  default     = "10.0.0.0/16"
}

variable "token" {
  default   = "hunter2"
  sensitive = true
}

locals {
  zo¦nes = { a = 1, b = 2 }
  auth  = "Bearer ${var.to¦ken}"
}

resource "aws_v¦pc" "main" {
  cidr_bl¦ock       = var.ci¦dr
  instance_ten¦ancy = "default"
}

resource "aws_subnet" "zone" {
  for_each   = local.zones
  vpc_id     = aws_vpc.main.i¦d
  cidr_b¦lock = cidrsub¦net(var.cidr, 8, each.val¦ue)
}

resource "aws_security_group" "web" {
  ingress {
    from_port = 80
    to_port   = 80
    protocol  = "tcp"
  }
  ing¦ress {
    from_port = 443
    to_p¦ort   = 440 + 3
    protocol  = "t¦cp"
  }
}
"#;

#[test]
fn shows_facts_and_values() {
    let text = MARKED.replace('¦', "");
    let (mut session, _) = run(scenario(&[&text]));
    let mut printed = String::new();
    for (at, _) in MARKED.match_indices('¦') {
        let marked = format!("{}¦{}", MARKED[..at].replace('¦', ""), MARKED[at..].replace('¦', ""));
        let Response::Hover(hover) = ask(&mut session, &Request::Hover(cursor(&marked))) else { panic!() };
        let Some(hover) = hover else {
            printed.push_str("(nothing)\n");
            continue;
        };
        writeln!(printed, "{} => {}", &text[hover.from..hover.to], hover.title).unwrap();
        hover.description.iter().for_each(|description| writeln!(printed, "  {description}").unwrap());
        for fact in hover.facts {
            let value = if fact.invented { "(invented)".into() } else { fact.text.replace('\n', " ") };
            writeln!(printed, "  {}: {value}", fact.label).unwrap();
        }
    }
    insta::assert_snapshot!(printed);
}
