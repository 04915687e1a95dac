//! Terraform's numbers: binary floats that each carry their own precision.
//!
//! A literal has 512 bits, a length 64 and the result of `pow` 53. Arithmetic keeps the larger
//! precision of its operands, and printing gives the fewest digits that tell the number from its
//! neighbours at that precision. So `1/3` and `length(a)/length(b)` print differently.

mod decimal;
mod float;

use std::cmp::Ordering;
use std::fmt;
use std::rc::Rc;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use float::Float;

const LITERAL_BITS: u16 = 512;
const INTEGER_BITS: u16 = 64;
const DOUBLE_BITS: u16 = 53;
/// About 10^±12,000. Printing a number takes time that grows with its exponent.
const MAX_BINARY_EXPONENT: i64 = 40_000;

#[derive(Clone)]
pub struct Number {
    form: Form,
    precision: u16,
}

#[derive(Clone)]
enum Form {
    Small(i64),
    NegativeZero,
    /// Never a whole number that would fit `Small`.
    Big(Rc<Float>),
    Infinite {
        negative: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberError {
    NotANumber,
    /// Such as zero divided by zero.
    Undefined,
    OutOfRange,
}

impl Number {
    pub const fn infinity(negative: bool) -> Self {
        Self { form: Form::Infinite { negative }, precision: DOUBLE_BITS }
    }

    fn zero(negative: bool, precision: u16) -> Self {
        Self { form: if negative { Form::NegativeZero } else { Form::Small(0) }, precision }
    }

    fn rounded(float: Float, precision: u16) -> Result<Self, NumberError> {
        let float = float.rounded(precision);
        if float.magnitude().abs() > MAX_BINARY_EXPONENT {
            return Err(NumberError::OutOfRange);
        }
        Ok(Self { form: float.to_i64().map_or_else(|| Form::Big(Rc::new(float)), Form::Small), precision })
    }

    /// Fails for NaN.
    pub fn from_f64(value: f64) -> Result<Self, NumberError> {
        match value {
            _ if value.is_nan() => Err(NumberError::Undefined),
            _ if value.is_infinite() => Ok(Self::infinity(value < 0.0)),
            0.0 => Ok(Self::zero(value.is_sign_negative(), DOUBLE_BITS)),
            _ => Self::rounded(Float::from_f64(value), DOUBLE_BITS),
        }
    }

    /// Keeps every bit of the integer.
    pub fn from_integer(integer: BigInt) -> Result<Self, NumberError> {
        let precision = u16::try_from(integer.bits()).map_err(|_| NumberError::OutOfRange)?;
        Self::rounded(Float::new(integer, 0), precision.max(INTEGER_BITS))
    }

    /// `None` for an infinity.
    fn float(&self) -> Option<Float> {
        match &self.form {
            Form::Small(value) => Some(Float::new((*value).into(), 0)),
            Form::NegativeZero => Some(Float::new(0.into(), 0)),
            Form::Big(float) => Some((**float).clone()),
            Form::Infinite { .. } => None,
        }
    }

    /// Only for a whole number in range.
    pub fn to_i64(&self) -> Option<i64> {
        match self.form {
            Form::Small(value) => Some(value),
            Form::NegativeZero => Some(0),
            _ => None,
        }
    }

    /// Only for a whole number in range.
    pub fn to_usize(&self) -> Option<usize> {
        self.to_i64()?.try_into().ok()
    }

    /// The nearest `f64`.
    pub fn to_f64(&self) -> f64 {
        match &self.form {
            Form::Small(value) => value.to_f64().unwrap_or_default(),
            Form::NegativeZero => -0.0,
            Form::Big(float) => float.to_f64(),
            Form::Infinite { negative } => {
                if *negative {
                    f64::NEG_INFINITY
                } else {
                    f64::INFINITY
                }
            }
        }
    }

    /// The whole part, towards zero; `None` for an infinity.
    pub fn truncated(&self) -> Option<BigInt> {
        self.float().map(|float| float.truncated())
    }

    /// The nearest whole number above, or else below, at the same precision.
    pub fn to_whole(&self, upwards: bool) -> Self {
        let Some(whole) = self.truncated() else { return self.clone() };
        let moves_outwards = !self.is_integer() && upwards != self.is_sign_negative();
        let whole = if moves_outwards { whole + if upwards { 1 } else { -1 } } else { whole };
        Self::rounded(Float::new(whole, 0), self.precision).unwrap_or_else(|_| self.clone())
    }

    pub fn is_integer(&self) -> bool {
        match &self.form {
            Form::Big(float) => float.exponent >= 0,
            form => !matches!(form, Form::Infinite { .. }),
        }
    }

    /// About how many times longer it takes to work with than a small whole number.
    pub fn cost(&self) -> usize {
        let Form::Big(float) = &self.form else { return 0 };
        usize::try_from(160 + float.exponent.pow(2) / 2048).unwrap_or(usize::MAX)
    }

    pub fn is_infinite(&self) -> bool {
        matches!(self.form, Form::Infinite { .. })
    }

    pub fn is_zero(&self) -> bool {
        self.to_i64() == Some(0)
    }

    /// Whether it has a minus sign, which zero can have too.
    pub fn is_sign_negative(&self) -> bool {
        match &self.form {
            Form::Small(value) => *value < 0,
            Form::NegativeZero => true,
            Form::Big(float) => float.is_negative(),
            Form::Infinite { negative } => *negative,
        }
    }

    pub(crate) fn is_exact_f64(&self) -> bool {
        Self::from_f64(self.to_f64()).is_ok_and(|nearest| nearest.cmp(self).is_eq())
    }

    /// As it comes back from a saved plan, which holds a fraction as an `f64` if that loses nothing,
    /// and gives no number more bits than a literal has.
    pub fn as_saved(&self) -> Self {
        if let Some(float) = (self.precision > LITERAL_BITS).then(|| self.float()).flatten() {
            return Self::rounded(float, LITERAL_BITS).unwrap_or_else(|_| self.clone());
        }
        let is_float = !self.is_integer() && self.is_exact_f64();
        Self { precision: if is_float { DOUBLE_BITS } else { self.precision }, ..self.clone() }
    }

    pub fn negated(&self) -> Self {
        let form = match &self.form {
            Form::Small(0) => Form::NegativeZero,
            Form::NegativeZero => Form::Small(0),
            Form::Small(value) if *value != i64::MIN => Form::Small(-value),
            Form::Infinite { negative } => Form::Infinite { negative: !negative },
            _ => {
                let negated =
                    self.float().and_then(|float| Self::rounded(float.negated(), self.precision).ok());
                return negated.unwrap_or_else(|| self.clone());
            }
        };
        Self { form, precision: self.precision }
    }

    pub fn plus(&self, other: &Self) -> Result<Self, NumberError> {
        let precision = self.precision.max(other.precision);
        if let (Form::Small(a), Form::Small(b), INTEGER_BITS..) = (&self.form, &other.form, precision)
            && let Some(sum) = a.checked_add(*b)
        {
            return Ok(Self { form: Form::Small(sum), precision });
        }
        match (self.float(), other.float()) {
            _ if self.is_zero() && other.is_zero() => {
                Ok(Self::zero(self.is_sign_negative() && other.is_sign_negative(), precision))
            }
            (Some(a), Some(b)) => Self::rounded(a.plus(&b), precision),
            (None, None) if self.is_sign_negative() != other.is_sign_negative() => {
                Err(NumberError::Undefined)
            }
            (None, _) => Ok(self.clone()),
            (_, None) => Ok(other.clone()),
        }
    }

    pub fn minus(&self, other: &Self) -> Result<Self, NumberError> {
        self.plus(&other.negated())
    }

    /// A product gains as much precision as it needs to be exact, up to that of a literal.
    pub fn times(&self, other: &Self) -> Result<Self, NumberError> {
        let precision = self.precision.max(other.precision);
        let negative = self.is_sign_negative() != other.is_sign_negative();
        match (self.float(), other.float(), self.is_zero() || other.is_zero()) {
            (Some(_), Some(_), true) => Ok(Self::zero(negative, precision)),
            (Some(a), Some(b), false) => {
                let product = a.times(&b).rounded(LITERAL_BITS);
                let needed = u16::try_from(product.mantissa.bits()).unwrap_or(LITERAL_BITS);
                Self::rounded(product, precision.max(needed))
            }
            (_, _, true) => Err(NumberError::Undefined),
            (_, _, false) => Ok(Self::infinity(negative)),
        }
    }

    pub fn divided_by(&self, other: &Self) -> Result<Self, NumberError> {
        let precision = self.precision.max(other.precision);
        let negative = self.is_sign_negative() != other.is_sign_negative();
        match (self.float(), other.float()) {
            (None, None) => Err(NumberError::Undefined),
            _ if self.is_zero() && other.is_zero() => Err(NumberError::Undefined),
            (Some(a), Some(b)) if !self.is_zero() && !other.is_zero() => {
                Self::rounded(a.divided_by(&b, precision), precision)
            }
            _ if self.is_zero() || other.is_infinite() => Ok(Self::zero(negative, precision)),
            _ => Ok(Self::infinity(negative)),
        }
    }

    /// The `%` operator. The result has the sign of `self`, and `x % 0` is `x`.
    pub fn modulo(&self, other: &Self) -> Result<Self, NumberError> {
        if other.is_zero() {
            return Ok(self.clone());
        }
        let divisor = other.float().ok_or(NumberError::Undefined)?;
        let quotient = self.divided_by(other)?.truncated().ok_or(NumberError::Undefined)?;
        let taken = Float::new(quotient, 0).rounded(self.precision).times(&divisor);
        self.minus(&Self::rounded(taken, self.precision)?)
    }
}

impl From<i64> for Number {
    fn from(value: i64) -> Self {
        Self { form: Form::Small(value), precision: INTEGER_BITS }
    }
}

impl From<i32> for Number {
    fn from(value: i32) -> Self {
        i64::from(value).into()
    }
}

impl From<usize> for Number {
    fn from(value: usize) -> Self {
        i64::try_from(value).unwrap_or(i64::MAX).into()
    }
}

/// Two fractions are equal when they print alike, whatever their precision.
impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        if self.precision == other.precision || self.is_integer() || other.is_integer() {
            return self.cmp(other).is_eq();
        }
        self.to_string() == other.to_string()
    }
}

impl Eq for Number {}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        if let (Some(a), Some(b)) = (self.to_i64(), other.to_i64()) {
            return a.cmp(&b);
        }
        let beyond = |number: &Self| match number.form {
            Form::Infinite { negative } => {
                if negative {
                    -1
                } else {
                    1
                }
            }
            _ => 0,
        };
        match (self.float(), other.float()) {
            (Some(a), Some(b)) => a.plus(&b.negated()).mantissa.cmp(&BigInt::ZERO),
            _ => beyond(self).cmp(&beyond(other)),
        }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{self}")
    }
}

impl fmt::Display for NumberError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::NotANumber => "a number is required",
            Self::Undefined => "the result is not a number",
            Self::OutOfRange => "the number is past Planscope's limit of about 12,000 digits",
        })
    }
}
