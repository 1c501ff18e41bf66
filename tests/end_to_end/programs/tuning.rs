use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command};
use std::time::Duration;

use super::{Expect, Folder};

const MANIFEST: &str = r#"{"repositories": [{"packagist.org": false}]}"#;

/// Its code is new each time, so that no object is in the cache.
fn project(settings: &str) -> Folder {
    let folder = Folder::with(&[("composer.json", MANIFEST), ("php-aot.toml", settings)]);
    folder.write("src/main.php", &format!("<?php echo strlen('x' . $argc); // {}", folder.root.display()));
    folder
}

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

#[test]
fn a_wrapper_sends_the_work_to_a_real_distcc_server() {
    let folder = project("[build]\nwrapper = 'distcc'\njobs = 3");
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let mut server = Command::new("distccd");
    server.args(
        "--daemon --no-detach --no-fork --log-stderr --listen 127.0.0.1 --allow 127.0.0.1 --port".split(' '),
    );
    let _server = Server(server.arg(address.port().to_string()).spawn().unwrap());
    let listens = |_| {
        TcpStream::connect(address).inspect_err(|_| std::thread::sleep(Duration::from_millis(100))).is_ok()
    };
    assert!((0..300).any(listens));

    // With no fallback, a compilation that is not remote fails.
    let mut build = folder.tool("build -o program");
    build.env("DISTCC_HOSTS", address.to_string()).env("DISTCC_FALLBACK", "0").env("DISTCC_VERBOSE", "1");
    build.env("DISTCC_DIR", &folder.root).env("DISTCC_LOG", folder.root.join("distcc.log")).succeeds();
    assert!(folder.read("distcc.log").contains(&format!("on {address} completed ok")));
    assert_eq!(folder.program("program").succeeds().stdout, "2");
}

#[test]
fn a_missing_wrapper_and_an_unknown_processor_are_named() {
    project("[build]\nwrapper = 'no-such-wrapper'")
        .tool("build")
        .fails_with(&["`no-such-wrapper`", "[build] wrapper"]);
    project("[profile.release]\ntarget-cpu = 'z80'")
        .tool("build --release")
        .fails_with(&["no processor `z80`", "target-cpu"]);
    project("[build]\njobs = 0").tool("build").fails_with(&["php-aot.toml:2", "nonzero"]);
}

#[test]
fn a_program_builds_with_lto_for_this_processor_and_shows_its_timings() {
    let folder = project("[profile.release]\nlto = true\ntarget-cpu = 'native'");
    let said = folder.tool("build --release --timings -o program").succeeds().stderr;
    assert!(
        ["s translate PHP to C++", "s link", "s src/main.php"].iter().all(|step| said.contains(step)),
        "{said}"
    );
    assert_eq!(folder.program("program").succeeds().stdout, "2");
}

#[test]
fn code_of_a_dependency_is_optimised_as_far_as_it_is_seen_to_be_used() {
    let library = r"<?php namespace Lib; class Tool {
        function sum(int $last) { for ($sum = $i = 0; $i <= $last; $i++) $sum += $i * $i; return $sum; }
        function shout($text) { echo $this->hidden()($text), $this->{strrev('dloc')}(); }
        function hidden() { return fn ($text) => strtoupper($text) . ' ' . $this->sum(array_map(fn ($it) => $it + 1, [2])[0]); }
        function cold() { return array_map(fn ($it) => $this->sum($it) . '!', [2])[0]; }
        function wired() { echo 'wired'; }
    }";
    let folder = Folder::with(&[
        (
            "lib/composer.json",
            r#"{"name": "a/lib", "version": "1.0.0", "autoload": {"psr-4": {"Lib\\": ""}}}"#,
        ),
        ("lib/Tool.php", library),
        (
            "app/composer.json",
            r#"{"require": {"a/lib": "*"}, "repositories": [{"type": "path", "url": "../lib"}, {"packagist.org": false}]}"#,
        ),
        ("app/services.yaml", "calls: [wired]"),
        (
            "app/src/main.php",
            "<?php require __DIR__ . '/../vendor/autoload.php'; (new Lib\\Tool)->shout('sum');",
        ),
    ]);
    let tool = |arguments| folder.tool(arguments).current_dir(folder.root.join("app")).succeeds();
    tool("install");
    tool("build --release --deny-bytecode -o ../program");
    assert_eq!(folder.program("program").succeeds().stdout, "SUM 145!");

    let is_cold = |arguments| tool(arguments).stderr.contains("not optimised");
    assert_eq!(["explain sum", "explain wired", "explain cold"].map(is_cold), [false, false, true]);
}
