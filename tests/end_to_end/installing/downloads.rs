//! Requests to package hosts: faults of the network, credentials, proxies and certificates.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use serde_json::{Value, json};

use super::fixtures::{Project, package, with, zip};
use crate::server::{Request, Response, Server};
use crate::support::Expect;

const NETWORK_FAILURE: i32 = 100;
const FILE: &str = "vendor/test/lib/file.txt";

fn archive() -> Response {
    Response::ok(zip(&[("file.txt", "content")]))
}

fn library_at(base: &str) -> Value {
    package("test/lib", "1.0.0", &format!("{base}/lib.zip"))
}

/// A server that gives these answers in turn, and then the last one again.
fn answering(answers: Vec<Response>) -> Server {
    let asked = AtomicUsize::new(0);
    Server::new(move |_| answers[asked.fetch_add(1, Ordering::SeqCst).min(answers.len() - 1)].clone())
}

/// A Composer repository with one package, whose metadata has an `ETag`.
fn repository(request: &Request) -> Response {
    let library = library_at(&format!("http://{}", request.header("host").unwrap()));
    let metadata = match request.target.as_str() {
        "/packages.json" => json!({"metadata-url": "/p2/%package%.json"}),
        "/p2/test/lib.json" => json!({"packages": {"test/lib": [library]}}),
        "/lib.zip" => return archive(),
        _ => return Response::status(404),
    };
    match request.header("if-none-match") {
        Some("\"1\"") => Response::status(304),
        _ => Response::ok(metadata.to_string()).with_header("ETag", "\"1\""),
    }
}

fn using_repository(url: &str) -> Project {
    Project::new(json!({"require": {"test/lib": "*"}, "repositories": [{"type": "composer", "url": url}]}))
}

#[track_caller]
fn assert_refused(project: &Project, status: i32, pieces: &[&str]) {
    let stderr = project.tool("install").exits_with(status).stderr;
    assert!(pieces.iter().all(|piece| stderr.contains(piece)), "{stderr}");
    assert!(!project.has("vendor/test"));
}

#[test]
fn an_archive_is_downloaded_once_and_then_serves_offline() {
    let server = answering(vec![archive()]);
    let project = Project::requiring(&[library_at(&server.url)]);
    project.tool("install --offline").exits_with(NETWORK_FAILURE);
    for arguments in ["install", "install", "install --offline"] {
        project.remove("vendor");
        project.tool(arguments).succeeds();
        assert_eq!(project.read(FILE), "content");
    }
    assert_eq!(server.take_requests().len(), 1);

    project.tool("cache clean").succeeds();
    project.remove("vendor");
    assert!(
        project.tool("install --offline").exits_with(NETWORK_FAILURE).stderr.contains("not in the cache")
    );
}

#[test]
fn cached_metadata_is_revalidated_and_serves_offline() {
    let server = Server::new(repository);
    let project = using_repository(&server.url);
    project.tool("update").succeeds();
    server.take_requests();

    project.tool("update").succeeds();
    let requests = server.take_requests();
    let asked = requests.iter().find(|request| request.target == "/p2/test/lib.json").unwrap();
    assert_eq!(asked.header("if-none-match"), Some("\"1\""));

    project.remove("vendor");
    project.remove("composer.lock");
    project.tool("update --offline").succeeds();
    assert_eq!(project.read(FILE), "content");
    assert!(server.take_requests().is_empty());
}

#[test]
fn passing_faults_are_retried() {
    let busy = Response::status(429).with_header("Retry-After", "0");
    let server = answering(vec![Response::status(503), Response::ok("PK").claiming(500), busy, archive()]);
    let project = Project::requiring(&[library_at(&server.url)]);
    project.tool("install").succeeds();
    assert_eq!(project.read(FILE), "content");
    assert_eq!(server.take_requests().len(), 4);
}

#[test]
fn a_missing_archive_is_not_retried() {
    let server = answering(vec![Response::status(404)]);
    assert_refused(&Project::requiring(&[library_at(&server.url)]), NETWORK_FAILURE, &["test/lib", "404"]);
    assert_eq!(server.take_requests().len(), 1);
}

#[test]
fn a_download_that_is_cut_off_is_refused() {
    let server = answering(vec![archive().claiming(100_000)]);
    assert_refused(
        &Project::requiring(&[library_at(&server.url)]),
        NETWORK_FAILURE,
        &["test/lib", "cut off"],
    );
}

#[test]
fn a_damaged_archive_does_not_stay_in_the_cache() {
    let server = answering(vec![Response::ok("<html>Sign in to this network</html>"), archive()]);
    let project = Project::requiring(&[library_at(&server.url)]);
    assert_refused(&project, 1, &["test/lib", "not a whole zip file"]);
    project.tool("install").succeeds();
}

