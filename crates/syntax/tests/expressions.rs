//! What valid text parses to, shown as nested prefix forms.

use planscope_syntax::{
    Accessor, Expr, ExprKind, ForBinding, Span, Step, StepKind, TemplatePart, parse_expression,
    parse_template,
};
use planscope_value::Value;

fn join<T>(items: impl IntoIterator<Item = T>, show: impl Fn(T) -> String) -> String {
    items.into_iter().map(show).collect::<Vec<_>>().join(" ")
}

fn value(value: &Value) -> String {
    match (value.as_str(), value.as_number(), value.as_bool()) {
        (Some(text), ..) => format!("{text:?}"),
        (_, Some(number), _) => number.to_string(),
        (.., Some(flag)) => flag.to_string(),
        _ => "null".into(),
    }
}

fn step(step: &Step) -> String {
    match &step.kind {
        StepKind::Attribute(name) => format!(".{name}"),
        StepKind::Index(key) => format!("[{}]", value(key)),
    }
}

fn accessor(node: &Accessor) -> String {
    match node {
        Accessor::Step(inner) => step(inner),
        Accessor::Index { key, .. } => format!("[{}]", show(key)),
        Accessor::Splat { each, .. } => format!("*({})", join(each, accessor)),
    }
}

fn binding(node: &ForBinding) -> String {
    let names = join(node.key_name.iter().chain([&node.value_name]), ToString::to_string);
    format!("{names} in {}", show(&node.collection))
}

fn part(node: &TemplatePart) -> String {
    match node {
        TemplatePart::Text(text) => format!("{text:?}"),
        TemplatePart::Interpolation(inner) => show(inner),
        TemplatePart::If { condition, then, otherwise, .. } => {
            format!("(if {} <{}> <{}>)", show(condition), join(then, part), join(otherwise, part))
        }
        TemplatePart::For { binding: names, body, .. } => {
            format!("(for {} <{}>)", binding(names), join(body, part))
        }
    }
}

fn show(expr: &Expr) -> String {
    match &*expr.kind {
        ExprKind::Literal(literal) => value(literal),
        ExprKind::Template(parts) => format!("<{}>", join(parts, part)),
        ExprKind::LoneInterpolation(inner) => format!("(lone {})", show(inner)),
        ExprKind::Variable(variable) => {
            format!("{}{}", variable.root, join(&variable.steps, step).replace(' ', ""))
        }
        ExprKind::Access { base, accessors } => format!("(get {} {})", show(base), join(accessors, accessor)),
        ExprKind::Call(call) => {
            format!(
                "{}({}{})",
                call.name,
                join(&call.arguments, show),
                if call.expands_last { "..." } else { "" }
            )
        }
        ExprKind::Unary { operator, operand } => format!("({operator:?} {})", show(operand)),
        ExprKind::Binary { operator, left, right } => format!("({operator} {})", join([left, right], show)),
        ExprKind::Conditional { condition, then, otherwise } => {
            format!("(? {})", join([condition, then, otherwise], show))
        }
        ExprKind::Tuple(items) => format!("[{}]", join(items, show)),
        ExprKind::Object(items) => {
            format!("{{{}}}", join(items, |item| format!("{}={}", show(&item.key), show(&item.value))))
        }
        ExprKind::BareKey(key) => format!("'{key}"),
        ExprKind::For(each) => {
            let results = join(each.key.iter().chain([&each.value]).chain(&each.condition), show);
            format!(
                "(for {} : {results}{})",
                binding(&each.binding),
                if each.groups { " grouped" } else { "" }
            )
        }
        ExprKind::Parentheses(inner) => format!("({})", show(inner)),
        ExprKind::JsonString(string) => format!("json{:?}", string.text),
    }
}

fn parse(source: &str) -> Expr {
    parse_expression(source, Span::default()).unwrap_or_else(|errors| panic!("{source:?}: {errors:?}"))
}

fn check(cases: &[(&str, &str)]) {
    for (source, expected) in cases {
        assert_eq!(show(&parse(source)), *expected, "{source:?}");
    }
}

#[test]
fn operators_bind_as_in_terraform() {
    check(&[
        ("1 - 2 - 3", "(- (- 1 2) 3)"),
        ("1-2*3%4/5", "(- 1 (/ (% (* 2 3) 4) 5))"),
        ("a || b && c == d < e + f", "(|| a (&& b (== c (< d (+ e f)))))"),
        ("a == b != c", "(!= (== a b) c)"),
        ("!a && -b.c >= - 1", "(&& (Not a) (>= (Negate b.c) (Negate 1)))"),
        ("- -1", "(Negate (Negate 1))"),
        ("a || b ? 1 : c ? 2 : 3 + 4", "(? (|| a b) 1 (? c 2 (+ 3 4)))"),
        ("a ? b ? 1 : 2 : 3", "(? a (? b 1 2) 3)"),
        ("a-b - c", "(- a-b c)"),
    ]);
}

