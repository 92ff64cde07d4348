//! A provider that uses other people's crates as docs/crates.md says.

#![cfg(target_family = "wasm")]

use postgres::NoTls;
use std::net::{SocketAddr, ToSocketAddrs};
use tfwasm_sdk::{prelude::*, socket};

#[derive(Model)]
struct Config {
    /// The first is the database's.
    addresses: Option<Vec<String>>,
    socket: Option<String>,
    #[tf(sensitive)]
    password: String,
}

fn database(cx: &Context) -> Result<postgres::Config> {
    let config: Config = cx.provider()?;
    let address: SocketAddr = match &config.socket {
        Some(path) => socket::address(path)?,
        None => {
            let name = config
                .addresses
                .iter()
                .flatten()
                .next()
                .context("There is no address")?;
            name.to_socket_addrs()?
                .next()
                .context("The host has no address")?
        }
    };
    let mut database = postgres::Config::new();
    database
        .hostaddr(address.ip())
        .port(address.port())
        .user("postgres")
        .password(config.password);
    Ok(database)
}

/// A row of the table `notes`, through `postgres`.
#[derive(Model)]
struct Note {
    #[tf(replace)]
    name: String,
    text: String,
}

#[define]
impl Resource for Note {
    fn create(self, cx: &Context) -> Result<Self> {
        let mut client = database(cx)?.connect(NoTls)?;
        client.execute(
            "INSERT INTO notes VALUES ($1, $2)",
            &[&self.name, &self.text],
        )?;
        Ok(self)
    }

    fn read(self, cx: &Context) -> Result<Option<Self>> {
        let mut client = database(cx)?.connect(NoTls)?;
        let row = client.query_opt("SELECT text FROM notes WHERE name = $1", &[&self.name])?;
        Ok(row.map(|row| Self {
            text: row.get(0),
            ..self
        }))
    }

    fn update(self, _: Self, cx: &Context) -> Result<Self> {
        let mut client = database(cx)?.connect(NoTls)?;
        client.execute(
            "UPDATE notes SET text = $2 WHERE name = $1",
            &[&self.name, &self.text],
        )?;
        Ok(self)
    }

    fn delete(self, cx: &Context) -> Result<()> {
        let mut client = database(cx)?.connect(NoTls)?;
        client.execute("DELETE FROM notes WHERE name = $1", &[&self.name])?;
        Ok(())
    }
}

/// The one text that a query gives, through `tokio-postgres`.
#[derive(Model)]
struct Query {
    database: String,
    sql: String,
    answer: Computed<String>,
}

#[define]
impl DataSource for Query {
    fn read(self, _: &Context) -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        let answer: String = runtime.block_on(async {
            let (client, connection) = tokio_postgres::connect(&self.database, NoTls).await?;
            tokio::spawn(connection);
            client.query_one(&self.sql, &[]).await?.try_get(0)
        })?;
        Ok(Self {
            answer: answer.into(),
            ..self
        })
    }
}

/// A page, through `ureq`.
#[derive(Model)]
struct Page {
    url: String,
    body: Computed<String>,
}

#[define]
impl DataSource for Page {
    fn read(self, _: &Context) -> Result<Self> {
        let body = ureq::get(&self.url).call()?.body_mut().read_to_string()?;
        Ok(Self {
            body: body.into(),
            ..self
        })
    }
}

provider!(|provider| provider
    .config::<Config>()
    .resource::<Note>("crates_note")
    .data_source::<Query>("crates_query")
    .data_source::<Page>("crates_page"));
