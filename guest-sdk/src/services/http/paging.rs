//! The items of a collection that an API gives a page at a time.

use super::{Request, Response, reply, url};
use crate::{Error, Result};
use serde::de::DeserializeOwned;
use serde_json::{Value, value::RawValue};
use std::{
    collections::{BTreeMap, HashSet},
    hash::{DefaultHasher, Hash, Hasher},
    vec,
};

/// How an API leads from one page to the next, for [`Request::items`].
///
/// A place in a page is a JSON pointer, such as `"/meta/next"`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Paging {
    style: Style,
    items_at: String,
}

#[derive(Clone, Debug)]
enum Style {
    LinkHeader,
    LinkAt(String),
    Numbers { parameter: String, number: u64 },
    Offsets { parameter: String, offset: u64 },
    Cursor { parameter: String, at: String },
}

impl Paging {
    /// Follows the `Link` header with `rel="next"` until there is none.
    pub fn link_header() -> Self {
        Self::by(Style::LinkHeader)
    }

    /// Follows the URL at this place in each page until it is null, empty or left out.
    pub fn link_at(place: &str) -> Self {
        Self::by(Style::LinkAt(place.into()))
    }

    /// Counts a query parameter up from `first` until a page is empty.
    pub fn numbers(parameter: &str, first: u64) -> Self {
        Self::by(Style::Numbers {
            parameter: parameter.into(),
            number: first,
        })
    }

    /// Sets a query parameter to the number of items so far until a page is empty.
    pub fn offsets(parameter: &str) -> Self {
        Self::by(Style::Offsets {
            parameter: parameter.into(),
            offset: 0,
        })
    }

    /// Sets a query parameter to the value at this place in each page until it is null, empty or left out.
    pub fn cursor(parameter: &str, place: &str) -> Self {
        Self::by(Style::Cursor {
            parameter: parameter.into(),
            at: place.into(),
        })
    }

    /// Where a page has its array of items, if it is not that array itself.
    pub fn items_at(self, place: &str) -> Self {
        Self {
            items_at: place.into(),
            ..self
        }
    }

    fn by(style: Style) -> Self {
        Self {
            style,
            items_at: String::new(),
        }
    }
}

impl Request {
    /// The items of all pages. A page is fetched when its first item is wanted, and an error is the last item.
    pub fn items<T: DeserializeOwned>(self, paging: Paging) -> Items<T> {
        let first_path = match &paging.style {
            Style::Numbers { parameter, number } => {
                url::with_parameter_replaced(&self.path, parameter, &number.to_string())
            }
            _ => self.path.clone(),
        };
        Items {
            request: self,
            paging,
            next_path: Some(Ok(first_path)),
            page: Vec::new().into_iter(),
            seen: HashSet::new(),
        }
    }
}

/// The iterator of [`Request::items`].
#[must_use = "nothing is sent before an item is wanted"]
pub struct Items<T> {
    request: Request,
    paging: Paging,
    /// None after the last page.
    next_path: Option<Result<String>>,
    page: vec::IntoIter<T>,
    /// Hashes of the paths and the numbered pages so far, to notice an API that goes round in circles.
    seen: HashSet<u64>,
}

impl<T: DeserializeOwned> Iterator for Items<T> {
    type Item = Result<T>;

    fn next(&mut self) -> Option<Result<T>> {
        loop {
            if let Some(item) = self.page.next() {
                return Some(Ok(item));
            }
            let path = self.next_path.take()?;
            if let Err(error) = path.and_then(|path| self.fetch(path)) {
                return Some(Err(error));
            }
        }
    }
}

impl<T: DeserializeOwned> Items<T> {
    fn fetch(&mut self, path: String) -> Result<()> {
        self.request.path = path;
        self.expect_new(hash(&self.request.path))?;
        let response = self.request.send_with_retries(None)?.ok()?;
        let page = Page::of(&response)?;
        let json = page.items(&self.paging)?;
        let items: Option<Vec<T>> = reply::decode(json.as_bytes(), false, &response.label)?;
        let items = items.unwrap_or_default();
        // An API that does not know the parameter gives its first page for ever.
        if let Style::Numbers { .. } | Style::Offsets { .. } = self.paging.style {
            self.expect_new(hash(json))?;
        }
        self.next_path = self.path_after(&page, items.len()).transpose();
        self.page = items.into_iter();
        Ok(())
    }

    fn expect_new(&mut self, hash: u64) -> Result<()> {
        if self.seen.insert(hash) {
            return Ok(());
        }
        Err(Error::new("The API's pages do not end").detail(format!(
            "{}: the same page came twice. Check how this API names its next page.",
            self.request.label()
        )))
    }

