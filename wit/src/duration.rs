//! Durations as Terraform users write them: `90s`, `1h30m`, `1.5h`.

use std::time::Duration;

/// The signed length in nanoseconds.
pub fn nanoseconds(text: &str) -> Option<i64> {
    let mut rest = text.strip_prefix(['-', '+']).unwrap_or(text);
    if rest == "0" {
        return Some(0);
    }
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    let mut total = 0i64;
    loop {
        let (amount, after) = rest.split_at(rest.find(|c| !is_numeric(c))?);
        let (unit, after) = after.split_at(after.find(is_numeric).unwrap_or(after.len()));
        let scale: i64 = match unit {
            "ns" => 1,
            "us" | "µs" | "μs" => 1_000,
            "ms" => 1_000_000,
            "s" => 1_000_000_000,
            "m" => 60_000_000_000,
            "h" => 3_600_000_000_000,
            _ => return None,
        };
        amount.parse::<f64>().ok()?;
        let (whole, fraction) = amount.split_at(amount.find('.').unwrap_or(amount.len()));
        let whole = format!("0{whole}")
            .parse::<i64>()
            .ok()?
            .checked_mul(scale)?;
        let fraction = (format!("0{fraction}").parse::<f64>().ok()? * scale as f64).round() as i64;
        total = total.checked_add(whole)?.checked_add(fraction)?;
        rest = after;
        if rest.is_empty() {
            return Some(if text.starts_with('-') { -total } else { total });
        }
    }
}

/// None if `text` is malformed or negative.
pub fn parse(text: &str) -> Option<Duration> {
    Some(Duration::from_nanos(nanoseconds(text)?.try_into().ok()?))
}
