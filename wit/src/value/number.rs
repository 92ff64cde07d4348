use crate::{ValueError, limits};
use std::{
    cmp::Ordering,
    fmt,
    hash::{Hash, Hasher},
    str::FromStr,
    sync::Arc,
};

/// A number that keeps every digit. As in the client, two are equal when their shortest decimal texts are.
#[derive(Clone, Debug)]
pub struct Number(Repr);

#[derive(Clone, Debug)]
enum Repr {
    Integer(i64),
    /// Anything else, without an exponent or needless zeros. `float` marks one that arrived as a 64-bit float and
    /// must leave as one: the client would read its text at a higher precision, as a different number.
    Decimal {
        text: Arc<str>,
        float: bool,
    },
}

const INFINITY: &str = "infinity";

impl Number {
    /// The shortest decimal that reads back as `float`. None for NaN, which Terraform lacks.
    pub fn from_f64(float: f64) -> Option<Self> {
        if float.is_infinite() {
            let sign = if float < 0.0 { "-" } else { "" };
            return Some(Self(Repr::Decimal {
                text: format!("{sign}{INFINITY}").into(),
                float: true,
            }));
        }
        float.to_string().parse().ok()
    }

    pub(crate) fn from_wire_float(float: f64) -> Option<Self> {
        if float.fract() == 0.0 {
            // The client compares whole numbers by all their digits.
            return format!("{float:.0}").parse().ok();
        }
        Some(match Self::from_f64(float)?.0 {
            Repr::Decimal { text, .. } => Self(Repr::Decimal { text, float: true }),
            integer => Self(integer),
        })
    }

    pub(crate) fn is_wire_float(&self) -> bool {
        matches!(self.0, Repr::Decimal { float: true, .. })
    }

    pub fn as_i64(&self) -> Option<i64> {
        if let Repr::Integer(integer) = self.0 {
            Some(integer)
        } else {
            None
        }
    }

    pub fn as_i128(&self) -> Option<i128> {
        match &self.0 {
            Repr::Integer(integer) => Some((*integer).into()),
            Repr::Decimal { text, .. } => text.parse().ok(),
        }
    }

    /// The nearest 64-bit float.
    pub fn to_f64(&self) -> f64 {
        match &self.0 {
            Repr::Integer(integer) => *integer as f64,
            Repr::Decimal { text, .. } => text.parse().expect("decimal text is a valid float"),
        }
    }

    pub fn is_infinite(&self) -> bool {
        self.decimal().is_some_and(|text| text.ends_with(INFINITY))
    }

    fn decimal(&self) -> Option<&str> {
        if let Repr::Decimal { text, .. } = &self.0 {
            Some(text)
        } else {
            None
        }
    }
}

impl FromStr for Number {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        if let Ok(integer) = text.parse::<i64>() {
            return Ok(integer.into());
        }
        let too_long =
            || ValueError::new(format!("a number has more than {} digits", limits::DIGITS));
        let malformed = || ValueError::new("expected a number");
        let sign = if text.starts_with('-') { "-" } else { "" };
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits = [whole, fraction].concat();
        let exponent_digits = exponent.strip_prefix(['-', '+']).unwrap_or(exponent);
        if [&digits, exponent_digits]
            .iter()
            .any(|part| part.is_empty() || !part.bytes().all(|b| b.is_ascii_digit()))
        {
            return Err(malformed());
        }
        let significant = digits.trim_matches('0');
        if significant.is_empty() {
            return Ok(0.into());
        }
        // How many of the significant digits stand before the point.
        let leading_zeros = digits.len() - digits.trim_start_matches('0').len();
        let exponent: i32 = exponent.parse().map_err(|_| too_long())?;
        let point = i64::from(exponent) + whole.len() as i64 - leading_zeros as i64;
        let length = significant.len() as i64;
        if point.max(length) - point.min(0) > limits::DIGITS as i64 {
            return Err(too_long());
        }
        let plain = if point <= 0 {
            format!("{sign}0.{}{significant}", "0".repeat(-point as usize))
        } else if point >= length {
            format!(
                "{sign}{significant}{}",
                "0".repeat((point - length) as usize)
            )
        } else {
            let (whole, fraction) = significant.split_at(point as usize);
            format!("{sign}{whole}.{fraction}")
        };
        Ok(plain.parse::<i64>().map_or_else(
            |_| {
                Self(Repr::Decimal {
                    text: plain.into(),
                    float: false,
                })
            },
            Self::from,
        ))
    }
}

impl From<i64> for Number {
    fn from(integer: i64) -> Self {
        Self(Repr::Integer(integer))
    }
}

impl From<i32> for Number {
    fn from(integer: i32) -> Self {
        i64::from(integer).into()
    }
}

impl From<u64> for Number {
    fn from(integer: u64) -> Self {
        i128::from(integer).into()
    }
}

impl From<i128> for Number {
    fn from(integer: i128) -> Self {
        let large = |_| {
            Self(Repr::Decimal {
                text: integer.to_string().into(),
                float: false,
            })
        };
        i64::try_from(integer).map_or_else(large, Self::from)
    }
}

impl Default for Number {
    fn default() -> Self {
        0.into()
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.0 {
            Repr::Integer(integer) => integer.fmt(f),
            Repr::Decimal { text, .. } => text.fmt(f),
        }
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.as_i64() == other.as_i64() && self.decimal() == other.decimal()
    }
}

impl Eq for Number {}

impl Hash for Number {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.0 {
            Repr::Integer(integer) => integer.hash(state),
            Repr::Decimal { text, .. } => text.hash(state),
        }
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        fn magnitude(text: &str) -> (bool, usize, &str) {
            (text == INFINITY, text.find('.').unwrap_or(text.len()), text)
        }
        if let (Some(a), Some(b)) = (self.as_i64(), other.as_i64()) {
            return a.cmp(&b);
        }
        let a = self.to_string();
        let b = other.to_string();
        match (a.strip_prefix('-'), b.strip_prefix('-')) {
            (None, None) => magnitude(&a).cmp(&magnitude(&b)),
            (Some(a), Some(b)) => magnitude(b).cmp(&magnitude(a)),
            (None, Some(_)) => Ordering::Greater,
            (Some(_), None) => Ordering::Less,
        }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