    fn path_after(&mut self, page: &Page, items: usize) -> Result<Option<String>> {
        let request = &self.request;
        let with = |parameter: &str, value: String| {
            url::with_parameter_replaced(&request.path, parameter, &value)
        };
        let follow = |link: String| {
            let here = page.response.redirected_to().map(String::from);
            let next = url::resolve(&here.unwrap_or_else(|| request.url()), &link)?;
            Ok(url::join(&request.client.origin, "", &next)?)
        };
        match &mut self.paging.style {
            Style::LinkHeader => next_link(page.response).map(follow).transpose(),
            Style::LinkAt(place) => page.text_at(place)?.map(follow).transpose(),
            Style::Cursor { parameter, at } => {
                Ok(page.text_at(at)?.map(|cursor| with(parameter, cursor)))
            }
            Style::Numbers { .. } | Style::Offsets { .. } if items == 0 => Ok(None),
            Style::Numbers { parameter, number } => {
                *number += 1;
                Ok(Some(with(parameter, number.to_string())))
            }
            Style::Offsets { parameter, offset } => {
                *offset += items as u64;
                Ok(Some(with(parameter, offset.to_string())))
            }
        }
    }
}

fn hash(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish()
}

/// Stays text, so that the numbers in its items keep every digit.
struct Page<'a> {
    response: &'a Response,
    json: &'a RawValue,
}

impl<'a> Page<'a> {
    fn of(response: &'a Response) -> Result<Self> {
        if response.status == 204 {
            let json = RawValue::NULL;
            return Ok(Self { response, json });
        }
        let body = response.body.strip_prefix("\u{feff}".as_bytes());
        match serde_json::from_slice(body.unwrap_or(&response.body)) {
            Ok(json) => Ok(Self { response, json }),
            Err(error) => Err(unexpected(response, &format!("it is not JSON: {error}"))),
        }
    }

    /// A page without its items is an error, unless it shows that the API leaves an empty array out.
    fn items(&self, paging: &Paging) -> Result<&'a str> {
        if let Some(items) = self.at(&paging.items_at) {
            return Ok(items.get());
        }
        let leads_on = match &paging.style {
            Style::LinkAt(at) | Style::Cursor { at, .. } => self.at(at).is_some(),
            _ => false,
        };
        let fields = serde_json::from_str::<Option<BTreeMap<String, &RawValue>>>(self.json.get());
        let is_blank = fields.is_ok_and(|fields| fields.unwrap_or_default().is_empty());
        if leads_on || is_blank {
            return Ok("[]");
        }
        let problem = format!("it has nothing at {:?}", paging.items_at);
        Err(unexpected(self.response, &problem))
    }

    fn text_at(&self, place: &str) -> Result<Option<String>> {
        let Some(json) = self.at(place) else {
            return Ok(None);
        };
        match serde_json::from_str(json.get())? {
            Value::Null => Ok(None),
            Value::String(text) => Ok((!text.is_empty()).then_some(text)),
            Value::Number(_) => Ok(Some(json.get().into())),
            _ => {
                let problem = format!("what it has at {place:?} is not a string or a number");
                Err(unexpected(self.response, &problem))
            }
        }
    }

    fn at(&self, pointer: &str) -> Option<&'a RawValue> {
        let mut json = self.json;
        let pointer = pointer.strip_prefix('/').unwrap_or(pointer);
        for step in pointer.split_terminator('/') {
            let key = step.replace("~1", "/").replace("~0", "~");
            json = if json.get().starts_with('[') {
                let elements: Vec<&RawValue> = serde_json::from_str(json.get()).ok()?;
                elements.get(key.parse::<usize>().ok()?).copied()?
            } else {
                let fields: BTreeMap<String, &RawValue> = serde_json::from_str(json.get()).ok()?;
                fields.get(&key).copied()?
            };
        }
        Some(json)
    }
}

fn unexpected(response: &Response, problem: &str) -> Error {
    Error::new("The API's page is not as expected")
        .detail(format!("{}: {problem}.", response.label))
}

/// From `<https://a.example/things?page=2>; rel="next", <...>; rel="last"`.
fn next_link(response: &Response) -> Option<String> {
    let links = response.header_values("link");
    for link in links.flat_map(|header| header.split('<')) {
        if let Some((target, parameters)) = link.split_once('>')
            && parameters.split([';', ',']).any(says_next)
        {
            return Some(target.trim().into());
        }
    }
    None
}

fn says_next(parameter: &str) -> bool {
    let (name, value) = parameter.split_once('=').unwrap_or_default();
    let mut relations = value.trim().trim_matches('"').split_whitespace();
    name.trim().eq_ignore_ascii_case("rel")
        && relations.any(|relation| relation.eq_ignore_ascii_case("next"))
}
