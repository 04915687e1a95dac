use planscope_syntax::Span;
use planscope_value::Step;

use super::Form;

impl Form {
    /// Where Terraform points for a problem at `path`: at the argument if it can find it, else at
    /// the innermost block that it can. It can't follow a path into a set or a `dynamic` block.
    pub fn locate(&self, path: &[Step]) -> Span {
        let Some((name, rest)) = path.split_first().and_then(|(step, rest)| Some((step.name()?, rest)))
        else {
            return self.opening;
        };
        if let Some(argument) = self.arguments.iter().find(|argument| argument.name == name) {
            let entry = match rest {
                [Step::Index(index)] => argument.expr.as_list().and_then(|items| items.get(*index)),
                [Step::Key(key)] => argument.expr.as_map().and_then(|items| {
                    let is_key = |item: &&planscope_syntax::ObjectItem| {
                        planscope_eval::evaluate_constant(&item.key, &mut vec![]).as_str() == Some(key)
                    };
                    items.iter().find(is_key).map(|item| &item.value)
                }),
                _ => None,
            };
            return entry.unwrap_or(&argument.expr).span;
        }
        let mut written = self.children.iter().filter(|child| child.name == name && child.dynamic.is_none());
        let (child, rest) = match rest {
            [Step::Index(index), rest @ ..] => (written.nth(*index), rest),
            [Step::Key(key), rest @ ..] => (written.find(|child| child.key == *key), rest),
            [Step::Attribute(_), ..] => (written.next(), rest),
            [] | [Step::Element(_), ..] => (None, rest),
        };
        child.map_or(self.opening, |child| child.form.locate(rest))
    }
}
