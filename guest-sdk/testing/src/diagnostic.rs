//! Errors and warnings, as a client prints them with `-json` and without.

use std::fmt;

use serde_json::Value;

use crate::text;

/// An error or a warning.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub is_error: bool,
    pub summary: String,
    pub detail: String,
    /// The resource that it is about, or nothing.
    pub address: String,
    /// The line of configuration that it points at, or nothing.
    pub code: String,
}

impl Diagnostic {
    /// Whether the summary or the detail has this text, however it is wrapped.
    pub fn says(&self, text: &str) -> bool {
        text::contains(&self.summary, text) || text::contains(&self.detail, text)
    }

    pub(crate) fn from_json(json: &Value) -> Self {
        let string = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        Self {
            is_error: json["severity"] == "error",
            summary: string(&json["summary"]),
            detail: string(&json["detail"]),
            address: string(&json["address"]),
            code: string(&json["snippet"]["code"]),
        }
    }

    /// Without colour nothing marks a diagnostic's end, so its detail runs to the next one.
    pub(crate) fn all_in_text(printed: &str) -> Vec<Self> {
        let mut all = Vec::new();
        let mut current = None;
        for line in text::without_colour(printed).lines() {
            let line = line.strip_prefix("│ ").unwrap_or(line);
            if let Some(next) = Self::from_heading(line) {
                all.extend(current.replace(next));
            } else if line == "╵" {
                all.extend(current.take());
            } else if let Some(current) = &mut current {
                current.add_line(line);
            }
        }
        all.extend(current);
        all
    }

    fn from_heading(line: &str) -> Option<Self> {
        let (is_error, summary) = match line.split_once(':')? {
            ("Error", summary) => (true, summary),
            // The plural heads the list of `-compact-warnings`.
            ("Warning" | "Warnings", summary) => (false, summary),
            _ => return None,
        };
        Some(Self {
            is_error,
            summary: summary.trim().into(),
            detail: String::new(),
            address: String::new(),
            code: String::new(),
        })
    }

    /// Between the summary and the detail, indented lines give the address and quote the configuration.
    fn add_line(&mut self, line: &str) {
        let is_blank = line.trim_matches([' ', '│']).is_empty();
        let is_before_detail = self.detail.is_empty() && (is_blank || line.starts_with(' '));
        if !is_before_detail {
            self.detail.push_str(line);
            self.detail.push('\n');
        } else if let Some(address) = line.strip_prefix("  with ") {
            self.address = address.trim_end_matches(',').into();
        } else if let Some((number, code)) = line.split_once(": ")
            && number.trim().parse::<u32>().is_ok()
        {
            self.code.push_str(code);
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let severity = if self.is_error { "Error" } else { "Warning" };
        write!(f, "{severity}: {}", self.summary)?;
        let parts = [
            ("with ", &self.address),
            ("at ", &self.code),
            ("", &self.detail),
        ];
        for (label, part) in parts {
            if !part.is_empty() {
                write!(f, "\n  {label}{}", part.trim().replace('\n', "\n  "))?;
            }
        }
        Ok(())
    }
}
