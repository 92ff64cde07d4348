//! The equality rules that run in the host. Each gives one spelling to all values that mean the same.

use serde_json::value::RawValue;
use std::{collections::BTreeMap, net::IpAddr};
use tfwasm_wit::{
    Number, Value, duration,
    schema::{Equality, Format},
};

/// How deep JSON text may nest. Each level reads its text again.
const JSON_DEPTH: usize = 128;

const SECOND: i128 = 1_000_000_000;

/// What an equality rule that runs in the host compares in place of the value.
pub fn canonical_value(equality: &Equality, value: &Value) -> Option<Value> {
    // Adding zero makes a negative zero positive.
    Some(match equality {
        Equality::Format(format) => canonical(*format, value.as_str()?)?.into(),
        Equality::Float32 => u64::from((value.as_number()?.to_f64() as f32 + 0.0).to_bits()).into(),
        Equality::Float64 => ((value.as_number()?.to_f64() + 0.0).to_bits() as i64).into(),
        Equality::Unordered | Equality::Aliases(_) | Equality::Hook { .. } => return None,
    })
}

/// The one spelling that all equivalent texts share. None if `text` is not of the format.
pub fn canonical(format: Format, text: &str) -> Option<String> {
    match format {
        Format::Json => json(serde_json::from_str(text).ok()?, 0),
        Format::CaseInsensitive => Some(fold_case(text)),
        Format::Rfc3339 => instant(text).map(|instant| instant.to_string()),
        Format::Duration => duration::nanoseconds(text).map(|length| length.to_string()),
        Format::IpAddress => address(text, |_| true),
        Format::Ipv4Address => address(text, IpAddr::is_ipv4),
        Format::Ipv6Address => address(text, IpAddr::is_ipv6),
        Format::IpPrefix => prefix(text, |_| true),
        Format::Ipv4Prefix => prefix(text, IpAddr::is_ipv4),
        Format::Ipv6Prefix => prefix(text, IpAddr::is_ipv6),
        Format::MacAddress => mac_address(text),
        Format::HostName => host_name(text),
        Format::Trimmed => Some(text.trim().replace("\r\n", "\n")),
        Format::Yaml => super::yaml::canonical(text),
        Format::Size => size(text),
        Format::Rfc3339Seconds => {
            instant(text).map(|instant| instant.div_euclid(SECOND).to_string())
        }
    }
}

pub fn fold_case(text: &str) -> String {
    text.to_uppercase().to_lowercase()
}

/// Works on raw text so that numbers compare by value, with every digit.
fn json(raw: &RawValue, depth: usize) -> Option<String> {
    if depth > JSON_DEPTH {
        return None;
    }
    let text = raw.get();
    let inner = |raw| json(raw, depth + 1);
    Some(match text.as_bytes().first()? {
        b'{' => {
            let entries: BTreeMap<String, &RawValue> = serde_json::from_str(text).ok()?;
            let entries = entries
                .into_iter()
                .map(|(key, value)| Some(format!("{key:?}:{},", inner(value)?)));
            format!("{{{}}}", entries.collect::<Option<String>>()?)
        }
        b'[' => {
            let elements: Vec<&RawValue> = serde_json::from_str(text).ok()?;
            format!(
                "[{}]",
                elements
                    .into_iter()
                    .map(inner)
                    .collect::<Option<Vec<_>>>()?
                    .join(",")
            )
        }
        b'"' => format!("{:?}", serde_json::from_str::<String>(text).ok()?),
        _ => text
            .parse::<Number>()
            .map_or_else(|_| text.into(), |number| number.to_string()),
    })
}

