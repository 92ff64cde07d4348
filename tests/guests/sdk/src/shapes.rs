//! Resources that decode and encode every kind of attribute and block.

use tfwasm_sdk::{prelude::*, strings};

#[derive(Model)]
pub struct Types {
    flag: Option<bool>,
    small: Option<i32>,
    large: Option<u64>,
    exact: Option<Number>,
    single: Option<f32>,
    double: Option<f64>,
    #[tf(default = Speed::VeryFast)]
    speed: Speed,
    r#type: Option<strings::Json>,
    #[tf(default = ["a"], each(validate(length = ..=3)))]
    list: Vec<String>,
    set: Option<BTreeSet<u8>>,
    map: Option<BTreeMap<String, Option<bool>>>,
    tuple: Option<(String, i64)>,
    grid: Option<Vec<Vec<Point>>>,
    dynamic: Option<Value>,
    #[tf(plain)]
    object: Option<Point>,
    nested: Option<BTreeMap<String, Point>>,
    #[tf(default_from_children)]
    retry: Retry,
    corners: Computed<Vec<Point>>,
    nothing: Computed<Option<String>>,
}

#[derive(Model)]
enum Speed {
    VeryFast,
    #[tf(rename = "SLOW")]
    Slow,
}

#[derive(Model)]
struct Point {
    x: i64,
    label: Option<String>,
}

#[derive(Model)]
struct Retry {
    #[tf(default = 3)]
    attempts: u8,
}

#[define]
impl Resource for Types {
    fn create(self, _: &Context) -> Result<Self> {
        Ok(Self {
            corners: vec![Point { x: 1, label: None }].into(),
            nothing: None.into(),
            ..self
        })
    }
}

#[derive(Model)]
pub struct Blocks {
    name: String,
    #[tf(block)]
    required: Point,
    #[tf(block)]
    optional: Option<Point>,
    #[tf(group)]
    group: Retry,
    #[tf(block, items = 1..=2)]
    list: Vec<Point>,
    #[tf(block)]
    set: Set<Point>,
    #[tf(block)]
    map: BTreeMap<String, Point>,
}

#[define(timeouts(create = "1m", read = "1m"))]
impl Resource for Blocks {
    fn create(self, _: &Context) -> Result<Self> {
        Ok(self)
    }

    fn read(self, _: &Context) -> Result<Option<Self>> {
        let seven = || Point { x: 7, label: None };
        Ok(match self.name.as_str() {
            "gone" => None,
            "stock" => Some(Self {
                required: seven(),
                list: vec![seven()],
                ..self
            }),
            _ => Some(self),
        })
    }
}

#[derive(Model)]
pub struct Flattened {
    note: Option<String>,
    #[tf(flatten)]
    size: Size,
    #[tf(flatten)]
    zone: Zone,
}

#[derive(Model)]
#[tf(replace_if(|_, _, _| Ok(true), "Any new size replaces."))]
struct Size {
    size: u8,
}

#[derive(Model)]
#[tf(modify(|plan, _| { plan.replace(); Ok(()) }, "A new zone replaces."))]
struct Zone {
    zone: String,
}

#[define]
impl Resource for Flattened {
    fn create(self, _: &Context) -> Result<Self> {
        Ok(self)
    }

    fn update(self, _: Self, _: &Context) -> Result<Self> {
        Ok(self)
    }
}
