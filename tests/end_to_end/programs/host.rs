use super::{Expect, Folder};

#[test]
fn a_program_starts_as_the_command_line_does() {
    let code = r#"<?php
        register_shutdown_function(fn () => exit(4));
        cli_set_process_title('title');
        echo json_encode([
            PHP_SAPI, $argv, $_SERVER['SCRIPT_NAME'], (int) fopen(__FILE__, 'r'), (int) STDERR, get_included_files(),
            ini_get('memory_limit'), ini_get('error_reporting'), ini_get('max_execution_time'), ini_get('include_path'),
            cli_get_process_title(), shell_exec(escapeshellarg(PHP_BINARY) . ' -r "echo 6 * 7;"'),
        ]);
    "#;
    let folder = Folder::with(&[("a.php", code)]);
    let expected =
        std::process::Command::new("php").arg(folder.root.join("a.php")).arg("-v").exits_with(4).stdout;
    assert_eq!(folder.tool("run a.php -- -v").exits_with(4).stdout, expected);
}

#[test]
fn settings_come_from_the_manifest_and_then_the_environment() {
    let folder = Folder::with(&[
        ("composer.json", r#"{"repositories": [{"packagist.org": false}]}"#),
        ("php-aot.toml", "[runtime.ini]\nprecision = 3\nuser_agent = 'a \"b\" ${HOME} \\; E_ALL\\'"),
        ("src/main.php", "<?php echo M_PI, '|', ini_get('user_agent'), '|', ini_get('error_reporting');"),
    ]);
    assert!(folder.tool("run").succeeds().stdout.starts_with("3.14|a \"b\" ${HOME} \\; E_ALL\\|"));
    let overrides = "precision=2\r\nuser_agent=/x;y\nerror_reporting=E_ERROR | E_WARNING";
    assert_eq!(folder.tool("run").env("PHP_AOT_INI", overrides).succeeds().stdout, "3.1|/x;y|3");
}

#[test]
fn a_disabled_function_can_be_declared_anew() {
    let folder =
        Folder::with(&[("a.php", "<?php function strlen(&$s) { return $s = 'mine'; } echo strlen($s), $s;")]);
    let ran = folder.tool("run a.php").env("PHP_AOT_INI", "disable_functions=constant, strlen").succeeds();
    assert_eq!(ran.stdout, "minemine");
}

#[test]
fn an_extension_is_loaded_if_the_code_or_the_manifest_names_it() {
    let report = "echo implode(' ', array_filter(['d' . 'om', 'x' . 'sl'], extension_loaded(...)));";
    let folder = Folder::with(&[
        ("none.php", &format!("<?php {report}")),
        ("code.php", &format!("<?php new XSLTProcessor(); {report}")),
        ("app/composer.json", r#"{"repositories": [{"packagist.org": false}]}"#),
        ("app/php-aot.toml", "[runtime]\nextensions = ['dom']"),
        ("app/main.php", &format!("<?php {report}")),
    ]);
    let loaded =
        ["none.php", "code.php", "app/main.php"].map(|name| folder.tool("run").arg(name).succeeds().stdout);
    assert_eq!(loaded, ["", "dom xsl", "dom"]);
    folder.write("app/php-aot.toml", "[runtime]\nextensions = ['nonesuch']");
    folder.tool("run app/main.php").fails_with(&["`nonesuch`", "php -m"]);
}

#[test]
fn stacks_leave_room_under_a_limit_on_memory() {
    let code = "<?php
        for ($count = 0; $count < 50; $count++) ($fibers[] = new Fiber(fn () => Fiber::suspend()))->start();
        echo strlen(str_repeat('x', 250 << 20)) >> 20;";
    let folder = Folder::with(&[("a.php", code)]);
    folder.tool("build a.php -o a").succeeds();
    for limit in ["ulimit -d 1100000 && ./a", "ulimit -v 1100000 && ./a"] {
        assert_eq!(folder.program("/bin/sh").args(["-c", limit]).succeeds().stdout, "250");
    }
}
