//! Numbers to and from decimal text.

use std::fmt;

use num_bigint::{BigInt, BigUint};

use super::float::Float;
use super::{Form, INTEGER_BITS, LITERAL_BITS, Number, NumberError};

const MAX_DECIMAL_EXPONENT: u32 = 12_000;

/// A magnitude as `0.digits × 10^point`, with no zero at either end of the digits.
#[derive(Clone)]
struct Decimal {
    digits: Vec<u8>,
    point: i64,
}

impl Number {
    /// Reads a literal, or a string that is converted to a number.
    pub fn parse(text: &str) -> Result<Self, NumberError> {
        let negative = text.starts_with('-');
        if let Ok(small @ (..=-1 | 1..)) = text.parse::<i64>() {
            return Ok(Self { form: Form::Small(small), precision: LITERAL_BITS });
        }
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        if matches!(unsigned, "Inf" | "inf") {
            return Ok(Self::infinity(negative));
        }
        let (digits, exponent) = unsigned.split_once(['e', 'E', 'p', 'P']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let digits = [whole, fraction].concat();
        let exponent: i64 = exponent.parse().map_err(|_| NumberError::NotANumber)?;
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(NumberError::NotANumber);
        }
        if digits.bytes().all(|digit| digit == b'0') {
            return Ok(Self::zero(negative, LITERAL_BITS));
        }
        let limit = u64::from(MAX_DECIMAL_EXPONENT);
        if digits.len() as u64 > limit || exponent.unsigned_abs() > limit {
            return Err(NumberError::OutOfRange);
        }
        let (twos, tens) = if unsigned.contains(['p', 'P']) { (exponent, 0) } else { (0, exponent) };
        let tens = tens - (fraction.len() as u64).cast_signed();
        let mantissa = Float::new(digits.parse().map_err(|_| NumberError::NotANumber)?, twos);
        let scale = Float::new(BigInt::from(power(10, tens.unsigned_abs())), 0);
        let size = if tens < 0 { mantissa.divided_by(&scale, LITERAL_BITS) } else { mantissa.times(&scale) };
        Self::rounded(if negative { size.negated() } else { size }, LITERAL_BITS)
    }

    /// Go's `%f`, with this many decimals or with as few as identify the number.
    pub fn to_fixed(&self, decimals: Option<usize>) -> String {
        self.format(decimals.is_none(), |mut decimal| {
            if let Some(decimals) = decimals {
                decimal.round(decimal.point + signed(decimals));
            }
            decimal.fixed(decimals.map_or(decimal.length() - decimal.point, signed))
        })
    }

    /// Go's `%e`, with this many decimals or with as few as identify the number.
    pub fn to_scientific(&self, decimals: Option<usize>) -> String {
        self.format(decimals.is_none(), |mut decimal| {
            let decimals = decimals.map_or(decimal.length() - 1, signed);
            decimal.round(decimals + 1);
            decimal.scientific(decimals)
        })
    }

    /// Go's `%g`, with this many significant digits or with as few as identify the number.
    pub fn to_general(&self, digits: Option<usize>) -> String {
        if let (Form::Small(small @ -999_999..=999_999), None | Some(6..)) = (&self.form, digits) {
            return small.to_string();
        }
        self.format(digits.is_none(), |mut decimal| {
            let digits = digits.map(|digits| signed(digits.max(1)));
            decimal.round(digits.unwrap_or(i64::MAX));
            if (-4..digits.unwrap_or(6)).contains(&(decimal.point - 1)) {
                decimal.fixed(decimal.length() - decimal.point)
            } else {
                decimal.scientific(decimal.length() - 1)
            }
        })
    }

    fn format(&self, shortest: bool, layout: impl FnOnce(Decimal) -> String) -> String {
        let Some(float) = self.float() else {
            return if self.is_sign_negative() { "-Inf" } else { "+Inf" }.to_owned();
        };
        let decimal = if shortest && !self.is_zero() {
            Decimal::shortest(&float, self.precision)
        } else {
            Decimal::exact(float.mantissa.magnitude(), float.exponent)
        };
        format!("{}{}", if self.is_sign_negative() { "-" } else { "" }, layout(decimal))
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.form {
            Form::Small(small) if self.precision >= INTEGER_BITS => write!(f, "{small}"),
            _ => f.write_str(&self.to_fixed(None)),
        }
    }
}

