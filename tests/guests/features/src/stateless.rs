use crate::resources::Item;
use std::time::Duration;
use tfwasm_sdk::{cache, lock, prelude::*};

#[derive(Model)]
pub struct Echo {
    name: String,
    id: Computed<String>,
}

impl DataSource for Echo {
    fn read(self, _: &Context) -> Result<Self> {
        Ok(Self {
            id: self.name.clone().into(),
            ..self
        })
    }
}

#[derive(Model)]
pub struct Ticket {
    name: String,
}

#[define]
impl Ephemeral for Ticket {
    fn open(self, _: &Context) -> Result<Self> {
        Ok(self)
    }

    fn renew(_: &Context) -> Result<()> {
        Ok(())
    }

    fn close(_: &Context) -> Result<()> {
        Ok(())
    }
}

/// Finds items with a note of 64 KiB for as long as they are wanted, or fails after the second if named `broken`.
#[derive(Model)]
pub struct Endless {
    name: String,
}

impl List for Endless {
    type Resource = Item;

    fn list(self, results: &mut Results<Item>, _: &Context) -> Result<()> {
        let _one_at_a_time = lock("listing")?;
        let note = Some("n".repeat(64 << 10));
        for index in 0.. {
            ensure!(self.name != "broken" || index < 2, "The listing broke off");
            let item = Item {
                note: note.clone(),
                ..Item::named(format!("{}{index}", self.name))
            };
            if !results.emit(&item.name, &item)? {
                break;
            }
        }
        Ok(())
    }
}

/// Counts down, and then fails if named `broken`.
#[derive(Model)]
pub struct Countdown {
    #[tf(validate(length = 1..))]
    name: String,
    #[tf(write_only)]
    code_wo: Option<String>,
}

impl Action for Countdown {
    fn invoke(self, cx: &Context) -> Result<()> {
        (1..=3)
            .rev()
            .for_each(|count| cx.progress(format_args!("{} in {count}", self.name)));
        cx.progress(format_args!("code {:?}", self.code_wo));
        ensure!(self.name != "broken", "The launch failed");
        Ok(())
    }
}

/// Keeps text for as long as the connection lasts.
#[derive(Model)]
pub struct Memory {
    name: String,
}

impl StateStore for Memory {
    fn states(&self, _: &Context) -> Result<Vec<String>> {
        Ok(vec![self.name.clone()])
    }

    fn read(&self, state: &str, _: &Context) -> Result<Vec<u8>> {
        Ok(cache::get::<String>(state)?.unwrap_or_default().into())
    }

    fn write(&self, state: &str, contents: &[u8], _: &Context) -> Result<()> {
        cache::set(state, str::from_utf8(contents)?, Duration::MAX)
    }

    fn delete(&self, state: &str, _: &Context) -> Result<()> {
        cache::remove(state);
        Ok(())
    }

    fn lock(&self, _: &str, operation: &str, _: &Context) -> Result<String> {
        Ok(operation.into())
    }

    fn unlock(&self, _: &str, _: &str, _: &Context) -> Result<()> {
        Ok(())
    }
}
