//! The extensions that take longest to build.

use super::{Expect, Folder, offline};

#[test]
#[ignore = "needs a pack with every library"]
fn a_program_uses_https_sqlite_and_the_other_extensions() {
    let folder = Folder::with(&[("source/main.php", include_str!("extensions.php"))]);
    let certificate = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out certificate.pem \
                       -subj /CN=localhost -addext subjectAltName=DNS:localhost";
    folder.program("/usr/bin/openssl").args(certificate.split(' ')).succeeds();
    offline(&folder, "publish source/main.php -o program").succeeds();

    let untrusting = folder.program("program").succeeds().stdout;
    assert!(untrusting.starts_with("[false,false]"), "{untrusting}");
    let trusting = folder.program("program").env("SSL_CERT_FILE", "certificate.pem").succeeds().stdout;
    assert_eq!(trusting, r#"["secure","secure"] 42 7 é 1 <a/> 3.333 zipped packed"#);
}

#[test]
#[ignore = "needs a pack with every library"]
fn every_extension_of_the_catalog_links_and_loads() {
    let names: Vec<_> = php_aot_packs::catalog::extensions().map(|extension| extension.name).collect();
    let manifest = format!("[package]\nname = \"acme/all\"\n[runtime]\nextensions = {names:?}\n");
    let main = format!("<?php echo count(array_filter({names:?}, 'extension_loaded'));");
    let folder = Folder::with(&[("php-aot.toml", &manifest), ("src/main.php", &main)]);
    offline(&folder, "publish -o program").succeeds();
    assert_eq!(folder.program("program").succeeds().stdout, names.len().to_string());
}
