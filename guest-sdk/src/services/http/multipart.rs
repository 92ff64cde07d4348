use super::{Request, body::Part};
use crate::{Error, Result, ensure};
use std::{
    hash::{BuildHasher, RandomState},
    path::Path,
};

/// A `multipart/form-data` body, for [`Request::multipart`].
#[derive(Default)]
#[must_use]
pub struct Multipart {
    /// The headers and the content of each field.
    fields: Vec<(String, Part)>,
    /// The first mistake in building it, which sending reports.
    mistake: Option<Error>,
}

impl Multipart {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn text(self, name: &str, value: impl Into<String>) -> Self {
        let headers = format!("{}\r\n", disposition(name));
        self.field(Ok(headers), Ok(Part::Bytes(value.into().into())))
    }

    /// A file whose contents are at hand.
    pub fn bytes(
        self,
        name: &str,
        file_name: &str,
        content_type: &str,
        contents: impl Into<Vec<u8>>,
    ) -> Self {
        let headers = file_headers(name, file_name, content_type);
        self.field(headers, Ok(Part::Bytes(contents.into())))
    }

    /// A file that is read as it is sent.
    pub fn file(self, name: &str, content_type: &str, path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        let headers = file_headers(name, &file_name, content_type);
        self.field(headers, Part::file(path))
    }

    fn field(mut self, headers: Result<String>, content: Result<Part>) -> Self {
        match (headers, content) {
            (Ok(headers), Ok(content)) => self.fields.push((headers, content)),
            (Err(mistake), _) | (_, Err(mistake)) => _ = self.mistake.get_or_insert(mistake),
        }
        self
    }
}

impl Request {
    pub fn multipart(self, form: Multipart) -> Self {
        if let Some(mistake) = form.mistake {
            return self.with_mistake(mistake);
        }
        let random = RandomState::new();
        let boundary = format!("{:016x}{:016x}", random.hash_one(1), random.hash_one(2));
        let mut parts = Vec::new();
        for (headers, content) in form.fields {
            parts.push(Part::Bytes(format!("--{boundary}\r\n{headers}\r\n").into()));
            parts.push(content);
            parts.push(Part::Bytes("\r\n".into()));
        }
        parts.push(Part::Bytes(format!("--{boundary}--\r\n").into()));
        self.with_parts(&format!("multipart/form-data; boundary={boundary}"), parts)
    }
}

fn disposition(name: &str) -> String {
    format!("Content-Disposition: form-data; name={}", quote(name))
}

fn file_headers(name: &str, file_name: &str, content_type: &str) -> Result<String> {
    ensure!(
        !content_type.contains(char::is_control),
        "{content_type:?} is not a content type"
    );
    Ok(format!(
        "{}; filename={}\r\nContent-Type: {content_type}\r\n",
        disposition(name),
        quote(file_name)
    ))
}

fn quote(text: &str) -> String {
    let text = text.replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{}\"", text.replace('\r', "%0D").replace('\n', "%0A"))
}
