use super::{Expect, Folder, PROJECT, offline, shop, without_packs};

fn bytes(folder: &Folder, path: &str) -> Vec<u8> {
    std::fs::read(folder.root.join(path)).unwrap()
}

fn holds(bytes: &[u8], text: &str) -> bool {
    bytes.windows(text.len()).any(|window| window == text.as_bytes())
}

#[test]
fn the_list_leaves_out_dev_packages_ignored_files_and_secrets() {
    let folder = shop();
    let listed = without_packs(&folder, "publish --list").succeeds();
    let is_listed = |path| listed.stdout.lines().any(|line| line == path);
    assert!(["src/main.php", "config/app.ini", "vendor/acme/words/words.php"].map(is_listed) == [true; 3]);
    for path in
        ["vendor/acme/probe/probe.php", ".env", "auth.json", "config/server.pem", "var/log", ".gitignore"]
    {
        assert!(!is_listed(path), "{path}");
    }
    assert!(listed.stderr.contains("config/server.pem is left out"), "{}", listed.stderr);
}

#[test]
fn a_secret_goes_in_only_by_its_own_name() {
    let folder = shop();
    folder.write("php-aot.toml", "[embed]\ninclude = ['.env', 'config/*']");
    let listed = without_packs(&folder, "publish --list").succeeds().stdout;
    assert!(listed.lines().any(|line| line == ".env") && !listed.contains("server.pem"), "{listed}");
}

#[test]
fn wrong_requests_fail_before_a_pack_is_built() {
    let folder = Folder::with(&[("composer.json", PROJECT), ("src/main.php", "<?php echo 1;")]);
    without_packs(&folder, "publish --registry x --strip-sources").fails_with(&["some for a library"]);
    let unknown = without_packs(&folder, "publish --target vax").exits_with(2).stderr;
    assert!(unknown.contains("x86_64-linux") && unknown.contains("aarch64-linux"), "{unknown}");

    let (other, package) = if cfg!(target_arch = "aarch64") {
        ("x86_64", "g++-x86-64-linux-gnu")
    } else {
        ("aarch64", "g++-aarch64-linux-gnu")
    };
    without_packs(&folder, &format!("publish --target {other}-linux"))
        .envs([("PATH", folder.root.as_os_str()), ("PHP_AOT_PHP", "8.2".as_ref())])
        .fails_with(&[package]);

    folder.write("php-aot.toml", "[runtime]\nextensions = ['imagick']");
    without_packs(&folder, "publish").fails_with(&["ext-imagick", "exclude-extensions"]);
    assert_eq!(without_packs(&folder, "runtime list").succeeds().stdout, "");
}

#[test]
#[ignore = "needs a pack"]
fn a_program_has_no_dev_package_and_no_secret_and_is_the_same_from_anywhere() {
    let [first, second] = [shop(), shop()].map(|folder| {
        offline(&folder, "publish -o .out/shop").succeeds();
        assert_eq!(folder.program(".out/shop").succeeds().stdout, "word[false,false]");
        bytes(&folder, ".out/shop")
    });
    assert!(first == second);
    assert!(holds(&first, "$inner_marker") && !holds(&first, "env_marker"));
}

#[test]
#[ignore = "needs a pack"]
fn stripping_leaves_no_body_and_refuses_bytecode() {
    let folder = shop();
    offline(&folder, "publish --strip-sources -o .out/shop").succeeds();
    assert_eq!(folder.program(".out/shop").succeeds().stdout, "word[false,false]");
    assert!(!holds(&bytes(&folder, ".out/shop"), "inner_marker"));

    folder.write("src/deep.php", &format!("<?php echo {}7{};", "(".repeat(600), ")".repeat(600)));
    offline(&folder, "publish --strip-sources").fails_with(&["src/deep.php", "--strip-sources"]);
}

#[test]
#[ignore = "needs a pack"]
fn an_archive_has_the_licences_and_a_checksum() {
    let folder = shop();
    offline(&folder, "publish --archive -o .out/shop").succeeds();
    let script = "cd .out && sha256sum --check *.sha256 && tar xf *.tar.gz && cd shop-1.2.0-*-linux && ./shop \
                  && grep -q 'PHP License' licenses/php/LICENSE && cat licenses/acme/*/LICENSE";
    let shown = folder.program("/bin/sh").args(["-c", script]).succeeds().stdout;
    assert!(shown.ends_with("OK\nword[false,false]terms of words"), "{shown}");
}
