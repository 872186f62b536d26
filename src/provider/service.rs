//! Where a model is served, and in which wire format.

use std::fmt;
use std::net::IpAddr;

use anyhow::{Context, Result};
use ureq::http::Uri;

use crate::paths::file_name;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum WireFormat {
    OpenAi,
    Anthropic,
    Gemini,
}

struct Hosted {
    host: &'static str,
    path: &'static str,
    format: WireFormat,
    default_model: Option<&'static str>,
}

/// The services that demand a key. The first of each format is that format's default.
#[rustfmt::skip]
const HOSTED: [Hosted; 5] = [
    Hosted { host: "api.openai.com", path: "/v1", format: WireFormat::OpenAi, default_model: Some("gpt-6.2-sol") },
    Hosted { host: "api.anthropic.com", path: "", format: WireFormat::Anthropic, default_model: Some("claude-sonnet-5-6") },
    Hosted { host: "generativelanguage.googleapis.com", path: "", format: WireFormat::Gemini, default_model: Some("gemini-3.8-flash") },
    Hosted { host: "api.groq.com", path: "/openai/v1", format: WireFormat::OpenAi, default_model: None },
    Hosted { host: "openrouter.ai", path: "/api/v1", format: WireFormat::OpenAi, default_model: None },
];

/// An address in one spelling, so that two can be compared.
#[derive(Clone, Debug)]
pub struct BaseUrl {
    is_https: bool,
    /// With the port, unless it is the scheme's own.
    host: String,
    path: String,
    /// Empty, or from the `?` on.
    query: String,
}

impl BaseUrl {
    pub fn parse(text: &str) -> Result<Self> {
        Self::from_uri(text).context(
            "base_url must be an http or https address with no user name, such as http://localhost:11434/v1",
        )
    }

    fn from_uri(text: &str) -> Option<Self> {
        let uri: Uri = text.parse().ok()?;
        let (is_https, usual_port) = match uri.scheme_str()? {
            "https" => (true, ":443"),
            "http" => (false, ":80"),
            _ => return None,
        };
        let authority = uri.authority()?.as_str().to_ascii_lowercase();
        let has_bad_port = uri.port().is_none() && authority.len() != uri.host()?.len();
        if has_bad_port || authority.contains('@') || uri.host()?.is_empty() {
            return None;
        }
        let path = uri.path().trim_end_matches('/').trim_end_matches("/chat/completions");
        let mut url = Self {
            is_https,
            host: authority.trim_end_matches(usual_port).to_owned(),
            path: path.to_owned(),
            query: uri.query().map(|query| format!("?{query}")).unwrap_or_default(),
        };
        if let Some(hosted) = url.hosted().filter(|_| path.is_empty()) {
            hosted.path.clone_into(&mut url.path);
        }
        Some(url)
    }

    pub fn host(&self) -> &str {
        &self.host
    }

    pub fn is_hosted(&self) -> bool {
        self.is_https && self.hosted().is_some()
    }

    /// The address as it is safe to paste into a shell.
    pub fn as_shell_word(&self) -> String {
        let url = self.to_string();
        if url.chars().all(|c| c.is_ascii_alphanumeric() || ":/.-_".contains(c)) {
            return url;
        }
        format!("'{}'", url.replace('\'', r"'\''"))
    }

    pub fn is_loopback(&self) -> bool {
        let without_port = self.host.rsplit_once(':').filter(|(_, port)| !port.ends_with(']'));
        let name = without_port.map_or(self.host(), |(name, _)| name).trim_matches(['[', ']']);
        name == "localhost" || name.parse().is_ok_and(|address: IpAddr| address.is_loopback())
    }

    /// Adds `/v1` unless the address ends with a version of its own.
    pub(super) fn versioned(&self) -> Self {
        let has_version = file_name(&self.path).starts_with("v1");
        self.join(if has_version { "" } else { "/v1" })
    }

    pub(super) fn join(&self, tail: &str) -> Self {
        Self { path: format!("{}{tail}", self.path), ..self.clone() }
    }

    fn hosted(&self) -> Option<&'static Hosted> {
        HOSTED.iter().find(|hosted| hosted.host == self.host)
    }
}

impl fmt::Display for BaseUrl {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scheme = if self.is_https { "https" } else { "http" };
        write!(out, "{scheme}://{}{}{}", self.host, self.path, self.query)
    }
}

pub struct Service {
    /// Decides the body and the header that carries the key, so that the two always agree.
    pub format: WireFormat,
    pub base_url: BaseUrl,
}

impl Service {
    /// Fills in whichever of the two settings is missing from the other.
    pub fn resolve(format: Option<WireFormat>, base_url: Option<BaseUrl>) -> Self {
        let of_host = || {
            // Google also serves OpenAI's format, under `/v1beta/openai`.
            let url = base_url.as_ref().filter(|url| !url.path.ends_with("/openai"))?;
            Some(url.hosted()?.format)
        };
        let format = format.or_else(of_host).unwrap_or(WireFormat::OpenAi);
        let base_url = base_url.unwrap_or_else(|| BaseUrl {
            is_https: true,
            host: home_of(format).host.to_owned(),
            path: home_of(format).path.to_owned(),
            query: String::new(),
        });
        Self { format, base_url }
    }

    pub fn default_model(&self) -> Option<&'static str> {
        self.base_url.hosted().unwrap_or(home_of(self.format)).default_model
    }
}

fn home_of(format: WireFormat) -> &'static Hosted {
    let home = HOSTED.iter().find(|hosted| hosted.format == format);
    home.expect("every format has a hosted service")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn url(text: &str) -> BaseUrl {
        BaseUrl::parse(text).unwrap()
    }

    #[test]
    fn the_format_follows_the_host_and_nothing_else_in_the_address() {
        for (address, format) in [
            ("https://API.anthropic.com/", WireFormat::Anthropic),
            ("https://generativelanguage.googleapis.com", WireFormat::Gemini),
            ("https://generativelanguage.googleapis.com/v1beta/openai/", WireFormat::OpenAi),
            ("https://api.groq.com/openai/v1", WireFormat::OpenAi),
            ("http://localhost/api.anthropic.com", WireFormat::OpenAi),
        ] {
            assert_eq!(Service::resolve(None, Some(url(address))).format, format, "{address}");
        }
    }

    #[test]
    fn only_the_https_address_of_a_known_host_is_hosted() {
        assert!(url("https://openrouter.ai:443/api/v1").is_hosted());
        for address in [
            "http://api.openai.com/v1",
            "https://api.openai.com:8443/v1",
            "https://api.openai.com.example/v1",
            "https://example.com/api.openai.com",
        ] {
            assert!(!url(address).is_hosted(), "{address}");
        }
        for address in
            ["https://api.openai.com@example.com", "localhost:80", "http://a:b", "ftp://a"]
        {
            assert!(BaseUrl::parse(address).is_err(), "{address}");
        }
    }

    #[test]
    fn spellings_of_one_address_agree() {
        let default = Service::resolve(None, None).base_url.to_string();
        for address in ["https://api.openai.com", "https://api.openai.com/v1/chat/completions/"] {
            assert_eq!(url(address).to_string(), default);
        }
    }

    #[test]
    fn loopback_is_known_by_name_and_by_address() {
        for address in ["http://localhost", "http://127.0.0.2:80", "http://[::1]", "http://[::1]:8"]
        {
            assert!(url(address).is_loopback(), "{address}");
        }
        assert!(!url("http://localhost.example:8080").is_loopback());
    }
}
