//! From the text of a string to its tree.

use planscope_scenario::{Behaviour, Terraform};
use planscope_value::{Value, go_quote};

use super::{Expr, Kind, Term, position};
use crate::problem::Problem;

/// Each operator of a chain counts as a level, as it is one in the tree.
const MAX_DEPTH: usize = 200;

/// Each with how tightly it binds.
const OPERATORS: [(&str, usize); 13] = [
    ("||", 0),
    ("&&", 1),
    ("==", 2),
    ("!=", 2),
    (">", 3),
    (">=", 3),
    ("<", 3),
    ("<=", 3),
    ("+", 4),
    ("-", 4),
    ("*", 5),
    ("/", 5),
    ("%", 5),
];
const FIRST_ARITHMETIC: usize = 4;

struct Parser<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
    terraform: Terraform,
    names: Vec<&'a str>,
}

/// The tree, and the names that it refers to, in order.
pub fn parse(text: &str, terraform: Terraform) -> Result<(Expr, Vec<&str>), Problem> {
    let mut parser = Parser { text, at: 0, depth: 0, terraform, names: vec![] };
    Ok((parser.string(false)?, parser.names))
}

impl<'a> Parser<'a> {
    fn string(&mut self, is_quoted: bool) -> Result<Expr, Problem> {
        let (start, mut parts, mut plain) = (self.at - usize::from(is_quoted), vec![], String::new());
        let literal = |text: String| Expr { at: start, kind: Kind::Literal(Term::Data(Value::string(text))) };
        loop {
            let Some(first) = self.rest().chars().next() else {
                if is_quoted {
                    return Err(self.error("expected \"${\" but found end of string"));
                }
                break;
            };
            self.at += first.len_utf8();
            match (first, self.rest().chars().next()) {
                ('"', _) if is_quoted => break,
                ('$', Some('{')) => {
                    self.at += 1;
                    parts.extend((!plain.is_empty()).then(|| literal(std::mem::take(&mut plain))));
                    parts.push(self.expression()?);
                    self.require("}")?;
                }
                ('$', Some('$')) => plain.push_str(self.take(1)),
                ('\\', Some('\\' | '"')) if is_quoted => plain.push_str(self.take(1)),
                ('\\', Some('n')) if is_quoted => plain.extend(self.take(1).chars().map(|_| '\n')),
                ('\\', _) if is_quoted => {
                    self.at -= 1;
                    return Err(self.error("invalid backslash escape sequence"));
                }
                _ => plain.push(first),
            }
        }
        if parts.is_empty() {
            return Ok(literal(plain));
        }
        parts.extend((!plain.is_empty()).then(|| literal(plain)));
        Ok(Expr { at: start, kind: Kind::Joined(parts) })
    }

    fn expression(&mut self) -> Result<Expr, Problem> {
        let (at, depth) = (self.skip_blanks(), self.deeper()?);
        let mut expr = self.operation(0)?;
        if self.token() == "?" && self.has_conditionals() && self.accept("?") {
            let then = self.expression()?;
            if !self.accept(":") {
                return Err(self.expected(":"));
            }
            expr = Expr { at, kind: Kind::Conditional(Box::new([expr, then, self.expression()?])) };
        }
        self.depth = depth;
        Ok(expr)
    }

    /// Operands joined by the operators from this level on.
    fn operation(&mut self, least: usize) -> Result<Expr, Problem> {
        let at = self.skip_blanks();
        let mut left = self.term()?;
        loop {
            self.skip_blanks();
            let token = self.token();
            let operator = OPERATORS.iter().find(|(operator, level)| *operator == token && *level >= least);
            let Some(&(operator, level)) = operator else { return Ok(left) };
            let is_available = if level < FIRST_ARITHMETIC {
                self.has_conditionals()
            } else {
                least <= FIRST_ARITHMETIC || self.terraform.has(Behaviour::OperatorPrecedence)
            };
            if !is_available {
                return Ok(left);
            }
            self.take(operator.len());
            self.deeper()?;
            left = Expr { at, kind: Kind::Binary(operator, Box::new([left, self.operation(level + 1)?])) };
        }
    }

    fn has_conditionals(&self) -> bool {
        self.terraform.has(Behaviour::Conditionals)
    }

    fn term(&mut self) -> Result<Expr, Problem> {
        let (at, token) = (self.skip_blanks(), self.token());
        let unary = |parser: &mut Self, operator, left| {
            parser.take(1);
            parser.deeper()?;
            Ok::<_, Problem>(Kind::Binary(
                operator,
                Box::new([Expr { at, kind: Kind::Literal(left) }, parser.term()?]),
            ))
        };
        let kind = match token {
            "(" => {
                self.take(1);
                let inner = self.expression()?;
                return self.require(")").map(|()| inner);
            }
            "\"" => {
                self.take(1);
                return self.string(true);
            }
            "-" => unary(self, "-", Term::Int(0))?,
            "!" if self.has_conditionals() => unary(self, "==", Term::Bool(false))?,
            "true" | "false" if self.has_conditionals() => {
                Kind::Literal(Term::Bool(self.take(token.len()) == "true"))
            }
            _ if token.starts_with(|first: char| first.is_ascii_digit()) => {
                let number = if token.contains('.') {
                    token.parse().ok().map(Term::Float)
                } else {
                    token.parse().ok().map(Term::Int)
                };
                let number = number.ok_or_else(|| self.error("invalid integer: value out of range"))?;
                self.take(token.len());
                Kind::Literal(number)
            }
            _ if token.starts_with(starts_name) => return self.named(token),
            _ => return Err(self.expected("expression")),
        };
        Ok(Expr { at, kind })
    }