#[test]
fn a_wrong_checksum_is_refused() {
    let server = answering(vec![archive()]);
    let mut library = library_at(&server.url);
    library["dist"]["shasum"] = "0".repeat(40).into();
    let project = Project::requiring(&[library]);
    for _ in 0..2 {
        assert_refused(&project, 1, &["test/lib", "checksum"]);
    }
}

#[test]
fn archives_and_metadata_past_their_limits_are_refused() {
    let server = Server::new(|request| match request.target.as_str() {
        "/packages.json" => repository(request),
        _ => Response::ok("").claiming(3 << 30),
    });
    let project = Project::requiring(&[library_at(&server.url)]);
    assert_refused(&project, NETWORK_FAILURE, &["test/lib", "limit of 2048 MiB"]);
    assert_refused(&using_repository(&server.url), NETWORK_FAILURE, &["test/lib", "limit of 256 MiB"]);
}

#[test]
fn a_mirror_stands_in_for_the_origin() {
    let (origin, mirror) = (answering(vec![Response::status(404)]), answering(vec![archive()]));
    let mut library = library_at(&origin.url);
    library["dist"]["mirrors"] = json!([{"url": format!("{}/%package%/%version%.%type%", mirror.url)}]);
    Project::requiring(&[library]).tool("install").succeeds();
    assert_eq!(mirror.take_requests()[0].target, "/test/lib/1.0.0.0.zip");
}

#[test]
fn each_kind_of_credential_becomes_its_header() {
    let server = answering(vec![archive()]);
    let kinds = [
        ("http-basic", json!({"username": "me", "password": "pw"}), "authorization", "Basic bWU6cHc="),
        ("bearer", json!("secret"), "authorization", "Bearer secret"),
        ("github-oauth", json!("secret"), "authorization", "token secret"),
        ("gitlab-oauth", json!("secret"), "authorization", "Bearer secret"),
        ("gitlab-token", json!("secret"), "private-token", "secret"),
        ("custom-headers", json!(["X-Key: secret"]), "x-key", "secret"),
    ];
    for (kind, entry, header, value) in kinds {
        let project = Project::requiring(&[library_at(&server.url)]);
        project.write("auth.json", json!({kind: {server.host(): entry}}).to_string());
        project.tool("install").succeeds();
        assert_eq!(server.take_requests()[0].header(header), Some(value), "{kind}");
    }
}

#[test]
fn the_environment_wins_over_the_project_and_that_over_the_user() {
    let server = answering(vec![Response::status(401)]);
    let project = Project::requiring(&[library_at(&server.url)]);
    let token = |token: &str| json!({"bearer": {server.host(): token}}).to_string();
    let sent = |auth: &str| {
        let stderr = project.tool("install").env("COMPOSER_AUTH", auth).exits_with(NETWORK_FAILURE).stderr;
        assert!(stderr.contains(server.host()) && !stderr.contains("secret"), "{stderr}");
        server.take_requests()[0].header("authorization").map(String::from)
    };
    assert_eq!(sent(""), None);
    project.write("../.composer/auth.json", token("user-secret"));
    assert_eq!(sent("").unwrap(), "Bearer user-secret");
    project.write("auth.json", token("project-secret"));
    assert_eq!(sent("").unwrap(), "Bearer project-secret");
    assert_eq!(sent(&token("variable-secret")).unwrap(), "Bearer variable-secret");
}

#[test]
fn credentials_do_not_follow_a_redirect_to_another_host() {
    let other = answering(vec![archive()]);
    let redirect = |to: &str| Response::status(302).with_header("Location", to);
    let own = answering(vec![redirect("/moved.zip"), redirect(&other.url)]);
    let options = json!({"transport-options": {"http": {"header": ["X-Key: secret"]}}});
    let project = Project::requiring(&[with(library_at(&own.url), options)]);
    project.write("auth.json", json!({"bearer": {own.host(): "secret"}}).to_string());
    project.tool("install").succeeds();

    let sent = |server: &Server| -> Vec<_> {
        let has = |request: Request| ["authorization", "x-key"].map(|name| request.header(name).is_some());
        server.take_requests().into_iter().map(has).collect()
    };
    assert_eq!(sent(&own), [[true, true], [true, true]]);
    assert_eq!(sent(&other), [[false, false]]);
}

#[test]
fn a_redirect_cannot_reach_a_local_file_or_go_on_for_ever() {
    for (location, cause) in [("file:///dev/null", "`file` URLs"), ("/again", "redirects")] {
        let server = answering(vec![Response::status(302).with_header("Location", location)]);
        assert_refused(&Project::requiring(&[library_at(&server.url)]), NETWORK_FAILURE, &[cause]);
    }
}

