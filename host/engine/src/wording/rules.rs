//! Each rule as a sentence.

use crate::values::validators::integer_limits;
use std::fmt::Display;
use tfwasm_wit::{
    Value,
    schema::{
        AttributeModifier, Count, DefaultValue, Equality, Format, Node, Range, Relation, Shape,
        Total, Validator,
    },
};

/// A sentence for each rule on `node` and on its elements. They are plain text, and hold text from the guest.
pub fn rules(node: &Node) -> Vec<String> {
    let mut sentences = Vec::new();
    sentences.extend(
        node.default
            .iter()
            .map(|value| default(value, node.sensitive)),
    );
    sentences.extend(node.validators.iter().map(constraint));
    sentences.extend(node.modifiers.iter().map(modifier));
    sentences.extend(node.equality.iter().map(equality));
    let options = [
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
    for (is_set, sentence) in options {
        if is_set {
            sentences.push(sentence.into());
        }
    }
    sentences.extend(node.extras.iter().map(|sibling| extras(node, sibling)));
    sentences.retain(|sentence| !sentence.is_empty());

    for rule in node.element().into_iter().flat_map(rules) {
        sentences.push(format!("Each element: {}", lowercase_first(&rule)));
    }
    sentences
}

fn extras(node: &Node, sibling: &str) -> String {
    let what = if matches!(node.shape, Shape::Set(_)) {
        "Elements"
    } else {
        "Keys"
    };
    match sibling {
        "" => format!("{what} that are not configured here are left alone."),
        name => {
            format!("{what} that are not configured here are left alone, and appear in {name}.")
        }
    }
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
        other => format!("{}.", uppercase_first(&requirement(other))),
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
        } => lowercase_first(message.trim_end_matches('.')),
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
            lowercase_first(hook.description.trim_end_matches('.'))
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
        Equality::Aliases(_) => return "Aliases that the API has reported mean the same.".into(),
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

fn uppercase_first(text: &str) -> String {
    let mut text = text.to_owned();
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}

/// An acronym is left alone.
fn lowercase_first(text: &str) -> String {
    let is_acronym = text.as_bytes().get(1).is_some_and(u8::is_ascii_uppercase);
    let mut text = text.to_owned();
    if !is_acronym && let Some(first) = text.get_mut(..1) {
        first.make_ascii_lowercase();
    }
    text
}
