//! What the benchmark measures beyond `load`.

mod growth;

use tfwasm_sdk::{http, prelude::*};

provider!(|provider| {
    growth::offer(provider)
        .resource::<Blocklist>("bench_blocklist")
        .resource::<Secret>("bench_secret")
        .data_source::<Fetch>("bench_fetch")
        .function::<double>("double")
        .resource::<Note>("bench_note")
        .list::<Notes>("bench_note")
});

#[derive(Model)]
struct Secret {
    #[tf(sensitive)]
    text: String,
}

#[define]
impl Resource for Secret {
    fn create(self, _: &Context) -> Result<Self> {
        Ok(self)
    }
}

#[derive(Model)]
struct Blocklist {
    entry: Set<Entry>,
}

#[derive(Model)]
struct Entry {
    cidr: String,
    note: Option<String>,
}

#[define]
impl Resource for Blocklist {
    /// Echoes the entries in an order of its own.
    fn create(mut self, _: &Context) -> Result<Self> {
        self.entry
            .sort_by_cached_key(|entry| entry.cidr.chars().rev().collect::<String>());
        Ok(self)
    }

    fn read(self, cx: &Context) -> Result<Option<Self>> {
        self.create(cx).map(Some)
    }

    fn update(self, _: Self, cx: &Context) -> Result<Self> {
        self.create(cx)
    }
}

/// Asks an API the same thing several times.
#[derive(Model)]
struct Fetch {
    url: String,
    requests: u32,
    text: Computed<String>,
}

impl DataSource for Fetch {
    fn read(self, _: &Context) -> Result<Self> {
        let api = http::Client::new(&self.url)?;
        let mut text = String::new();
        for _ in 0..self.requests {
            text = api.get("/").send()?.ok()?.text();
        }
        Ok(Self {
            text: text.into(),
            ..self
        })
    }
}

#[function]
fn double(number: i64) -> i64 {
    number * 2
}

#[derive(Model)]
struct Note {
    id: String,
}

#[define(identity = "id")]
impl Resource for Note {
    fn create(self, _: &Context) -> Result<Self> {
        Ok(self)
    }
}

/// As many notes as are wanted.
#[derive(Model)]
struct Notes {}

impl List for Notes {
    type Resource = Note;

    fn list(self, results: &mut Results<Note>, _: &Context) -> Result<()> {
        for id in (0..results.limit).map(|number| format!("note-{number}")) {
            results.emit(&id.clone(), &Note { id })?;
        }
        Ok(())
    }
}
