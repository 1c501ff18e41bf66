use super::{Expect, Folder};

const MANIFEST: &str = r#"{"repositories": [{"packagist.org": false}]}"#;

/// It evaluates one template, and includes another that it writes.
const PROGRAM: &str = r#"<?php
    function total($items) { $sum = 0; foreach ($items as $item) { $sum += $item; } return $sum; }
    $word = $argv[1];
    var_dump(eval("function greeting() { return '$word'; }"));
    file_put_contents('page.php', "<p><?= greeting(), ' $word ', basename(__FILE__) ?></p>");
    include 'page.php';
    echo total($word === 'hello' ? range(1, 100) : [0.5, '2']);
"#;

fn run(folder: &Folder, word: &str) -> (String, String) {
    let ran = folder.program("program").arg(word).env("PHP_AOT_STATS", "1").succeeds();
    (ran.stdout, ran.stderr.lines().next().unwrap().into())
}

#[test]
fn training_compiles_generated_code_and_a_stale_profile_changes_no_result() {
    let folder = Folder::with(&[
        ("app/composer.json", MANIFEST),
        ("app/php-aot.toml", "[profile.release]\ntraining = [['hello'], ['hello', 'again']]"),
        ("app/src/main.php", PROGRAM),
    ]);
    folder.tool("build app/src/main.php --release --train -o program").succeeds();
    let profile: serde_json::Value = serde_json::from_str(&folder.read("app/php-aot.profile")).unwrap();
    assert!(
        profile["files"]["src/main.php"].is_object() && profile["branches"] != serde_json::json!({}),
        "{profile}"
    );

    let on_vm = |count| format!("php-aot: bodies that ran on the VM: {count}");
    assert_eq!(run(&folder, "hello"), ("NULL\n<p>hello hello page.php</p>5050".into(), on_vm(0)));
    assert_eq!(run(&folder, "other"), ("NULL\n<p>other other page.php</p>2.5".into(), on_vm(3)));

    folder.write("app/src/main.php", &PROGRAM.replace("$sum += $item", "$sum -= $item"));
    folder.tool("build app/src/main.php --release -o program").succeeds();
    assert_eq!(run(&folder, "hello"), ("NULL\n<p>hello hello page.php</p>-5050".into(), on_vm(0)));
}

#[test]
fn a_trained_loop_notices_that_its_constant_array_is_replaced() {
    let program = r#"<?php
        class Table {
            static $shared;
            public $own;
            static function of_class($at) {
                for ($sum = $i = 0; $i < 4; $i++) { $sum += Table::$shared[$i]; if ($i == $at) Table::$shared = 0; }
                return $sum;
            }
            function of_object($at) {
                for ($sum = $i = 0; $i < 4; $i++) { $sum += $this->own[$i]; if ($i == $at) $this->own = 0; }
                return $sum;
            }
        }
        for ($table = new Table(), $round = 0; $round < 50; $round++) {
            Table::$shared = $table->own = [1, 2, 3, 4];
            $sums = @Table::of_class((int) $argv[1]) . ' ' . @$table->of_object((int) $argv[1]);
        }
        echo $sums;
    "#;
    let folder = Folder::with(&[("a.php", program)]);
    folder.tool("build a.php --release --train -o program -- 3").succeeds();
    assert_eq!(run(&folder, "1").0, "3 3");
}

#[test]
fn a_profile_that_cannot_be_read_names_the_way_out() {
    let folder = Folder::with(&[("a.php", "<?php"), ("a.profile", "<<<<<<< HEAD")]);
    folder.tool("build a.php --release").fails_with(&["a.profile is damaged", "--train"]);
    folder.write("a.profile", r#"{"format": 99, "files": 1}"#);
    folder.tool("build a.php --release").fails_with(&["has format 99", "later php-aot"]);
    folder.tool("build a.php").succeeds();
}

#[test]
fn a_run_that_is_killed_writes_no_profile() {
    let folder = Folder::with(&[("a.php", "<?php posix_kill(getmypid(), 9);")]);
    folder.tool("build a.php --release --train").fails_with(&["the training run was stopped"]);
    assert!(!folder.root.join("a.profile").exists());
}
