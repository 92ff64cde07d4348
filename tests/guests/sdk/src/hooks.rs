//! Every kind of custom rule.

use crate::EngineResponder;
use tfwasm_sdk::{Source, prelude::*};

#[derive(Model)]
#[tf(validate(at_most_one = ["even", "watched"], check(within_budget, "The ports must fit the budget.")))]
pub struct Checked {
    #[tf(validate(any(one_of = [1], check(even, "Must be even."))))]
    even: Option<i64>,
    #[tf(validate(check_always(describe, "Says what it sees.")))]
    watched: Option<String>,
    #[tf(validate(check_in_plan(reachable, "Must be the provider's endpoint.")))]
    host: Option<String>,
    #[tf(default = 2)]
    budget: usize,
    #[tf(validate(keys(check(lower_case, "Must be in lower case."))))]
    ports: Option<BTreeMap<String, Port>>,
}

#[derive(Model)]
struct Port {
    #[tf(validate(check(unique, "No other port may have this number.")))]
    number: u16,
}

fn even(number: i64, _: &Context) -> Result<()> {
    ensure!(number % 2 == 0, "{number} is odd");
    Ok(())
}

fn describe(value: Maybe<String>, cx: &Context) -> Result<()> {
    cx.warn(format_args!("{} is {value:?}", cx.site()));
    Ok(())
}

fn reachable(host: Maybe<String>, cx: &Context) -> Result<()> {
    let endpoint = cx.provider::<EngineResponder>()?.endpoint;
    ensure!(
        host.known().is_none_or(|host| host == endpoint),
        "Only {endpoint} can be reached"
    );
    Ok(())
}

fn lower_case(key: String, _: &Context) -> Result<()> {
    ensure!(key == key.to_lowercase(), "{key} has capitals");
    Ok(())
}

fn unique(number: u16, cx: &Context) -> Result<()> {
    let all = cx.lookup::<Maybe<u16>>(Source::Config, "/ports[*].number")?;
    let twin = all
        .iter()
        .find(|(path, other)| *other == Maybe::Known(number) && *path != cx.site());
    twin.map_or(Ok(()), |(path, _)| {
        bail!(
            "{path} is {} too",
            cx.get::<Value>(Source::Config, "number")?
        )
    })
}

fn within_budget(checked: Checked, _: &Context) -> Result<()> {
    let ports = checked.ports.unwrap_or_default().len();
    if ports > checked.budget {
        return Err(Error::new("Over budget")
            .detail(format!("{ports} of {}", checked.budget))
            .at("ports"));
    }
    Ok(())
}

#[define]
impl Resource for Checked {
    fn create(self, _: &Context) -> Result<Self> {
        Ok(self)
    }
}

#[derive(Model)]
#[tf(modify(plan_url, "The URL is known as soon as the name is."))]
pub struct Planned {
    name: String,
    #[tf(default_with(|cx| Ok(cx.provider::<EngineResponder>()?.endpoint), "Defaults to the provider's endpoint."))]
    host: String,
    #[tf(replace_if(|old, new, _| Ok(new < old), "Shrinking replaces."))]
    size: Option<i64>,
    folders: Option<Set<Folder>>,
    #[tf(modify(count_up, "Counts the changes of name."))]
    revision: Computed<i64>,
    url: Computed<String>,
}

/// A path whose trailing slashes mean nothing.
#[derive(Model)]
#[tf(
    validate(matches = "^/"),
    equivalent_by(Folder::trimmed, "Trailing slashes mean nothing.")
)]
struct Folder(String);

impl Folder {
    fn trimmed(self, _: &Context) -> Result<String> {
        Ok(self.0.trim_end_matches('/').into())
    }
}

fn count_up(plan: &mut Plan<i64>, cx: &Context) -> Result<()> {
    let name = |source| cx.get::<Maybe<String>>(source, "name");
    plan.set(plan.prior()?.unwrap_or(0) + i64::from(name(Source::Prior)? != name(Source::Plan)?))
}

fn plan_url(plan: &mut Plan<Planned>, cx: &Context) -> Result<()> {
    match plan.planned()? {
        Maybe::Known(planned) => {
            plan.replace_at("host");
            plan.set(Planned {
                url: format!("https://{}/{}", planned.host, planned.name).into(),
                ..planned
            })
        }
        Maybe::Unknown => plan.set_at("url", Value::UNKNOWN),
        Maybe::Null => {
            cx.warn(format_args!(
                "{} will stop working",
                plan.prior_at::<String>("url")?.at("url")?
            ));
            Ok(())
        }
    }
}

#[define]
impl Resource for Planned {
    fn create(self, cx: &Context) -> Result<Self> {
        let trimmed = |folders: Set<Folder>| {
            folders
                .into_iter()
                .map(|folder| folder.trimmed(cx).map(Folder))
                .collect()
        };
        Ok(Self {
            folders: self.folders.map(trimmed).transpose()?,
            ..self
        })
    }

    fn update(self, _: Self, cx: &Context) -> Result<Self> {
        self.create(cx)
    }
}