#[test]
fn numbers_keep_every_digit() {
    check(&[
        ("18446744073709551617", "18446744073709551617"),
        ("0.12345678901234567890123", "0.12345678901234567890123"),
        ("007", "7"),
        ("1E+2", "100"),
        ("1e400", &format!("1{}", "0".repeat(400))),
    ]);
}

#[test]
fn traversals_and_splats() {
    check(&[
        ("a.b[0][\"k\"].0.c", "a.b[0][\"k\"][0].c"),
        ("a.010", "a[10]"),
        ("a.b[i].c", "(get a.b [i] .c)"),
        ("a[*].b[0][*].c", "(get a *(.b [0] *(.c)))"),
        ("a.*.b.0[1].c", "(get a *(.b [0]) [1] .c)"),
        ("f(x) . y [ 0 ]", "(get f(x) .y [0])"),
        ("provider::aws::arn_parse(a, b...)", "provider::aws::arn_parse(a b...)"),
        ("größe.名前", "größe.名前"),
    ]);
}

#[test]
fn collections() {
    check(&[
        ("{a = 1, a : 2\n\n null = 3 # note\n (k) = {}, for = 4, }", "{'a=1 'a=2 'null=3 (k)={} 'for=4}"),
        ("{for k, v in m : k => v ?\n 1 :\n 2... if\n v}", "(for k v in m : k (? v 1 2) v grouped)"),
        ("[for\r\n x in /* all */ xs : -\n x]", "(for x in xs : (Negate x))"),
        ("[format(a), 1\n + 2,]", "[format(a) (+ 1 2)]"),
        ("\u{feff}[]", "[]"),
    ]);
}

#[test]
fn quoted_templates() {
    check(&[
        (r#""a\n\u00e9\U0001F600\\\"""#, r#""a\né😀\\\"""#),
        (r#""$${a} %%{b} $$${c} $ % $$""#, r#""${a} %{b} $${c} $ % $$""#),
        (r#""${a}""#, "(lone a)"),
        (r#"" ${~ a ~} ""#, r#"<"" a "">"#),
        (r#""%{ if a }x\n%{ else }\"y%{ endif }""#, r#"<(if a <"x\n"> <"\"y">)>"#),
        (r#""%{for k, v in m~} ${"${k}!"} %{~endfor}""#, r#"<(for k v in m <"" <k "!"> "">)>"#),
        (
            r#""%{ if a }%{ if b }1%{ endif }%{ else }2%{ endif }3""#,
            r#"<(if a <(if b <"1"> <>)> <"2">) "3">"#,
        ),
    ]);
}

#[test]
fn heredocs() {
    check(&[
        ("<<EOT\nEOT\n", r#""""#),
        ("<<E\n a\\n\"\nE and more\n  E \n", r#"" a\\n\"\nE and more\n""#),
        ("<<-EOT\n    a\n\n  \n   b ${c}\n  EOT\n", r#"<" a\n\n  \nb " c "\n">"#),
        ("<<-EOT\n  a\n${b}\n  EOT\n", r#"<"  a\n" b "\n">"#),
        ("<<-EOT\r\n  a\r\n  EOT\r\n", r#""a\r\n""#),
        ("<<-EOT\n  \u{301}a\nEOT\n", r#""a\n""#),
        ("<<EOT\n%{ for x in xs ~}\n  ${x}\n%{ endfor ~}\nEOT\n", r#"<(for x in xs <"  " x "\n">) "">"#),
        ("<<EOT\n%{ if a }\nEOT x\n%{ endif }\nEOT\n", r#"<(if a <"\nEOT x\n"> <>) "\n">"#),
        ("f(<<A\n${<<B\nb\nB\n}\nA\n, 1)", r#"f(<"b\n" "\n"> 1)"#),
    ]);
}

#[test]
fn template_files() {
    let cases =
        [("", r#""""#), ("${a}", "(lone a)"), ("\"\\n\" $${ ${a ~} \n b", r#"<"\"\\n\" ${ " a " b">"#)];
    for (source, expected) in cases {
        assert_eq!(show(&parse_template(source, Span::default()).unwrap()), expected);
    }
}

#[test]
fn spans_cover_their_source() {
    let source = " f(-1, a.b [0], {k = \"é${x}\"}, (c)[*].d, !e ? 1e3 : <<E\nE\n)";
    let mut spans = vec![];
    parse(source).walk(&mut |expr, _| spans.push(&source[expr.span.start as usize..expr.span.end as usize]));
    let expected =
        "-1|1|a.b [0]|{k = \"é${x}\"}|k|\"é${x}\"|x|(c)[*].d|(c)|c|!e ? 1e3 : <<E\nE|!e|e|1e3|<<E\nE";
    assert_eq!(spans[0], source.trim());
    assert_eq!(spans[1..].join("|"), expected);
}

#[test]
fn free_variables_leave_out_loop_names() {
    let expr = parse(r#"[[for k, v in v.all : k[i] if v], k, {a = b}, "%{for x in xs}${x}${y}%{endfor}"]"#);
    assert_eq!(join(expr.traversals(), |found| found.root.to_string()), "v i k b xs y");
}
