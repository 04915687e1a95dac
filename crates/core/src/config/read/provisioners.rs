//! `provisioner` and `connection` blocks.

use planscope_scenario::{AssumptionKind, Behaviour};
use planscope_syntax::{Block, Body, Content, Traversal};

use super::Reader;
use crate::config::{Provisioner, schemas};

const DUPLICATE_CONNECTION: &str = "Duplicate connection block";

impl Reader<'_> {
    /// The provisioners of the resource at `address`, and the connection that they share.
    pub(super) fn provisioners(
        &mut self,
        address: &str,
        content: &Content,
    ) -> (Vec<Provisioner>, Option<Body>) {
        let provisioners: Vec<_> =
            content.blocks_of("provisioner").filter_map(|block| self.provisioner(block)).collect();
        let connection =
            self.single(content, "connection", DUPLICATE_CONNECTION).map(|block| block.body.clone());
        if let Some(body) = connection.as_ref().filter(|_| provisioners.iter().any(|found| found.on_destroy))
        {
            self.allow_only_self(body);
        }
        for provisioner in &provisioners {
            let message =
                format!("Its {} provisioner is never run, and is taken to succeed.", provisioner.kind);
            self.assume(AssumptionKind::NotRun, address.to_owned(), &message, provisioner.span);
        }
        (provisioners, connection)
    }

    fn provisioner(&mut self, block: &Block) -> Option<Provisioner> {
        let kind = block.labels[0].text.clone();
        if matches!(kind.as_str(), "chef" | "habitat" | "puppet" | "salt-masterless") {
            let summary = format!("The {kind:?} provisioner has been removed");
            self.error(block.labels[0].span, &summary, "Only file, local-exec and remote-exec remain.");
            return None;
        }
        let (content, body) = self.split("provisioner", &block.body, &schemas::PROVISIONER, &["connection"]);
        let connection =
            self.single(&content, "connection", DUPLICATE_CONNECTION).map(|block| block.body.clone());
        self.keyword(&content, "on_failure", ["fail", "continue"]);
        let on_destroy = self.keyword(&content, "when", ["create", "destroy"]) == Some("destroy");
        for body in connection.iter().chain([&body]).filter(|_| on_destroy) {
            self.allow_only_self(body);
        }
        Some(Provisioner { kind, span: block.header, body, connection, on_destroy })
    }

    fn keyword(&mut self, content: &Content, name: &str, choices: [&'static str; 2]) -> Option<&'static str> {
        let expr = content.expr(name)?;
        let word = self.unquote(expr, "keywords").and_then(|expr| expr.as_keyword());
        let choice = choices.into_iter().find(|choice| word.as_deref() == Some(choice));
        if choice.is_none() {
            let detail = format!("Write {} or {}, without quotes.", choices[0], choices[1]);
            self.error(expr.span, &format!("Invalid {name:?} keyword"), &detail);
        }
        choice
    }

    fn allow_only_self(&mut self, body: &Body) {
        for attribute in body.read_without_schema().attributes {
            if !attribute.expr.traversals().into_iter().all(outlives_configuration) {
                let detail = "All else may be gone by the time of the destroy, so only self, count.index, each.key, \
                              path and terraform can be used. Keep the value in the resource, and read it from self.";
                let span = attribute.expr.span;
                if self.has(Behaviour::DestroyProvisionersReadAnything) {
                    self.warn(span, "External references from destroy provisioners are deprecated", detail);
                } else {
                    self.error(span, "Invalid reference from destroy provisioner", detail);
                }
            }
        }
    }
}

fn outlives_configuration(traversal: &Traversal) -> bool {
    let is_just =
        |name: &str| traversal.steps.len() == 1 && traversal.attribute(0).is_some_and(|found| found == name);
    match traversal.root.as_str() {
        "self" | "path" | "terraform" => true,
        "count" => is_just("index"),
        "each" => is_just("key"),
        _ => false,
    }
}
