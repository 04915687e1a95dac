use num_bigint::{BigInt, Sign};
use num_traits::float::FloatCore;
use num_traits::{Signed, ToPrimitive, Zero};

/// Exactly `mantissa × 2^exponent`. The mantissa is odd, or zero.
#[derive(Clone)]
pub(super) struct Float {
    pub mantissa: BigInt,
    pub exponent: i64,
}

impl Float {
    pub fn new(mantissa: BigInt, exponent: i64) -> Self {
        match mantissa.trailing_zeros() {
            Some(zeros) => Self { mantissa: mantissa >> zeros, exponent: exponent + zeros.cast_signed() },
            None => Self { mantissa, exponent: 0 },
        }
    }

    pub fn from_f64(value: f64) -> Self {
        let (mantissa, exponent, sign) = value.integer_decode();
        Self::new(BigInt::from(mantissa) * sign, exponent.into())
    }

    pub fn to_f64(&self) -> f64 {
        let nearest = self.clone().rounded(super::DOUBLE_BITS);
        let exponent = i32::try_from(nearest.exponent).unwrap_or(i32::MAX);
        // In two steps, as one power of two could overflow where the product does not.
        nearest.mantissa.to_f64().unwrap_or_default()
            * 2f64.powi(exponent / 2)
            * 2f64.powi(exponent - exponent / 2)
    }

    pub fn to_i64(&self) -> Option<i64> {
        (0..64).contains(&self.exponent).then(|| self.truncated().to_i64())?
    }

    pub fn truncated(&self) -> BigInt {
        let (size, shift) = (self.mantissa.magnitude(), self.exponent.unsigned_abs());
        BigInt::from_biguint(
            self.mantissa.sign(),
            if self.exponent < 0 { size >> shift } else { size << shift },
        )
    }

    /// The position of the highest bit.
    pub fn magnitude(&self) -> i64 {
        self.exponent + self.mantissa.bits().cast_signed()
    }

    pub fn is_negative(&self) -> bool {
        self.mantissa.is_negative()
    }

    /// To the nearest number of `precision` bits, and to the even one on a tie.
    pub fn rounded(self, precision: u16) -> Self {
        let dropped = self.mantissa.bits().saturating_sub(precision.into());
        if dropped == 0 {
            return self;
        }
        let (sign, size) = self.mantissa.into_parts();
        // The mantissa is odd, so only a single dropped bit can be a tie.
        let round_up = size.bit(dropped - 1) && (dropped > 1 || size.bit(dropped));
        let kept = (size >> dropped) + u32::from(round_up);
        Self::new(BigInt::from_biguint(sign, kept), self.exponent + dropped.cast_signed())
    }

    pub fn negated(self) -> Self {
        Self { mantissa: -self.mantissa, ..self }
    }

    pub fn plus(&self, other: &Self) -> Self {
        let exponent = self.exponent.min(other.exponent);
        let aligned = |float: &Self| &float.mantissa << (float.exponent - exponent).unsigned_abs();
        Self::new(aligned(self) + aligned(other), exponent)
    }

    pub fn times(&self, other: &Self) -> Self {
        Self::new(&self.mantissa * &other.mantissa, self.exponent + other.exponent)
    }

    /// Exact enough to round to `precision` bits: a last bit stands for any remainder.
    pub fn divided_by(&self, other: &Self, precision: u16) -> Self {
        let shift = u64::from(precision) + 2 + other.mantissa.bits();
        let (dividend, divisor) = (self.mantissa.magnitude() << shift, other.mantissa.magnitude());
        let quotient = &dividend / divisor;
        let inexact = !(dividend - &quotient * divisor).is_zero();
        let sign = if self.is_negative() == other.is_negative() { Sign::Plus } else { Sign::Minus };
        let mantissa = BigInt::from_biguint(sign, (quotient << 1u8) + u32::from(inexact));
        Self::new(mantissa, self.exponent - other.exponent - shift.cast_signed() - 1)
    }
}
