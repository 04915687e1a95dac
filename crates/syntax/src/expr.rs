use std::cell::OnceCell;
use std::fmt;
use std::rc::Rc;

use ecow::EcoString;
use planscope_scenario::Span;
use planscope_value::Value;

use crate::Diagnostic;

/// An expression of either syntax. Clones share the tree.
#[derive(Clone, Debug)]
pub struct Expr {
    pub span: Span,
    pub kind: Rc<ExprKind>,
}

#[derive(Debug)]
pub enum ExprKind {
    /// Also a quoted string or heredoc without interpolations or directives.
    Literal(Value),
    /// Parts to join as text. Strip markers and heredoc indentation are already applied.
    Template(Vec<TemplatePart>),
    /// `"${x}"` and nothing else: the result is `x` itself, of any type.
    LoneInterpolation(Expr),
    /// A name and the constant steps after it: `aws_instance.web[0].id`.
    Variable(Traversal),
    /// Steps after anything else, or from the first step that is not constant.
    Access {
        base: Expr,
        accessors: Vec<Accessor>,
    },
    Call(Call),
    Unary {
        operator: UnaryOperator,
        operand: Expr,
    },
    Binary {
        operator: BinaryOperator,
        left: Expr,
        right: Expr,
    },
    Conditional {
        condition: Expr,
        then: Expr,
        otherwise: Expr,
    },
    Tuple(Vec<Expr>),
    Object(Vec<ObjectItem>),
    /// An object key written as a bare name, which stands for that string.
    BareKey(EcoString),
    For(Box<ForExpr>),
    Parentheses(Expr),
    /// A string of the JSON syntax. Evaluate its [`JsonString::template`].
    JsonString(JsonString),
}

#[derive(Debug)]
pub enum TemplatePart {
    Text(EcoString),
    Interpolation(Expr),
    If { condition: Expr, then: Vec<TemplatePart>, otherwise: Vec<TemplatePart>, span: Span },
    For { binding: ForBinding, body: Vec<TemplatePart>, span: Span },
}

/// A root name and constant steps.
#[derive(Clone, Debug)]
pub struct Traversal {
    pub root: EcoString,
    pub steps: Vec<Step>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub kind: StepKind,
    /// With the dot or the brackets.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StepKind {
    Attribute(EcoString),
    /// `[0]`, `["key"]` or the legacy `.0`.
    Index(Value),
}

#[derive(Debug)]
pub enum Accessor {
    Step(Step),
    /// A key that must be evaluated. The span covers the brackets.
    Index {
        key: Expr,
        span: Span,
    },
    /// `[*]` or `.*`, with the accessors that apply to each element: all that follow `[*]`, but only
    /// the dotted ones that follow `.*`. The span covers the marker.
    Splat {
        each: Vec<Accessor>,
        span: Span,
    },
}

#[derive(Debug)]
pub struct Call {
    /// With its namespace: `provider::aws::arn_parse`.
    pub name: EcoString,
    pub name_span: Span,
    pub arguments: Vec<Expr>,
    /// The last argument is followed by `...`.
    pub expands_last: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOperator {
    Negate,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOperator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
}

/// A key that is an [`ExprKind::Variable`] was written like `a.b` without parentheses, which Terraform
/// refuses as ambiguous. A later key wins over an equal one, except among JSON strings.
#[derive(Clone, Debug)]
pub struct ObjectItem {
    pub key: Expr,
    pub value: Expr,
}

/// `for key_name, value_name in collection`
#[derive(Debug)]
pub struct ForBinding {
    pub key_name: Option<EcoString>,
    pub value_name: EcoString,
    pub collection: Expr,
}

#[derive(Debug)]
pub struct ForExpr {
    pub binding: ForBinding,
    /// Present when the result is an object.
    pub key: Option<Expr>,
    pub value: Expr,
    /// The value is followed by `...`.
    pub groups: bool,
    pub condition: Option<Expr>,
}

/// What a JSON string means depends on where it stands: plain text, a template or an expression.
#[derive(Debug)]
pub struct JsonString {
    pub text: EcoString,
    /// With the quotes.
    pub(crate) span: Span,
    pub(crate) template: OnceCell<Result<Expr, Vec<Diagnostic>>>,
}

impl Expr {
    pub fn new(kind: ExprKind, span: Span) -> Self {
        Self { span, kind: Rc::new(kind) }
    }

    pub fn literal(value: Value, span: Span) -> Self {
        Self::new(ExprKind::Literal(value), span)
    }
}

impl JsonString {
    /// The string read as a template, or its syntax errors.
    pub fn template(&self) -> Result<&Expr, &[Diagnostic]> {
        let parsed = self.template.get_or_init(|| crate::parse_template(&self.text, self.content_span()));
        parsed.as_ref().map_err(Vec::as_slice)
    }

    pub(crate) fn expression(&self) -> Option<Expr> {
        crate::parse_expression(&self.text, self.content_span()).ok()
    }

    fn content_span(&self) -> Span {
        Span { start: self.span.start + 1, ..self.span }
    }
}

impl Traversal {
    /// The name of the step at `index` after the root, if it is an attribute.
    pub fn attribute(&self, index: usize) -> Option<&EcoString> {
        match &self.steps.get(index)?.kind {
            StepKind::Attribute(name) => Some(name),
            StepKind::Index(_) => None,
        }
    }

    pub fn root_span(&self) -> Span {
        Span { end: self.span.start + crate::sources::offset(self.root.len()), ..self.span }
    }

    /// From the root to the end of the first `count` steps.
    pub fn span_through(&self, count: usize) -> Span {
        self.steps
            .iter()
            .take(count)
            .next_back()
            .map_or_else(|| self.root_span(), |step| self.span.to(step.span))
    }
}

impl fmt::Display for BinaryOperator {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Or => "||",
            Self::And => "&&",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Modulo => "%",
        })
    }
}
