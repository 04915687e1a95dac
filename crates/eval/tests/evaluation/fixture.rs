//! Evaluates a source string among the values and files of `scripts/differential/fixture.py`.

use std::rc::Rc;

use planscope_eval::{Environment, Evaluator, Phase, Scope};
use planscope_scenario::{Revision, Span, Terraform};
use planscope_syntax::{Diagnostic, Traversal, parse_expression};
use planscope_value::{Data, EcoString, Marks, Origin, Path, Type, Unknown, Value};

pub struct Fixture;

impl Scope for Fixture {
    fn resolve(&self, traversal: &Traversal) -> Result<(Value, usize), Diagnostic> {
        let object = Type::object([("a", Type::String), ("n", Type::Number)]);
        let name = traversal.attribute(0).map_or("", EcoString::as_str);
        let ty = match (traversal.root.as_str(), name) {
            ("var", "ephemeral") => return Ok((Value::string("a").marked(Marks::EPHEMERAL), 1)),
            ("terraform_data", "string") => return Ok((Value::unknown(Type::String).refined_not_null(), 2)),
            ("local", "any") => Type::Dynamic,
            ("local", "string") => Type::String,
            ("local", "number") => Type::Number,
            ("local", "bool") => Type::Bool,
            ("local", "strings") => Type::list(Type::String),
            ("local", "numbers") => Type::list(Type::Number),
            ("local", "string_set") => Type::set(Type::String),
            ("local", "string_map") => Type::map(Type::String),
            ("local", "tuple") => Type::tuple([Type::String, Type::Number]),
            ("local", "object") => object,
            ("local", "objects") => Type::list(object),
            ("local", _) => return Err(Diagnostic::error("Reference to undeclared local value", "")),
            _ => return Err(Diagnostic::error("Invalid reference", "")),
        };
        let origin = Origin {
            subject: format!("local.{name}").into(),
            path: Path::default(),
            span: None,
            cause: None,
        };
        Ok((Value::unknown(ty).with_new_origin(Rc::new(origin)), 1))
    }

    fn provider_type(&self, local_name: &str) -> Option<EcoString> {
        ["aws", "google", "terraform"].contains(&local_name).then(|| local_name.into())
    }
}

pub fn files() -> Revision {
    Revision::from_files([
        ("files/a.txt", "first\nsecond\n"),
        ("files/crlf.txt", "\u{feff}one\r\ntwo\r\n"),
        ("files/empty", ""),
        ("files/deep/b.txt", "é"),
        ("files/deep/.hidden.json", r#"{"a": [1, null]}"#),
        ("files/greeting.tftpl", "Hello, ${a}!\n"),
        ("files/whole.tftpl", "${a}"),
        ("files/loop.tftpl", "%{ for k, v in a ~}\n  ${k}=${v}\n%{ endfor ~}\n"),
        ("files/broken.tftpl", "${a"),
        ("files/self.tftpl", r#"${templatefile("files/self.tftpl", {})}"#),
    ])
}

pub struct Run {
    pub value: Value,
    pub errors: Vec<Diagnostic>,
    pub approximations: Vec<(Span, String)>,
}

pub fn run(source: &str, version: Terraform, phase: Phase, round: u32) -> Run {
    let files = files();
    let environment = Environment::new(version, &files, phase, round);
    let mut evaluator = Evaluator::new(&environment, &Fixture);
    let value = evaluator.eval(&parse_expression(source, Span::default()).expect(source));
    Run { value, errors: evaluator.take_diagnostics(), approximations: environment.take_approximations() }
}

pub fn plan(source: &str) -> Run {
    run(source, Terraform::LATEST, Phase::Plan, 0)
}

impl Run {
    /// The error headlines, or else all that can be told about the value.
    pub fn outcome(&self) -> String {
        let headlines: Vec<_> = self.errors.iter().map(|error| error.summary.as_str()).collect();
        if headlines.is_empty() { show(&self.value) } else { format!("error: {}", headlines.join(" + ")) }
    }
}

fn show(value: &Value) -> String {
    let items = || value.items().iter().map(show).collect::<Vec<_>>().join(", ");
    let entries = || {
        value
            .entries()
            .iter()
            .map(|(key, value)| format!("{key} = {}", show(value)))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let shown = match value.data() {
        Data::Null(Type::Dynamic) => "null".to_owned(),
        Data::Null(ty) => format!("null {ty}"),
        Data::Unknown(unknown) => show_unknown(unknown),
        Data::Bool(flag) => flag.to_string(),
        Data::Number(number) => number.to_string(),
        Data::String(text) => format!("{text:?}"),
        Data::Tuple(_) => format!("[{}]", items()),
        Data::Object(_) => format!("{{{}}}", entries()),
        Data::List(_) | Data::Set(_) => format!("{}[{}]", value.ty(), items()),
        Data::Map(_) => format!("{}{{{}}}", value.ty(), entries()),
    };
    value.marks().iter_names().fold(shown, |shown, (mark, _)| format!("{}({shown})", mark.to_lowercase()))
}

fn show_unknown(Unknown { ty, refinement, .. }: &Unknown) -> String {
    let facts = [
        refinement.not_null.then(|| "not null".to_owned()),
        (!refinement.prefix.is_empty()).then(|| format!("prefix {:?}", refinement.prefix)),
        refinement.lower.as_ref().map(|bound| format!("from {}", bound.number)),
        refinement.upper.as_ref().map(|bound| format!("to {}", bound.number)),
        (refinement.min_length > 0).then(|| format!("at least {}", refinement.min_length)),
        refinement.max_length.map(|length| format!("at most {length}")),
    ];
    format!(
        "unknown({})",
        [ty.to_string()].into_iter().chain(facts.into_iter().flatten()).collect::<Vec<_>>().join(", ")
    )
}
