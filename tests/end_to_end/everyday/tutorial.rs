//! Runs the commands of `docs/tutorial.md`.

use std::path::Path;
use std::process::Command;

use crate::support::{Expect, Folder, Ran};

pub const TUTORIAL: &str = include_str!("../../../docs/tutorial.md");

/// A line that ends with `# fails` has to.
#[track_caller]
pub fn follow(page: &str) -> Ran {
    let blocks = page.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next());
    let script = blocks.collect::<String>().replace("# fails", "&& exit 1");
    let folder = Folder::with(&[(".composer/config.json", r#"{"repositories": {"packagist.org": false}}"#)]);
    let tool = folder.tool("");
    let tools = Path::new(tool.get_program()).parent().unwrap();
    let mut bash = Command::new("bash");
    bash.args(["-ec", &script]).current_dir(&folder.root).env("COMPOSER_DISABLE_NETWORK", "1");
    bash.envs(tool.get_envs().filter_map(|(name, value)| Some((name, value?))));
    bash.env("PATH", format!("{}:{}", tools.display(), std::env::var("PATH").unwrap())).succeeds()
}

#[test]
fn it_works_up_to_publishing() {
    let ran = follow(TUTORIAL.split("## Publish").next().unwrap());
    assert_eq!(
        ran.stdout,
        "Hello, Ada!\ntest tests/greeter_test.php ... ok\ntest tests/shouter_test.php ... ok\n"
    );
    assert!(ran.stderr.contains("did you mean `strtoupper`?"), "{}", ran.stderr);
}