#[test]
fn a_password_in_a_url_reaches_neither_the_output_nor_the_lock() {
    let server = Server::new(|request| match request.header("authorization") {
        Some("Basic bWU6aHVudGVyMg==") => repository(request),
        _ => Response::status(401),
    });
    let project = using_repository(&format!("http://me:hunter2@{}", server.host()));
    let ran = project.tool("install -vvv").succeeds();
    let stored = ["composer.lock", "vendor/composer/installed.json"].map(|file| project.read(file));
    for text in [ran.stdout, ran.stderr].into_iter().chain(stored) {
        assert!(!text.contains("hunter2"), "{text}");
    }

    let project = using_repository(&format!("http://me:hunter3@{}", server.host()));
    let stderr = project.tool("install -vvv").exits_with(NETWORK_FAILURE).stderr;
    assert!(stderr.contains("were refused") && !stderr.contains("hunter3"), "{stderr}");
}

#[test]
fn a_broken_auth_file_is_reported_without_its_secrets() {
    let project = Project::requiring(&[]);
    for broken in [r#"{"bearer": {"host": "hunter2" "#, r#""hunter2""#, r#"{"http-basic": {"h": "hunter2"}}"#]
    {
        project.write("auth.json", broken);
        let stderr = project.tool("install").exits_with(1).stderr;
        assert!(stderr.contains("auth.json") && !stderr.contains("hunter2"), "{stderr}");
    }
}

#[test]
fn plain_http_is_refused_by_default() {
    let server = answering(vec![archive()]);
    let project = Project::requiring(&[library_at(&server.url)]);
    project.write("../.composer/config.json", r#"{"repositories": {"packagist.org": false}}"#);
    assert_refused(&project, NETWORK_FAILURE, &["secure-http"]);
    assert!(server.take_requests().is_empty());
}

#[test]
fn a_proxy_is_used_unless_no_proxy_names_the_host() {
    let (origin, proxy) = (answering(vec![archive()]), answering(vec![archive()]));
    let install = |no_proxy: &str| {
        let project = Project::requiring(&[library_at(&origin.url)]);
        let proxy = format!("http://me:pw@{}", proxy.host());
        project.tool("install").env("http_proxy", proxy).env("no_proxy", no_proxy).succeeds();
    };
    install("");
    let asked = &proxy.take_requests()[0];
    assert_eq!(asked.target, format!("{}/lib.zip", origin.url));
    assert_eq!(asked.header("proxy-authorization"), Some("Basic bWU6cHc="));
    assert!(origin.take_requests().is_empty());

    install("127.0.0.1");
    assert_eq!((origin.take_requests().len(), proxy.take_requests().len()), (1, 0));
}

/// A server whose certificate is signed by `authorities/own.pem` in the project.
fn serve_over_tls(project: &Project, answer: fn(&Request) -> Response) -> Server {
    project.write("authorities/README", "Not a certificate");
    let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -noenc -days 2";
    let authority = "-subj /CN=Test -keyout own.key -out authorities/own.pem";
    let host = "-subj /CN=host -keyout host.key -out host.pem -CA authorities/own.pem -CAkey own.key \
                -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    for subject in [authority, host] {
        project.command("openssl").args(request.split(' ').chain(subject.split(' '))).succeeds();
    }
    let certificate = CertificateDer::from_pem_file(project.path("host.pem")).unwrap();
    let key = PrivateKeyDer::from_pem_file(project.path("host.key")).unwrap();
    #[expect(deprecated, reason = "it is the provider that the tool is built with")]
    let provider = rustls::crypto::ring::default_provider();
    let config =
        rustls::ServerConfig::builder_with_provider(provider.into()).with_safe_default_protocol_versions();
    let config = config.unwrap().with_no_client_auth().with_single_cert(vec![certificate], key);
    let config = Arc::new(config.unwrap());
    let wrap = move |stream| {
        rustls::StreamOwned::new(rustls::ServerConnection::new(config.clone()).unwrap(), stream)
    };
    Server::over("https", wrap, answer)
}

#[test]
fn a_private_authority_is_trusted_only_when_it_is_named() {
    let project = Project::empty();
    let server = serve_over_tls(&project, |_| archive());
    project.require(&[library_at(&server.url)]);
    assert_refused(&project, NETWORK_FAILURE, &["certificate", "cafile"]);

    let manifest = project.json("composer.json");
    for config in [json!({"cafile": "authorities/own.pem"}), json!({"capath": "authorities"})] {
        project.write("composer.json", with(manifest.clone(), json!({"config": config})).to_string());
        project.remove("vendor");
        project.remove("../cache");
        project.tool("install").succeeds();
        assert_eq!(project.read(FILE), "content");
    }
}
