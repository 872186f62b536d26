//! The way to a model's service: certificate authorities and proxies.

use std::io::Write;
use std::net::TcpListener;
use std::sync::Arc;

use rustls::crypto::aws_lc_rs;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use crate::model_server::{APP, Server, adds_greet, http, read_request, says, set};
use crate::support::{Project, Run};

/// Serves one reply over TLS on loopback, with a certificate from the authority in `ca.pem`.
fn serve_with_own_authority(project: &Project) -> String {
    let common = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2";
    for own in [
        "-subj /CN=authority -keyout ca.key -out ca.pem",
        "-subj /CN=server -keyout server.key -out server.pem -CA ca.pem -CAkey ca.key \
         -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
    ] {
        let args = common.split(' ').chain(own.split_whitespace());
        project.command("openssl").args(args).current_dir(&project.home).assert().success();
    }
    let certificate = CertificateDer::from_pem_file(project.home.join("server.pem")).unwrap();
    let key = PrivateKeyDer::from_pem_file(project.home.join("server.key")).unwrap();
    let config = ServerConfig::builder_with_provider(Arc::new(aws_lc_rs::default_provider()))
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth();
    let config = Arc::new(config.with_single_cert(vec![certificate], key).unwrap());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut socket in listener.incoming().flatten() {
            let mut connection = ServerConnection::new(config.clone()).unwrap();
            if connection.complete_io(&mut socket).is_ok() {
                let mut stream = StreamOwned::new(connection, socket);
                read_request(&mut stream);
                stream.write_all(says(adds_greet()).as_bytes()).unwrap();
            }
        }
    });
    url
}

#[test]
fn the_systems_certificate_authorities_are_trusted() {
    let project = Project::new();
    project.write("app.py", APP);
    set(&project, "base_url", &serve_with_own_authority(&project));
    let mut fix = project.nowreck(&["fix", "Add greet"]);
    Run::of(&mut fix).stops_with(&["certificate", "SSL_CERT_FILE"]);
    Run::of(fix.env("SSL_CERT_FILE", project.home.join("ca.pem"))).exits(0);
}

/// `127.1` is loopback in a spelling that only the resolver knows, so a proxy applies to it.
#[test]
fn an_http_proxy_is_used_beside_a_socks_proxy() {
    let project = Project::new();
    project.write("app.py", APP);
    let server = Server::playing(&[says(adds_greet())]);
    let proxy = Server::playing(&[http(403, "", "")]);
    set(&project, "base_url", &server.url.replace("127.0.0.1", "127.1"));
    let mut fix = project.nowreck(&["fix", "Add greet"]);
    for name in ["all_proxy", "https_proxy", "HTTP_PROXY", "http_proxy", "no_proxy"] {
        fix.env_remove(name);
    }
    fix.env("ALL_PROXY", proxy.url.replace("http", "socks5")).env("HTTPS_PROXY", &proxy.url);
    Run::of(fix.env("NO_PROXY", "")).exits(2);
    assert_eq!((proxy.requests().len(), server.requests().len()), (1, 0));
    Run::of(fix.env("NO_PROXY", "127.1")).exits(0);
    assert_eq!((proxy.requests().len(), server.requests().len()), (1, 1));
}
