//! Rules in plain English, for the docs and for errors alike.

use super::values::integer_limits;
use crate::schema::{Tree, tree::SECRET};
use std::fmt::Display;
use tfwasm_wit::{
    Value,
    schema::{
        AttributeModifier, Count, DefaultValue, Equality, Format, Node, Range, Relation, Total,
        Validator,
    },
};

/// A sentence for each rule on `node` and on its elements. They are plain text, and hold text from the guest.
pub fn rules(node: &Node) -> Vec<String> {
    let flags = [
        (node.empty_is_null, "Null and an empty value mean the same."),
        (node.key, "Identifies its element."),
        (
            node.not_returned,
            "The API does not return this, so a change made elsewhere is not noticed.",
        ),
        (node.state_only, "Changing this updates only the state."),
        (
            node.guessed,
            "After an import, a value that the object already satisfies updates only the state.",
        ),
    ];
    let extras = node.extras.as_ref().map(|name| match name.as_str() {
        "" => "Elements that are not configured here are left alone.".into(),
        name => {
            format!("Elements that are not configured here are left alone, and appear in {name}.")
        }
    });
    let of_elements = node
        .element()
        .into_iter()
        .flat_map(rules)
        .map(|rule| format!("Each element: {}", recase(&rule, false)));
    (node
        .default
        .iter()
        .map(|value| default(value, node.sensitive)))
    .chain(node.validators.iter().map(constraint))
    .chain(node.modifiers.iter().map(modifier))
    .chain(node.equality.iter().map(equality))
    .chain(
        flags
            .into_iter()
            .filter(|(set, _)| *set)
            .map(|(_, sentence)| sentence.into()),
    )
    .chain(extras)
    .filter(|sentence| !sentence.is_empty())
    .chain(of_elements)
    .collect()
}

/// A value as an error may show it: short, and never a secret.
pub(crate) fn quote(tree: &Tree, value: &Value) -> String {
    // Cut whole rather than in part, as half a secret from elsewhere would escape masking.
    const LONGEST: usize = 400;
    if value.is_present() && (tree.is_secret || tree.has_below(SECRET)) {
        return "(sensitive)".into();
    }
    Some(value.to_string())
        .filter(|text| text.len() <= LONGEST)
        .unwrap_or_else(|| match value.as_str() {
            Some(text) => format!("a string of {} characters", text.chars().count()),
            None => format!("a value of {} elements", value.size()),
        })
}

fn constraint(validator: &Validator) -> String {
    match validator {
        Validator::Hook(hook) | Validator::ValueHook(hook) | Validator::PlanHook(hook) => {
            hook.description.clone()
        }
        Validator::Integer {
            signed: true,
            bits: 64..,
        } => "Must be a whole number.".into(),
        Validator::Float { bits: 64.. }
        | Validator::Format(Format::CaseInsensitive | Format::Trimmed) => String::new(),
        other => format!("{}.", recase(&requirement(other), true)),
    }
}