    fn named(&mut self, name: &'a str) -> Result<Expr, Problem> {
        let at = self.at;
        self.take(name.len());
        if self.accept("(") {
            let mut arguments = vec![];
            while !self.accept(")") {
                arguments.push(self.expression()?);
                if !self.accept(",") {
                    self.require(")")?;
                    break;
                }
            }
            return Ok(Expr { at, kind: Kind::Call(name.into(), arguments) });
        }
        let (reference, bracket) = (self.names.len(), self.skip_blanks());
        self.names.push(name);
        if !(self.token() == "[" && self.terraform.has(Behaviour::ListsAndMaps) && self.accept("[")) {
            return Ok(Expr { at, kind: Kind::Variable(reference) });
        }
        let key = Box::new(self.expression()?);
        self.require("]")?;
        Ok(Expr { at: bracket, kind: Kind::Index(reference, key) })
    }

    /// The text of the next token; empty at the end.
    fn token(&self) -> &'a str {
        let rest = self.rest();
        let digits = |from: usize| from + rest[from..].bytes().take_while(u8::is_ascii_digit).count();
        let length = match rest.as_bytes() {
            [b'0'..=b'9', ..] => match &rest.as_bytes()[digits(0)..] {
                [b'.', b'0'..=b'9', ..] => digits(digits(0) + 1),
                _ => digits(0),
            },
            [b'=' | b'!' | b'<' | b'>', b'=', ..] | [b'&', b'&', ..] | [b'|', b'|', ..] => 2,
            _ if rest.starts_with(starts_name) => {
                let is_splat = |at: usize| rest[..at].ends_with('.') && rest[at..].starts_with("*.");
                let continues = |&(at, next): &(usize, char)| {
                    next.is_alphanumeric() || "_-.".contains(next) || is_splat(at)
                };
                let end = rest.char_indices().find(|each| !continues(each)).map_or(rest.len(), |(at, _)| at);
                end - usize::from(rest[..end].ends_with('.') && rest[end..].starts_with('*'))
            }
            _ => rest.chars().next().map_or(0, char::len_utf8),
        };
        &rest[..length]
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn take(&mut self, length: usize) -> &'a str {
        self.at += length;
        &self.text[self.at - length..self.at]
    }

    fn skip_blanks(&mut self) -> usize {
        self.at = self.text.len() - self.rest().trim_start_matches([' ', '\t', '\r', '\n']).len();
        self.at
    }

    fn accept(&mut self, symbol: &str) -> bool {
        self.skip_blanks();
        self.rest().starts_with(symbol) && !self.take(symbol.len()).is_empty()
    }

    fn require(&mut self, symbol: &str) -> Result<(), Problem> {
        if self.accept(symbol) { Ok(()) } else { Err(self.expected(&format!("\"{symbol}\""))) }
    }

    /// Returns the depth before.
    fn deeper(&mut self) -> Result<usize, Problem> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(Problem::new(
                format!("Planscope reads expressions of up to {MAX_DEPTH} levels"),
                None,
            ));
        }
        Ok(self.depth - 1)
    }

    fn expected(&self, wanted: &str) -> Problem {
        let token = self.token();
        let found = match token {
            "" => "end of string".to_owned(),
            "\"" => "opening quote".to_owned(),

            _ if token.starts_with(|first: char| first.is_ascii_digit()) => {
                format!("{} {token}", if token.contains('.') { "float" } else { "integer" })
            }
            _ if token.len() == 1
                && !token
                    .starts_with(|first: char| starts_name(first) || "()[],.+-*/%?:}!<>".contains(first)) =>
            {
                format!("invalid sequence {}", go_quote(token))
            }
            _ => go_quote(token),
        };
        let advice = match token {
            "?" | "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" | "!"
                if !self.terraform.has(Behaviour::Conditionals) =>
            {
                "Conditionals and comparisons came with Terraform 0.8."
            }
            "[" if wanted == "expression" => {
                "There are no list literals inside an interpolation. Call list()."
            }
            "[" => {
                "Only a name can be indexed, only once, and only from Terraform 0.7. Call element() or lookup()."
            }
            "{" => "There are no map literals inside an interpolation. Call map().",
            _ => "",
        };
        self.error(&format!("expected {wanted} but found {found}")).advising(advice)
    }

    fn error(&self, why: &str) -> Problem {
        let (line, column) = position(self.text, self.at);
        let has_details = self.terraform.has(Behaviour::LocatedParseErrors);
        Problem::new(
            if has_details {
                format!("parse error at {line}:{column}: {why}")
            } else {
                "parse error: syntax error".into()
            },
            None,
        )
    }
}

fn starts_name(first: char) -> bool {
    first.is_alphabetic() || first == '_'
}
