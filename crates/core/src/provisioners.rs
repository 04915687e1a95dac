//! The arguments of Terraform's three provisioners. They are checked, and never run.

use planscope_syntax::{Diagnostic, Schema};

use crate::config::Resource;

const CONNECTION: Schema = Schema {
    required: &["host"],
    optional: &[
        "agent",
        "agent_identity",
        "bastion_certificate",
        "bastion_host",
        "bastion_host_key",
        "bastion_password",
        "bastion_port",
        "bastion_private_key",
        "bastion_user",
        "cacert",
        "certificate",
        "host_key",
        "https",
        "insecure",
        "password",
        "port",
        "private_key",
        "proxy_host",
        "proxy_port",
        "proxy_scheme",
        "proxy_user_name",
        "proxy_user_password",
        "script_path",
        "target_platform",
        "timeout",
        "type",
        "use_ntlm",
        "user",
    ],
    blocks: &[],
};

pub fn mistakes(resource: &Resource) -> Vec<Diagnostic> {
    let mut mistakes = vec![];
    for provisioner in &resource.provisioners {
        let (required, optional): (&[_], &[_]) = match provisioner.kind.as_str() {
            "local-exec" => (&["command"], &["environment", "interpreter", "quiet", "working_dir"]),
            "remote-exec" => (&[], &["inline", "script", "scripts"]),
            "file" => (&["destination"], &["content", "source"]),
            other => {
                let detail =
                    format!("Terraform has `file`, `local-exec` and `remote-exec`, but not {other:?}.");
                mistakes.push(Diagnostic::error("Missing required provisioner plugin", detail));
                continue;
            }
        };
        provisioner.body.read(&Schema { required, optional, blocks: &[] }, &mut mistakes);
        let connection = match (&resource.connection, &provisioner.connection) {
            (Some(shared), Some(own)) => Some(shared.overridden_by(own)),
            (shared, own) => shared.clone().or(own.clone()),
        };
        if let Some(connection) = connection {
            connection.read(&CONNECTION, &mut mistakes);
        }
    }
    mistakes
}
