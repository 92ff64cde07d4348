//! The sum or product that a number is compared with.

use tfwasm_wit::{Number, Value, schema::Total};

#[derive(Clone)]
pub(super) struct Terms {
    kind: Total,
    /// Of the numbers other than zero, by which a product could not be divided again.
    combined: Option<Number>,
    numbers: usize,
    zeros: usize,
    has_unknown: bool,
}

impl Terms {
    /// Null ones are left out.
    pub fn of<'a>(kind: Total, values: impl Iterator<Item = &'a Value> + Clone) -> Self {
        let numbers = values.clone().filter_map(Value::as_number);
        let (zeros, others): (Vec<_>, Vec<_>) = numbers.cloned().partition(is_zero);
        Self {
            kind,
            combined: combine(kind, &others),
            numbers: zeros.len() + others.len(),
            zeros: zeros.len(),
            has_unknown: values
                .clone()
                .any(|value| !value.is_null() && value.as_number().is_none()),
        }
    }

    pub fn add(&mut self, other: &Self) {
        let both = [&*self, other]
            .map(|terms| (terms.numbers > terms.zeros).then(|| terms.combined.clone()));
        // A total that has overflowed stays unknown.
        let parts: Option<Vec<_>> = both.into_iter().flatten().collect();
        self.combined = parts.and_then(|parts| combine(self.kind, &parts));
        self.numbers += other.numbers;
        self.zeros += other.zeros;
        self.has_unknown |= other.has_unknown;
    }

    /// Takes out one of the values again.
    pub fn remove(&mut self, value: &Value) {
        let Some(number) = value.as_number() else {
            return;
        };
        self.numbers = self.numbers.saturating_sub(1);
        if is_zero(number) {
            self.zeros = self.zeros.saturating_sub(1);
        } else {
            self.combined = self
                .combined
                .take()
                .and_then(|all| take_out(self.kind, &all, number));
        }
    }

    /// None if there is no term, or one is not known.
    pub fn total(&self) -> Option<Number> {
        if self.has_unknown || self.numbers == 0 {
            return None;
        }
        let is_zero = self.zeros == self.numbers || (self.kind == Total::Product && self.zeros > 0);
        if is_zero {
            Some(0.into())
        } else {
            self.combined.clone()
        }
    }
}

fn is_zero(number: &Number) -> bool {
    number.as_i64() == Some(0)
}

/// Exact for whole numbers and for one term, and otherwise as near as floats come. None for no terms.
fn combine(total: Total, terms: &[Number]) -> Option<Number> {
    if terms.len() <= 1 {
        return terms.first().cloned();
    }
    let mut integers = terms.iter().map(Number::as_i128);
    let exact = match total {
        Total::Sum => integers.try_fold(0i128, |sum, term| sum.checked_add(term?)),
        Total::Product => integers.try_fold(1i128, |product, term| product.checked_mul(term?)),
    };
    if let Some(exact) = exact {
        return Some(exact.into());
    }
    let floats = terms.iter().map(Number::to_f64);
    let near: f64 = match total {
        Total::Sum => floats.sum(),
        Total::Product => floats.product(),
    };
    rounded(near)
}

fn take_out(total: Total, all: &Number, term: &Number) -> Option<Number> {
    match (total, all.as_i128(), term.as_i128()) {
        (Total::Sum, Some(all), Some(term)) => all.checked_sub(term).map(Number::from),
        (Total::Product, Some(all), Some(term)) if all.checked_rem(term) == Some(0) => {
            Some((all / term).into())
        }
        (Total::Sum, ..) => rounded(all.to_f64() - term.to_f64()),
        (Total::Product, ..) => rounded(all.to_f64() / term.to_f64()),
    }
}

/// To fifteen digits, so that 0.1 and 0.2 make 0.3.
fn rounded(near: f64) -> Option<Number> {
    format!("{near:.14e}").parse().ok()
}
