use http::HeaderMap;
use url::Url;

/// Shorter values are more likely flags than credentials, and masking them would garble messages.
const SHORTEST: usize = 6;

/// The credentials in a request, so that they are masked whichever language the guest is written in.
pub fn find<'a>(url: &'a Url, headers: &'a HeaderMap) -> impl Iterator<Item = String> {
    let in_headers = headers
        .iter()
        .filter(|(name, _)| names_a_credential(name.as_str()))
        .flat_map(|(name, value)| {
            let value = value.to_str().unwrap_or_default();
            let bare: Vec<_> = match name.as_str() {
                "authorization" => value
                    .split_once(' ')
                    .map(|(_scheme, rest)| rest.trim())
                    .into_iter()
                    .collect(),
                "cookie" => value
                    .split(';')
                    .filter_map(|cookie| Some(cookie.split_once('=')?.1))
                    .collect(),
                _ => Vec::new(),
            };
            if bare.is_empty() { vec![value] } else { bare }
        });
    let in_query = url
        .query_pairs()
        .filter(|(name, _)| names_a_credential(name))
        .map(|(_, value)| value.into_owned());
    in_headers
        .chain(url.password())
        .map(String::from)
        .chain(in_query)
        .filter(|secret| secret.len() >= SHORTEST)
}

fn names_a_credential(name: &str) -> bool {
    let name = name.to_ascii_lowercase().replace(['-', '_'], "");
    let is_cursor = ["page", "next", "continuation"]
        .iter()
        .any(|word| name.contains(word));
    let endings = [
        "authorization",
        "cookie",
        "token",
        "secret",
        "password",
        "apikey",
        "authkey",
        "accesskey",
    ];
    !is_cursor && endings.iter().any(|ending| name.ends_with(ending))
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
            find(&url, &headers).collect::<Vec<_>>(),
            ["the-token", "the-cookie", "the-api-key", "in query"]
        );
    }
}