impl Decimal {
    fn exact(mantissa: &BigUint, exponent: i64) -> Self {
        let shift = exponent.unsigned_abs();
        let scaled = if exponent < 0 { mantissa * power(5, shift) } else { mantissa << shift };
        let digits = scaled.to_radix_be(10);
        let mut decimal = Self { point: signed(digits.len()) + exponent.min(0), digits };
        decimal.cut(i64::MAX);
        decimal
    }

    /// The fewest digits that lie within half a unit of the float's last place.
    fn shortest(float: &Float, precision: u16) -> Self {
        let spare = (u64::from(precision) + 1).saturating_sub(float.mantissa.bits());
        let (halves, exponent) = (float.mantissa.magnitude() << spare, float.exponent - spare.cast_signed());
        let [below, mut decimal, above] =
            [&(&halves - 1u8), &halves, &(&halves + 1u8)].map(|mantissa| Self::exact(mantissa, exponent));
        // A tie rounds to the even mantissa, which therefore owns both ends of its interval.
        let owns_ends = !halves.bit(1);
        for kept in 1..=decimal.length() {
            let [low, digit, high] = [&below, &decimal, &above].map(|decimal| decimal.digit(kept - 1));
            let may_cut = low != digit || (owns_ends && kept == below.length());
            let may_raise = digit != high && (owns_ends || digit + 1 < high || kept < above.length());
            match (may_cut, may_raise) {
                (true, true) => decimal.round(kept),
                (true, false) => decimal.cut(kept),
                (false, true) => decimal.raise(kept),
                (false, false) => continue,
            }
            break;
        }
        decimal
    }

    fn length(&self) -> i64 {
        signed(self.digits.len())
    }

    fn digit(&self, index: i64) -> u8 {
        usize::try_from(index).ok().and_then(|index| self.digits.get(index)).copied().unwrap_or(0)
    }

    /// To `kept` digits, and to an even last digit on a tie.
    fn round(&mut self, kept: i64) {
        let next = self.digit(kept);
        let is_tie = next == 5 && kept + 1 == self.length();
        if next >= 5 && (!is_tie || self.digit(kept - 1) % 2 == 1) {
            self.raise(kept);
        } else {
            self.cut(kept);
        }
    }

    fn cut(&mut self, kept: i64) {
        self.digits.truncate(usize::try_from(kept.max(0)).unwrap_or(usize::MAX));
        while self.digits.pop_if(|digit| *digit == 0).is_some() {}
        if self.digits.is_empty() {
            self.point = 1;
        }
    }

    fn raise(&mut self, kept: i64) {
        if kept >= self.length() {
            return;
        }
        self.digits.truncate(usize::try_from(kept).unwrap_or(0));
        while self.digits.pop_if(|digit| *digit == 9).is_some() {}
        if let Some(last) = self.digits.last_mut() {
            *last += 1;
        } else {
            *self = Self { digits: vec![1], point: self.point + 1 };
        }
    }

    fn text(&self, from: i64, to: i64) -> String {
        (from..to).map(|index| char::from(b'0' + self.digit(index))).collect()
    }

    fn fixed(&self, decimals: i64) -> String {
        let whole = self.text((self.point - 1).min(0), self.point);
        if decimals > 0 { format!("{whole}.{}", self.text(self.point, self.point + decimals)) } else { whole }
    }

    fn scientific(&self, decimals: i64) -> String {
        format!("{}e{:+03}", Self { point: 1, digits: self.digits.clone() }.fixed(decimals), self.point - 1)
    }
}

fn power(base: u8, exponent: u64) -> BigUint {
    BigUint::from(base).pow(u32::try_from(exponent).unwrap_or(u32::MAX))
}

fn signed(count: usize) -> i64 {
    i64::try_from(count).unwrap_or(i64::MAX)
}
