//! Runs that are killed, that fill the disk, or that meet each other.

use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use super::fixtures::{Project, package, with, zip};
use crate::server::{Response, Server};
use crate::support::Expect;

fn libraries(project: &Project, names: &[&str], version: &str) -> Vec<Value> {
    let library = |name: &&str| {
        let files = [("load.php", &*format!("<?php echo '{name}{version} ';")), (name, "<?php")];
        let rules = json!({"autoload": {"files": ["load.php"]}, "bin": [name]});
        with(project.publish(&format!("test/{name}"), version, &files), rules)
    };
    names.iter().map(library).collect()
}

/// strace makes the tool's `number`th call of `calls` meet a fault. Gives whether the run got that far.
fn update_with_fault(project: &Project, calls: &str, fault: &str, number: usize) -> bool {
    let mut strace = project.command("strace");
    strace.args(["-o", "../trace", "-e", calls, "-e", &format!("inject={calls}:{fault}:when={number}")]);
    strace.args([env!("CARGO_BIN_EXE_php-aot"), "update", "--quiet"]).output().unwrap();
    let trace = project.read("../trace");
    trace.contains("(INJECTED)") || trace.contains("killed by SIGKILL")
}

/// Interrupts an update that removes, replaces and adds a package at each of the `calls` in turn.
fn assert_always_repaired(calls: &str, fault: &str) {
    let project = Project::empty();
    let (old, new) = (libraries(&project, &["a", "b"], "1.0.0"), libraries(&project, &["b", "c"], "2.0.0"));
    for number in 1.. {
        project.require(&old);
        project.tool("update").succeeds();
        project.require(&new);
        let was_interrupted = update_with_fault(&project, calls, fault, number);

        let has_new_lock = project.json("composer.lock")["packages"][0]["version"] == "2.0.0";
        project.tool(if has_new_lock { "install" } else { "update" }).succeeds();
        assert_eq!(project.php(""), "b2.0.0 c2.0.0 ", "after call {number}");
        assert_eq!(project.tool("exec --list").succeeds().stdout, "b\nc\n", "after call {number}");
        assert!(!project.has("vendor/test/a") && !project.has("vendor/composer/.staging"));
        if !was_interrupted {
            assert!(number > 3, "only {number} calls were met");
            break;
        }
    }
}

#[test]
fn a_run_that_is_killed_at_any_step_is_finished_by_the_next() {
    assert_always_repaired("rename", "signal=KILL");
    assert_always_repaired("renameat", "signal=KILL");
}

#[test]
fn a_run_on_a_full_disk_is_finished_by_the_next() {
    assert_always_repaired("write", "error=ENOSPC");
}

#[test]
fn a_damaged_or_emptied_vendor_folder_is_repaired() {
    let project = Project::empty();
    project.require(&libraries(&project, &["a", "b"], "1.0.0"));
    project.tool("install").succeeds();
    let damages: [&dyn Fn(); 3] = [
        &|| project.remove("vendor/test/a"),
        &|| project.remove("vendor/composer/autoload_static.php"),
        &|| project.write("vendor/composer/installed.json", "{\"packa"),
    ];
    for damage in damages {
        damage();
        project.tool("install").succeeds();
        assert_eq!(project.php(""), "a1.0.0 b1.0.0 ");
    }
}

fn run_together(commands: impl Iterator<Item = Command>) {
    let start = |mut command: Command| command.stderr(Stdio::piped()).spawn().unwrap();
    for child in commands.map(start).collect::<Vec<Child>>() {
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
}

#[test]
fn runs_in_one_project_take_turns() {
    let project = Project::empty();
    project.require(&libraries(&project, &["a", "b", "c"], "1.0.0"));
    let scripts = json!({"scripts": {"pre-autoload-dump": "mkdir busy && sleep 0.1 && rmdir busy"}});
    project.write("composer.json", with(project.json("composer.json"), scripts).to_string());
    run_together(["install", "update", "install", "dump-autoload"].into_iter().map(|it| project.tool(it)));
    assert_eq!(project.php(""), "a1.0.0 b1.0.0 c1.0.0 ");
}

#[test]
fn projects_can_fill_one_cache_at_once() {
    let content = "x".repeat(1 << 20);
    let archive = Response::ok(zip(&[("file", &content)]));
    let server = Server::new(move |_| archive.clone());
    let projects = [(); 4].map(|()| Project::requiring(&[package("test/lib", "1.0.0", &server.url)]));
    run_together(projects.iter().map(|project| {
        let mut install = project.tool("install");
        install.env("PHP_AOT_HOME", projects[0].path("../cache"));
        install
    }));
    assert!(projects.iter().all(|project| project.read("vendor/test/lib/file") == content));
}