/// What a validator asks, to follow the attribute's name: "must be at least 1".
pub(crate) fn requirement(validator: &Validator) -> String {
    use Validator::*;
    let texts =
        |texts: &[tfwasm_wit::Text]| either(texts.iter().map(|text| Value::from(text.clone())));
    let joined =
        |all: &[Validator], word| all.iter().map(requirement).collect::<Vec<_>>().join(word);
    match validator {
        Length(range) => format!("must be {} long", counted(range, "character")),
        ByteLength(range) => format!("must be {} long", counted(range, "byte")),
        Matches {
            message: Some(message),
            ..
        } => recase(message.trim_end_matches('.'), false),
        Matches { pattern, .. } => format!("must match the regular expression {pattern}"),
        Format(format) => format!("must be {}", format_name(*format)),
        OneOf(values) => format!("must be {}", either(values)),
        Variants(names) => format!("must be {}", texts(names)),
        NoneOf(values) => format!("must not be {}", either(values)),
        OneOfIgnoringCase(values) => format!("must be {}, in any case", texts(values)),
        NoneOfIgnoringCase(values) => format!("must not be {}, in any case", texts(values)),
        Range(range) => format!("must be {}", limits(range)),
        Float { bits } => format!("must fit a {bits}-bit float"),
        &Integer { signed, bits } => {
            let (min, max) = integer_limits(signed, bits);
            format!("must be a whole number between {min} and {max}")
        }
        Compare {
            relation,
            total,
            of,
        } => {
            let relation = match relation {
                Relation::AtLeast => "at least",
                Relation::AtMost => "at most",
                Relation::Equal => "equal to",
            };
            let total = match total {
                _ if of.len() == 1 && of[0].to_path().is_some() => "",
                Total::Sum => "the sum of ",
                Total::Product => "the product of ",
            };
            format!("must be {relation} {total}{}", all(of))
        }
        Size(range) => format!("must have {}", counted(range, "element")),
        NoNullValues => "must not hold null".into(),
        UniqueValues => "must not hold a value twice".into(),
        Keys(validators) => format!("must have keys that each {}", joined(validators, " and ")),
        NotNull => "must be set".into(),
        AlsoRequires(others) => format!("needs {} to be set too", all(others)),
        ConflictsWith(others) => format!("cannot be set together with {}", either(others)),
        AtLeastOneOf(others) => format!("must be set unless {} is", either(others)),
        ExactlyOneOf(others) => format!(
            "must be set exactly when {} is not, and only one may be",
            either(others)
        ),
        RequiredWhen { attribute, values } => {
            format!("must be set when {attribute} is {}", either(values))
        }
        ForbiddenWhen { attribute, values } => {
            format!("cannot be set when {attribute} is {}", either(values))
        }
        PreferWriteOnly(other) => format!("is stored in the state; prefer {other}, which is not"),
        Group { count, of } => {
            let count = match count {
                Count::AtLeastOne => "at least one",
                Count::AtMostOne => "at most one",
                Count::ExactlyOne => "exactly one",
                Count::AllOrNone => "all or none",
            };
            format!("must set {count} of {}", all(of))
        }
        All(validators) => joined(validators, " and "),
        Any(validators) | AnyWithAllWarnings(validators) => {
            format!("either {}", joined(validators, ", or "))
        }
        Hook(hook) | ValueHook(hook) | PlanHook(hook) => {
            recase(hook.description.trim_end_matches('.'), false)
        }
    }
}

fn format_name(format: Format) -> &'static str {
    match format {
        Format::Json => "JSON",
        Format::CaseInsensitive | Format::Trimmed => "a string",
        Format::Rfc3339 | Format::Rfc3339Seconds => {
            "an RFC 3339 time, such as 2030-01-31T12:00:00Z"
        }
        Format::Duration => "a duration, such as 90s or 2h45m",
        Format::IpAddress => "an IP address",
        Format::Ipv4Address => "an IPv4 address",
        Format::Ipv6Address => "an IPv6 address",
        Format::IpPrefix => "an IP prefix in CIDR notation",
        Format::Ipv4Prefix => "an IPv4 prefix in CIDR notation",
        Format::Ipv6Prefix => "an IPv6 prefix in CIDR notation",
        Format::MacAddress => "a MAC address",
        Format::HostName => "a host name",
        Format::Yaml => "YAML",
        Format::Size => "a size, such as 500M or 1Gi",
    }
}

fn default(default: &DefaultValue, sensitive: bool) -> String {
    let shown = |value: &Value| {
        if sensitive {
            "a sensitive value".into()
        } else {
            value.to_string()
        }
    };
    match default {
        DefaultValue::Static(value) => format!("Defaults to {}.", shown(value)),
        DefaultValue::Environment {
            variables,
            fallback,
        } => {
            let fallback = fallback
                .as_ref()
                .map(|value| format!(", or else {}", shown(value)))
                .unwrap_or_default();
            format!(
                "Defaults to the environment variable {}{fallback}.",
                either(variables)
            )
        }
        DefaultValue::Children => "Defaults to the defaults of its attributes.".into(),
        DefaultValue::Hook(hook) => hook.description.clone(),
    }
}

