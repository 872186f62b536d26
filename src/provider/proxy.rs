//! The proxy that the environment names.

use ureq::{Proxy, ProxyProtocol};

use super::BaseUrl;

const VARIABLES: [&str; 6] =
    ["ALL_PROXY", "all_proxy", "HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"];

/// The first HTTP proxy. VPN clients set a SOCKS `ALL_PROXY` beside it, which ureq would choose
/// and then not use.
pub fn for_address(address: &BaseUrl) -> Option<Proxy> {
    // A proxy has its own loopback, and no business with a local model's traffic.
    if address.is_loopback()
        || Proxy::try_from_env()?.is_no_proxy(&address.to_string().parse().ok()?)
    {
        return None;
    }
    let mut named = VARIABLES.iter().filter_map(|name| Proxy::new(&std::env::var(name).ok()?).ok());
    named.find(|proxy| matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https))
}
