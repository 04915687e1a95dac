//! The arguments of Terraform's three provisioners. They are checked, and never run.

use std::rc::Rc;

use planscope_provider::schema::{Attribute, Block};
use planscope_syntax::Diagnostic;
use planscope_value::Type;

use crate::config::Resource;
use crate::form::Form;

const CONNECTION: &str = "agent agent_identity bastion_certificate bastion_host bastion_host_key bastion_password \
    bastion_port bastion_private_key bastion_user cacert certificate host_key https insecure password port \
    private_key proxy_host proxy_port proxy_scheme proxy_user_name proxy_user_password script_path \
    target_platform timeout type use_ntlm user";

/// The forms of a resource's provisioners, and of the connection that each uses.
pub fn forms(resource: &Resource, mistakes: &mut Vec<Diagnostic>) -> Vec<Form> {
    let mut forms = vec![];
    for provisioner in &resource.provisioners {
        let schema = match provisioner.kind.as_str() {
            "local-exec" => schema("command", "environment interpreter quiet working_dir"),
            "remote-exec" => schema("", "inline script scripts"),
            "file" => schema("destination", "content source"),
            other => {
                let detail =
                    format!("Terraform has `file`, `local-exec` and `remote-exec`, but not {other:?}.");
                mistakes.push(Diagnostic::error("Missing required provisioner plugin", detail));
                continue;
            }
        };
        forms.push(Form::new(&provisioner.body, &schema));
        let connection = match (&resource.connection, &provisioner.connection) {
            (Some(shared), Some(own)) => Some(shared.overridden_by(own)),
            (shared, own) => shared.clone().or(own.clone()),
        };
        forms.extend(connection.map(|body| Form::new(&body, &self::schema("host", CONNECTION))));
    }
    forms
}

fn schema(required: &str, optional: &str) -> Rc<Block> {
    let attribute = |name: &str| {
        let ty = match name {
            "inline" | "scripts" | "interpreter" => Type::list(Type::String),
            "environment" => Type::map(Type::String),
            "agent" | "https" | "insecure" | "quiet" | "use_ntlm" => Type::Bool,
            _ if name.ends_with("port") => Type::Number,
            _ => Type::String,
        };
        Attribute { required: name == required, optional: name != required, ..Attribute::new(name, ty) }
    };
    let names = required.split_whitespace().chain(optional.split_whitespace());
    Rc::new(Block::new(names.map(attribute).collect(), vec![]))
}
