//! One thing of every kind, for the tests of the commands.

use tfwasm_sdk::{Definition, Handler, Kind, Rule, Schema, prelude::*};

provider!(|provider| provider
    .config::<Config>()
    .resource::<Note>("catalog_note")
    .data_source_of::<Note>("catalog_note", &["id"])
    .list::<Notes>("catalog_note")
    .resource::<Shelf>("catalog_shelf")
    .generated(
        Kind::Resource,
        || ["catalog_unruly"],
        |name| (name == "catalog_unruly").then_some(Unruly)
    )
    .ephemeral::<Ticket>("catalog_ticket")
    .action::<Ring>("catalog_ring")
    .state_store::<Drawer>("catalog_drawer")
    .function::<join>("join")
    .ask_http("${provider.endpoint}"));

/// Keeps notes on a server.
#[derive(Model)]
struct Config {
    /// The server's URL.
    endpoint: String,
    #[tf(sensitive)]
    token: Option<String>,
}

fn api(cx: &Context) -> Result<http::Client> {
    let Config { endpoint, token } = cx.provider()?;
    Ok(http::Client::new(&endpoint)?.bearer(token.unwrap_or_default()))
}

/// A note on the server.
#[derive(Model)]
#[tf(json)]
struct Note {
    /// The server's name for it.
    #[tf(keep_state)]
    id: Computed<String>,
    /// What it says.
    text: String,
}

#[define(import = "id", identity = "id")]
impl Resource for Note {
    fn create(self, cx: &Context) -> Result<Self> {
        api(cx)?.post("/notes").json(&self).call()
    }

    fn read(self, cx: &Context) -> Result<Option<Self>> {
        api(cx)?.get(["notes", &self.id]).find()
    }

    fn delete(self, cx: &Context) -> Result<()> {
        api(cx)?
            .delete(["notes", &self.id])
            .find::<http::Ignored>()
            .map(drop)
    }
}

/// Finds no notes.
#[derive(Model)]
struct Notes {
    containing: Option<String>,
}

impl List for Notes {
    type Resource = Note;

    fn list(self, _: &mut Results<Note>, _: &Context) -> Result<()> {
        Ok(())
    }
}

/// Has rules of every sort.
#[derive(Model)]
struct Shelf {
    /// Its name.
    #[tf(replace, validate(length = 1..=8))]
    name: String,
    /// Its `width`, in centimetres.
    #[tf(default = 80)]
    width: i64,
    #[tf(format = tfwasm_sdk::Format::Json, deprecated = "Use tags.")]
    layout: Option<String>,
    tags: Option<BTreeMap<String, String>>,
    #[tf(write_only)]
    code: Option<String>,
    #[tf(block, items = ..=3)]
    book: Vec<Book>,
}

#[derive(Model)]
struct Book {
    /// On its spine.
    title: String,
}

#[define(import_form = "<room>/<name>", version = 2)]
impl Resource for Shelf {
    fn create(self, _: &Context) -> Result<Self> {
        Ok(self)
    }

    fn update(self, _: Self, _: &Context) -> Result<Self> {
        Ok(self)
    }

    fn import(_: &str, _: &Context) -> Result<Self> {
        bail!("There are no rooms")
    }
}

/// Its descriptions try to be more than text.
struct Unruly;

impl Handler for Unruly {
    fn define(&self) -> Definition {
        let text = || Option::<String>::schema();
        let markdown = "Keeps `<code>`, *stress* and [links](https://example.com/a_b).\n# Heading\n\
            <script>alert(1)</script> ![x](https://example.com/x.png) [y](javascript:alert(1))\n```hcl\nnever = closed";
        let schema = Schema::object()
            .description("Quote\" \\\n---\npage_title: forged\n\u{1b}[2J<b>")
            .attribute(
                "plain",
                text().description("# <img src=x> *a* `b` [c](d) snake_case"),
            )
            .attribute("markdown", text().markdown(markdown))
            .attribute("ruled", text().validate(Rule::matches("^<a>*`$")));
        Definition::new(schema)
    }
}

/// Valid for one run.
#[derive(Model)]
struct Ticket {
    number: Computed<i64>,
}

#[define]
impl Ephemeral for Ticket {
    fn open(self, _: &Context) -> Result<Self> {
        Ok(Self { number: 1.into() })
    }
}

/// Rings no bell.
#[derive(Model)]
struct Ring {
    times: i64,
}

impl Action for Ring {
    fn invoke(self, _: &Context) -> Result<()> {
        Ok(())
    }
}

/// Always empty.
#[derive(Model)]
struct Drawer {
    label: Option<String>,
}

impl StateStore for Drawer {
    fn states(&self, _: &Context) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    fn read(&self, _: &str, _: &Context) -> Result<Vec<u8>> {
        Ok(Vec::new())
    }

    fn write(&self, _: &str, _: &[u8], _: &Context) -> Result<()> {
        bail!("The drawer is stuck")
    }

    fn delete(&self, _: &str, _: &Context) -> Result<()> {
        Ok(())
    }

    fn lock(&self, _: &str, _: &str, _: &Context) -> Result<String> {
        bail!("The drawer has no lock")
    }

    fn unlock(&self, _: &str, _: &str, _: &Context) -> Result<()> {
        Ok(())
    }
}

/// Joins words.
#[function]
fn join(
    /// What goes between them.
    separator: Option<String>,
    #[tf(variadic)] words: Vec<String>,
) -> String {
    words.join(&separator.unwrap_or_default())
}
