use crate::{Expression, Number, Text, Value};
use serde::{Deserialize, Serialize};

/// A rule that runs in the guest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Hook {
    pub id: u32,
    /// A sentence for the docs.
    #[serde(default)]
    pub description: String,
}

/// Inclusive limits.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Range {
    pub min: Option<Number>,
    pub max: Option<Number>,
}

/// A rule on configuration. Those about a value pass null and unknown; those about other attributes wait while one
/// that matters is unknown.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Validator {
    /// In Unicode code points.
    Length(Range),
    ByteLength(Range),
    /// A regular expression, with what to tell the user instead of it.
    Matches {
        pattern: String,
        message: Option<String>,
    },
    Format(Format),
    OneOf(Vec<Value>),
    /// As `OneOf`, for a guest whose type has room for no other string, not even in a reply.
    Variants(Vec<Text>),
    NoneOf(Vec<Value>),
    OneOfIgnoringCase(Vec<Text>),
    NoneOfIgnoringCase(Vec<Text>),

    Range(Range),
    /// A whole number that fits the guest's integer type.
    Integer {
        signed: bool,
        bits: u8,
    },
    /// Not too large for the guest's floating-point type.
    Float {
        bits: u8,
    },
    /// This number against the sum or product of others. Null ones are left out.
    Compare {
        relation: Relation,
        total: Total,
        of: Vec<Expression>,
    },

    /// The number of elements.
    Size(Range),
    NoNullValues,
    UniqueValues,
    Keys(Vec<Validator>),

    /// Set, and for a collection of blocks not empty.
    NotNull,
    AlsoRequires(Vec<Expression>),
    ConflictsWith(Vec<Expression>),
    /// Of this attribute and these.
    AtLeastOneOf(Vec<Expression>),
    ExactlyOneOf(Vec<Expression>),
    /// When the other attribute has one of the values.
    RequiredWhen {
        attribute: Expression,
        values: Vec<Value>,
    },
    ForbiddenWhen {
        attribute: Expression,
        values: Vec<Value>,
    },
    /// Warns, on clients that have write-only attributes, that the other attribute is safer.
    PreferWriteOnly(Expression),
    /// On an object, the root included: how many of these may be set. They start at that object itself.
    Group {
        count: Count,
        of: Vec<Expression>,
    },

    All(Vec<Validator>),
    /// Reports only the warnings of the first branch that passes.
    Any(Vec<Validator>),
    AnyWithAllWarnings(Vec<Validator>),

    /// Called for every value, null and unknown included.
    Hook(Hook),
    /// Called only for a value that is not null and is wholly known.
    ValueHook(Hook),
    /// Like `Hook`, but called when a resource or action is planned, so the provider is configured.
    PlanHook(Hook),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Relation {
    AtLeast,
    AtMost,
    Equal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Total {
    Sum,
    Product,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Count {
    AtLeastOne,
    AtMostOne,
    ExactlyOne,
    AllOrNone,
}

/// A kind of string that the host can check, and compare by meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Format {
    Json,
    CaseInsensitive,
    Rfc3339,
    Duration,
    IpAddress,
    Ipv4Address,
    Ipv6Address,
    IpPrefix,
    Ipv4Prefix,
    Ipv6Prefix,
    MacAddress,
    HostName,
    /// Any text. White space around it, and the kind of line end, mean nothing.
    Trimmed,
    Yaml,
    /// An amount with a decimal or binary unit, such as `500M` or `1Gi`.
    Size,
    /// As `Rfc3339`, for an API that drops fractions of a second.
    Rfc3339Seconds,
}

impl Format {
    pub const ALL: [Self; 16] = [
        Self::Json,
        Self::CaseInsensitive,
        Self::Rfc3339,
        Self::Duration,
        Self::IpAddress,
        Self::Ipv4Address,
        Self::Ipv6Address,
        Self::IpPrefix,
        Self::Ipv4Prefix,
        Self::Ipv6Prefix,
        Self::MacAddress,
        Self::HostName,
        Self::Trimmed,
        Self::Yaml,
        Self::Size,
        Self::Rfc3339Seconds,
    ];
}

/// When two known, non-null values mean the same.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Equality {
    Format(Format),
    /// A list whose order means nothing.
    Unordered,
    /// Numbers that round to the same float.
    Float32,
    Float64,
    /// Names that the guest has recorded as aliases under this vocabulary.
    Aliases(Text),
    /// `compare` gets the old value, then the new one. Without a `key`, sets are compared pair by pair.
    Hook {
        compare: Hook,
        key: Option<Hook>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum DefaultValue {
    Static(Value),
    /// The first of these variables that is set, or else the fallback.
    Environment {
        variables: Vec<String>,
        fallback: Option<Value>,
    },
    /// An object of its attributes' defaults.
    Children,
    Hook(Hook),
}

/// A plan modifier that the provider's own schema declares.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum AttributeModifier {
    /// A change replaces the resource.
    Replace,
    ReplaceIfConfigured,
    /// The hook gets the prior and the final planned value, when they differ.
    ReplaceIf(Hook),
    /// An unconfigured computed value stays as it is through an update.
    KeepState,
    KeepNonNullState,
    /// As `KeepState`, unless one of these changes. Each names an attribute of the nearest object around that has one.
    KeepStateUnless(Vec<Text>),
    Hook(Hook),
}
