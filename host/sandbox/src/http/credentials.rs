//! Finds credentials by their names, so that they are masked whichever language the guest is written in.

use http::{HeaderMap, HeaderName, header};
use serde_json::Value;
use url::Url;

pub const MASK: &str = "(sensitive)";

/// Shorter values are more likely flags than credentials, and masking them would garble messages.
const SHORTEST: usize = 6;

/// What has a name that ends so is a credential, and is masked wherever it turns up.
const CERTAIN_ENDINGS: [&str; 8] = [
    "authorization",
    "cookie",
    "token",
    "secret",
    "password",
    "apikey",
    "authkey",
    "accesskey",
];

/// What has a name that ends so may be one, and is masked where the log shows it under that name.
const LIKELY_ENDINGS: [&str; 13] = [
    "key",
    "auth",
    "sig",
    "signature",
    "credential",
    "credentials",
    "passphrase",
    "passwd",
    "pwd",
    "session",
    "sessionid",
    "assertion",
    "jwt",
];

/// The credentials in a request.
pub fn find(url: &Url, headers: &HeaderMap) -> Vec<String> {
    let mut found = Vec::new();
    for (name, value) in headers {
        if has_ending(name.as_str(), &CERTAIN_ENDINGS) {
            let value = value.to_str().unwrap_or_default();
            found.extend(without_labels(name, value).into_iter().map(String::from));
        }
    }
    found.extend(url.password().map(String::from));
    for (name, value) in url.query_pairs() {
        if has_ending(&name, &CERTAIN_ENDINGS) {
            found.push(value.into_owned());
        }
    }
    found.retain(|secret| secret.len() >= SHORTEST);
    found
}

/// `abc` for `Bearer abc` or `session=abc`.
fn without_labels<'a>(name: &HeaderName, value: &'a str) -> Vec<&'a str> {
    let after = |separator, text: &'a str| match text.split_once(separator) {
        Some((_label, rest)) => rest.trim(),
        None => text,
    };
    match *name {
        header::AUTHORIZATION => vec![after(' ', value)],
        header::COOKIE => value.split(';').map(|pair| after('=', pair)).collect(),
        _ => vec![value],
    }
}

pub fn may_name_a_credential(name: &str) -> bool {
    has_ending(name, &CERTAIN_ENDINGS) || has_ending(name, &LIKELY_ENDINGS)
}

fn has_ending(name: &str, endings: &[&str]) -> bool {
    let name = name.to_ascii_lowercase().replace(['-', '_'], "");
    let cursor_words = ["page", "next", "continuation"];
    let is_cursor = name.ends_with("token") && cursor_words.iter().any(|word| name.contains(word));
    !is_cursor && endings.iter().any(|ending| name.ends_with(ending))
}

/// Masks the credentials in a form, or in the queries of any URLs in the text.
pub fn mask_parameters(text: &str) -> String {
    const SEPARATORS: [char; 6] = ['?', '&', '>', '"', ' ', '\n'];
    let mut masked = String::new();
    for piece in text.split_inclusive(SEPARATORS) {
        let parameter = piece.trim_end_matches(SEPARATORS);
        match parameter.split_once('=') {
            Some((name, _)) if may_name_a_credential(name) => {
                let separator = &piece[parameter.len()..];
                masked.extend([name, "=", MASK, separator]);
            }
            _ => masked.push_str(piece),
        }
    }
    masked
}

/// Masks the credentials in JSON or a form. A body that has none stays exactly as it is.
pub fn mask_body(body: &str) -> String {
    let Ok(json) = serde_json::from_str::<Value>(body.trim_start_matches('\u{feff}')) else {
        return mask_parameters(body);
    };
    let mut masked = json.clone();
    mask_json(&mut masked);
    if masked == json {
        body.into()
    } else {
        masked.to_string()
    }
}

fn mask_json(json: &mut Value) {
    match json {
        Value::String(text) => *text = mask_parameters(text),
        Value::Array(elements) => elements.iter_mut().for_each(mask_json),
        Value::Object(fields) => {
            for (name, value) in fields {
                if may_name_a_credential(name) && !value.is_null() {
                    *value = MASK.into();
                } else {
                    mask_json(value);
                }
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_are_found_without_their_labels() {
        let url =
            Url::parse("https://a.test/?access_token=in+query&pageToken=a-cursor&name=public")
                .unwrap();
        let headers = [
            ("authorization", "Bearer the-token"),
            ("cookie", "session=the-cookie; dark=1"),
            ("x-api-key", "the-api-key"),
            ("accept", "application/json"),
        ];
        let headers = headers
            .iter()
            .map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()))
            .collect();
        assert_eq!(
            find(&url, &headers),
            ["the-token", "the-cookie", "the-api-key", "in query"]
        );
    }

    #[test]
    fn the_log_hides_what_has_a_credentials_name() {
        assert_eq!(
            mask_parameters("</a?page_token=2&X-Amz-Signature=abc>; rel=next, </b?key=k&q=1>"),
            "</a?page_token=2&X-Amz-Signature=(sensitive)>; rel=next, </b?key=(sensitive)&q=1>"
        );
        assert_eq!(
            mask_body(r#"{"a":[{"clientSecret":{"b":1}}],"key":"k","url":"/u?sig=s"}"#),
            r#"{"a":[{"clientSecret":"(sensitive)"}],"key":"(sensitive)","url":"/u?sig=(sensitive)"}"#
        );
        assert_eq!(
            mask_body("password=p&user=u"),
            "password=(sensitive)&user=u"
        );
        assert_eq!(
            mask_body(r#"{"z": 1.10, "a": 2}"#),
            r#"{"z": 1.10, "a": 2}"#
        );
    }
}