fn modifier(modifier: &AttributeModifier) -> String {
    match modifier {
        AttributeModifier::Replace => "Changing this replaces the resource.".into(),
        AttributeModifier::ReplaceIfConfigured => {
            "Changing this replaces the resource; removing it does not.".into()
        }
        AttributeModifier::ReplaceIf(hook) => format!(
            "Changing this may replace the resource. {}",
            hook.description
        )
        .trim()
        .into(),
        AttributeModifier::KeepState | AttributeModifier::KeepNonNullState => {
            "An update leaves this as it is.".into()
        }
        AttributeModifier::KeepStateUnless(inputs) => {
            format!(
                "An update leaves this as it is, unless {} changes.",
                either(inputs)
            )
        }
        AttributeModifier::Hook(hook) => hook.description.clone(),
    }
}

fn equality(equality: &Equality) -> String {
    let ignored = match equality {
        Equality::Format(Format::Json) => "White space, key order and the spelling of numbers make",
        Equality::Format(Format::CaseInsensitive) => "Case makes",
        Equality::Format(Format::Rfc3339) => "The time zone in which an instant is written makes",
        Equality::Format(Format::Duration) => "The units in which a length of time is written make",
        Equality::Format(Format::HostName) => "Case and a final dot make",
        Equality::Format(Format::Trimmed) => {
            "White space at either end and the kind of line end make"
        }
        Equality::Format(Format::Yaml) => "Comments, layout, quotes and key order make",
        Equality::Format(Format::Size) => "The unit in which a size is written makes",
        Equality::Format(Format::Rfc3339Seconds) => "Fractions of a second and the time zone make",
        Equality::Format(_) => "How an address is written makes",
        Equality::Unordered => "The order of elements makes",
        Equality::Float32 => return "The provider rounds this to a 32-bit float.".into(),
        Equality::Float64 => return "The provider rounds this to a 64-bit float.".into(),
        Equality::Hook { compare, .. } => return compare.description.clone(),
    };
    format!("{ignored} no difference.")
}

fn limits(range: &Range) -> String {
    match (&range.min, &range.max) {
        (Some(min), Some(max)) if min == max => format!("exactly {min}"),
        (Some(min), Some(max)) => format!("between {min} and {max}"),
        (Some(min), None) => format!("at least {min}"),
        (None, Some(max)) => format!("at most {max}"),
        (None, None) => "any number of".into(),
    }
}

fn counted(range: &Range, noun: &str) -> String {
    let is_one = range.max.as_ref().or(range.min.as_ref()) == Some(&1.into());
    format!("{} {noun}{}", limits(range), if is_one { "" } else { "s" })
}

fn either(items: impl IntoIterator<Item = impl Display>) -> String {
    listed(items, "or")
}

fn all(items: impl IntoIterator<Item = impl Display>) -> String {
    listed(items, "and")
}

fn listed(items: impl IntoIterator<Item = impl Display>, word: &str) -> String {
    match items
        .into_iter()
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .as_slice()
    {
        [others @ .., last] if !others.is_empty() => format!("{} {word} {last}", others.join(", ")),
        few => few.concat(),
    }
}

/// With the first letter in upper or lower case. An acronym is left alone.
fn recase(text: &str, upper: bool) -> String {
    let mut text = text.to_owned();
    let acronym = text.as_bytes().get(1).is_some_and(u8::is_ascii_uppercase);
    match text.get_mut(..1) {
        Some(first) if upper => first.make_ascii_uppercase(),
        Some(first) if !acronym => first.make_ascii_lowercase(),
        _ => {}
    }
    text
}
