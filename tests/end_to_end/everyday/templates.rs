use crate::support::{Expect, Folder};

fn empty() -> Folder {
    Folder::with(&[(".composer/config.json", r#"{"repositories": {"packagist.org": false}}"#)])
}

#[test]
fn the_app_passes_as_created_and_fails_with_planted_faults() {
    let folder = empty();
    folder.tool("new app").succeeds();
    for command in ["fmt --check", "check --deny-warnings", "test"] {
        folder.tool(&format!("-d app {command}")).succeeds();
    }
    folder.write("app/src/Greeter.php", &folder.read("app/src/Greeter.php").replace("Hello", "Bye"));
    folder.tool("-d app test --interpreted").fails_with(&["1 of 1 test failed"]);
}

#[test]
fn the_others_are_formatted_and_a_library_is_named_after_its_package() {
    let folder = empty();
    folder.tool("new console --template console").succeeds();
    folder.tool("new lib --template lib --name acme/2nd-try").succeeds();
    for project in ["console", "lib"] {
        folder.tool("fmt --check -d").arg(project).succeeds();
        assert!(
            serde_json::from_str::<serde_json::Value>(&folder.read(&format!("{project}/.vscode/tasks.json")))
                .is_ok()
        );
    }
    assert!(folder.read("lib/src/Greeter.php").contains("namespace Acme\\_2ndTry;"));
    assert!(folder.read("lib/php-aot.toml").contains("'Acme\\_2ndTry\\' = \"src/\""));
    folder.tool("new other --template consol").fails_with(&["did you mean `console`?"]);
}

#[test]
fn a_folder_or_a_repository_is_a_template() {
    let folder = empty();
    folder.write("starter/composer.json", "{\n    \"name\": \"old/starter\"\n}\n");
    folder.write("starter/vendor/left.php", "");
    folder.write("starter/src/a.php", "committed");
    for step in ["init -q", "add .", "-c user.name=A -c user.email=a@example.org commit -q -m One"] {
        std::process::Command::new("git")
            .args(step.split(' '))
            .current_dir(folder.root.join("starter"))
            .succeeds();
    }
    folder.write("starter/src/a.php", "edited");
    let url = format!("file://{}/starter", folder.root.display());
    for (template, content) in [("starter", "edited"), (&url, "committed")] {
        folder.tool("new made --name new/one --vcs none --template").arg(template).succeeds();
        assert_eq!(folder.read("made/src/a.php"), content);
        assert_eq!(folder.read("made/composer.json"), "{\n    \"name\": \"new/one\"\n}\n");
        assert!(!folder.root.join("made/vendor").exists() && !folder.root.join("made/.git").exists());
        folder.remove("made");
    }
    folder.tool("new made --template starter/src").fails_with(&["has no php-aot.toml or composer.json"]);
    assert!(!folder.root.join("made").exists());
}
