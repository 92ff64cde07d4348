//! The parts of a request's body that are read as they are sent, so that its size costs no memory.

use crate::{OrError, Result};
use std::{
    cell::RefCell,
    fs::{self, File},
    io::{self, BufReader, Read, Write},
    path::{Path, PathBuf},
};

const BUFFER: usize = 256 << 10;

pub enum Part {
    Bytes(Vec<u8>),
    /// Opened anew for each try.
    File {
        path: PathBuf,
        length: u64,
    },
    /// Can be sent once.
    Reader {
        reader: RefCell<Box<dyn Read>>,
        length: Option<u64>,
    },
}

impl Part {
    pub fn file(path: &Path) -> Result<Self> {
        let metadata = fs::metadata(path).context(format!("Cannot read {}", path.display()))?;
        Ok(Self::File {
            path: path.into(),
            length: metadata.len(),
        })
    }

    #[cfg(target_family = "wasm")]
    pub fn length(&self) -> Option<u64> {
        match self {
            Self::Bytes(bytes) => Some(bytes.len() as u64),
            Self::File { length, .. } => Some(*length),
            Self::Reader { length, .. } => *length,
        }
    }

    pub fn can_be_sent_again(&self) -> bool {
        !matches!(self, Self::Reader { .. })
    }

    pub fn write_to(&self, out: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Bytes(bytes) => out.write_all(bytes),
            Self::File { path, length } => copy(File::open(path)?, Some(*length), out),
            Self::Reader { reader, length } => copy(&mut *reader.borrow_mut(), *length, out),
        }
    }
}

fn copy(source: impl Read, length: Option<u64>, out: &mut impl Write) -> io::Result<()> {
    let source = source.take(length.unwrap_or(u64::MAX));
    let copied = io::copy(&mut BufReader::with_capacity(BUFFER, source), out)?;
    match length {
        Some(length) if copied < length => Err(io::Error::other(format!(
            "it ended after {copied} of {length} bytes"
        ))),
        _ => Ok(()),
    }
}
