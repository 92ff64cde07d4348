//! Which types a command needs: any whose name stands anywhere in its configuration, state or saved plan.
//!
//! A name in a comment costs little, and one that is missed would fail the command. So nothing is parsed, and in any
//! doubt the answer is None, for all types.

use super::{Names, Schemas};
use crate::client::{
    Client,
    configuration::{SourceFile, words},
};
use std::{
    borrow::Cow,
    collections::HashSet,
    fs,
    io::{Cursor, ErrorKind, Read},
    path::{Path, PathBuf},
};

/// The others show schemas, import objects of further types, or have configurations of their own.
const SUBCOMMANDS: [&str; 6] = ["apply", "destroy", "plan", "query", "refresh", "validate"];

/// What stands in a state or a plan that OpenTofu has encrypted.
const ENCRYPTED: &str = "encrypted_data";

pub fn types(client: &Client, files: &[SourceFile], schemas: &Schemas) -> Option<Names> {
    if !SUBCOMMANDS.contains(&client.subcommand()) {
        return None;
    }
    let mut search = Search::new(schemas);
    for file in files {
        search.in_configuration(&file.text)?;
    }
    for file in client.named_files()? {
        search.in_file(&file)?;
    }
    // The client holds the state's lock by the time that it asks for a schema, so the state cannot change after this.
    if client.subcommand() != "validate" {
        match local_state(client) {
            Some(file) => search.in_file(&file)?,
            None => search.in_data(&pull_state(client)?)?,
        }
    }
    Some(search.found)
}

/// None if there is a backend.
fn local_state(client: &Client) -> Option<PathBuf> {
    let data = client.data_folder();
    if data.join("terraform.tfstate").exists() {
        return None;
    }
    let workspace = match client.variable("TF_WORKSPACE") {
        Some(name) => name.to_string_lossy().into(),
        None => fs::read_to_string(data.join("environment")).unwrap_or_default(),
    };
    let folder = match workspace.trim() {
        "" | "default" => client.folder.clone(),
        name => client.folder.join("terraform.tfstate.d").join(name),
    };
    Some(folder.join("terraform.tfstate"))
}

/// This takes no lock, and asks nothing of a provider.
fn pull_state(client: &Client) -> Option<Vec<u8>> {
    let pulled = client.command(&["state", "pull"]).output().ok()?;
    pulled.status.success().then_some(pulled.stdout)
}

struct Search<'a> {
    types: HashSet<(&'a str, &'a str)>,
    names: HashSet<&'a str>,
    keywords: HashSet<&'a str>,
    /// Such as `aws`.
    first_words: HashSet<&'a str>,
    found: Names,
}

impl<'a> Search<'a> {
    fn new(schemas: &'a Schemas) -> Self {
        Self {
            types: schemas.types().collect(),
            names: schemas.types().map(|(_, name)| name).collect(),
            keywords: super::TYPES.iter().map(|(_, keyword)| *keyword).collect(),
            first_words: schemas
                .types()
                .filter_map(|(_, name)| Some(name.split_once('_')?.0))
                .collect(),
            found: Names::new(),
        }
    }

    /// For a misspelled type the client suggests another, so it needs them all.
    fn in_configuration(&mut self, text: &str) -> Option<()> {
        let text = unescaped(text);
        let mut before = "";
        for word in words(&text) {
            let looks_like_ours = word
                .split_once('_')
                .is_some_and(|(first, _)| self.first_words.contains(first));
            if looks_like_ours
                && self.keywords.contains(before)
                && !self.types.contains(&(before, word))
            {
                return None;
            }
            self.note(word);
            before = word;
        }
        Some(())
    }

    fn in_file(&mut self, file: &Path) -> Option<()> {
        let bytes = match fs::read(file) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Some(()),
            bytes => bytes.ok()?,
        };
        let is_saved_plan = bytes.starts_with(b"PK");
        if !is_saved_plan {
            return self.in_data(&bytes);
        }
        let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).ok()?;
        for index in 0..archive.len() {
            let mut contents = Vec::new();
            archive
                .by_index(index)
                .ok()?
                .read_to_end(&mut contents)
                .ok()?;
            self.in_data(&contents)?;
        }
        Some(())
    }

    fn in_data(&mut self, bytes: &[u8]) -> Option<()> {
        for word in words(&unescaped(&String::from_utf8_lossy(bytes))) {
            if word == ENCRYPTED {
                return None;
            }
            self.note(word);
        }
        Some(())
    }

    fn note(&mut self, word: &str) {
        if self.names.contains(word) && !self.found.contains(word) {
            self.found.insert(word.into());
        }
    }
}

/// HCL and JSON may both spell a letter of a name as `\u0061`.
fn unescaped(text: &str) -> Cow<'_, str> {
    if !text.contains("\\u00") && !text.contains("\\U000000") {
        return text.into();
    }
    let mut pieces = text.split('\\');
    let mut plain = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let digits = piece
            .strip_prefix("u00")
            .or_else(|| piece.strip_prefix("U000000"));
        let code = digits.and_then(|digits| digits.split_at_checked(2));
        match code.map(|(code, rest)| (u8::from_str_radix(code, 16), rest)) {
            Some((Ok(code), rest)) => {
                plain.push(code.into());
                plain.push_str(rest);
            }
            _ => {
                plain.push('\\');
                plain.push_str(piece);
            }
        }
    }
    plain.into()
}