/// Nanoseconds since 1970.
fn instant(text: &str) -> Option<i128> {
    // The parser also takes other forms of ISO 8601, which the shape rules out.
    let shape = text
        .to_ascii_uppercase()
        .replace(|c: char| c.is_ascii_digit(), "0");
    let rest = shape.strip_prefix("0000-00-00T00:00:00")?;
    let offset = rest
        .strip_prefix(".0")
        .map_or(rest, |fraction| fraction.trim_start_matches('0'));
    if !["Z", "+00:00", "-00:00"].contains(&offset) {
        return None;
    }
    // Counted from civil time, since a timestamp cannot hold the end of the year 9999, which APIs use for "never".
    let pieces = jiff::fmt::temporal::Pieces::parse(text).ok()?;
    let civil = pieces.date().to_datetime(pieces.time()?);
    let since_epoch = civil.duration_since(jiff::civil::date(1970, 1, 1).into());
    let offset = i128::from(pieces.to_numeric_offset()?.seconds());
    Some(since_epoch.as_nanos() - offset * SECOND)
}

/// The amount without a unit: `1Ki`, `1 KiB` and `1.024k` are 1024, and `500m` is 0.5.
fn size(text: &str) -> Option<String> {
    let amount = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let unit = &text[amount.len()..];
    let (factor, exponent): (i128, i32) = match unit.strip_suffix('B').unwrap_or(unit) {
        "" => (1, 0),
        "m" if unit == "m" => (1, -3),
        "k" | "K" => (1, 3),
        "M" => (1, 6),
        "G" => (1, 9),
        "T" => (1, 12),
        "P" => (1, 15),
        "E" => (1, 18),
        "Ki" => (1 << 10, 0),
        "Mi" => (1 << 20, 0),
        "Gi" => (1 << 30, 0),
        "Ti" => (1 << 40, 0),
        "Pi" => (1 << 50, 0),
        "Ei" => (1 << 60, 0),
        _ => return None,
    };
    let amount = amount.trim_end().parse::<Number>().ok()?.to_string();
    let (whole, fraction) = amount.split_once('.').unwrap_or((&amount, ""));
    let digits = format!("{whole}{fraction}")
        .parse::<i128>()
        .ok()?
        .checked_mul(factor)?;
    let exponent = exponent - fraction.len() as i32;
    Some(
        format!("{digits}e{exponent}")
            .parse::<Number>()
            .ok()?
            .to_string(),
    )
}

fn address(text: &str, family: fn(&IpAddr) -> bool) -> Option<String> {
    text.parse()
        .ok()
        .filter(family)
        .map(|address| address.to_string())
}

/// Host bits count: `10.0.0.1/8` is not `10.0.0.0/8`.
fn prefix(text: &str, family: fn(&IpAddr) -> bool) -> Option<String> {
    let (network, length) = text.split_once('/')?;
    let longest = if network.contains(':') { 128 } else { 32 };
    length
        .parse::<u8>()
        .ok()
        .filter(|parsed| *parsed <= longest && parsed.to_string() == length)?;
    Some(format!("{}/{length}", address(network, family)?))
}

/// Six, eight or twenty bytes, in pairs with colons or hyphens, or in fours with dots.
fn mac_address(text: &str) -> Option<String> {
    let (separator, width) = [(':', 2), ('-', 2), ('.', 4)]
        .into_iter()
        .find(|(separator, _)| text.contains(*separator))?;
    let well_formed = text
        .split(separator)
        .all(|group| group.len() == width && group.bytes().all(|b| b.is_ascii_hexdigit()));
    let digits = text.replace(separator, "").to_ascii_lowercase();
    (well_formed && [12, 16, 40].contains(&digits.len())).then_some(digits)
}

/// Underscores and a leading `*` are allowed, as DNS records have them.
fn host_name(text: &str) -> Option<String> {
    let name = text.strip_suffix('.').unwrap_or(text);
    let is_label = |label: &str| {
        (1..=63).contains(&label.len())
            && !label.starts_with('-')
            && !label.ends_with('-')
            && label
                .chars()
                .all(|c| c.is_alphanumeric() || c == '-' || c == '_')
    };
    (name.len() <= 253
        && name
            .strip_prefix("*.")
            .unwrap_or(name)
            .split('.')
            .all(is_label))
    .then(|| name.to_lowercase())
}
