//! `package`, `login`, and `publish` of a library.

mod folders;
mod gitea;
mod login;
mod packagist;
mod packing;

use std::process::Command;

use serde_json::{Value, json};

use crate::installing::fixtures::{Project, with};
use crate::server::{Request, Response, Server};

const TOKEN: &str = "s3cret-t0ken";

/// `acme/greeter`, outside git and with no version. `more` goes into its manifest.
fn library(more: Value) -> Project {
    let facts =
        json!({"name": "acme/greeter", "description": "Greets", "autoload": {"psr-4": {"Acme\\": "src/"}}});
    let project = Project::new(with(facts, more));
    project.remove(".keep");
    project.write("src/Greeter.php", "<?php namespace Acme; class Greeter { const WORD = 'hello'; }");
    project
}

/// The same, committed and tagged as v1.0.0.
fn released(more: Value) -> Project {
    let project = library(more);
    project.release("v1.0.0");
    project
}

impl Project {
    fn release(&self, tag: &str) {
        self.git(".", "init --quiet");
        self.git(".", "add --all -- . :!target");
        self.git(".", "commit --quiet --allow-empty --message release");
        self.git(".", &format!("tag --annotate --message release {tag}"));
    }

    /// The tool, with `server` in Packagist's place whatever the arguments are.
    fn against(&self, server: &Server, arguments: &str) -> Command {
        let mut command = self.tool(arguments);
        command.env("PHP_AOT_PACKAGIST_URL", &server.url);
        command
    }
}

/// A registry that has `acme/greeter` v0.9.0, and gives `reply` to whatever is not a GET.
fn registry(reply: Response) -> Server {
    Server::new(move |request| match request.target.as_str() {
        _ if request.method != "GET" => reply.clone(),
        "/p2/acme/greeter.json" => {
            let release = json!({"name": "acme/greeter", "version": "v0.9.0", "type": "metapackage"});
            Response::ok(json!({"packages": {"acme/greeter": [release]}}).to_string())
        }
        index if index.ends_with("/packages.json") => {
            Response::ok(r#"{"metadata-url": "/p2/%package%.json"}"#)
        }
        _ => Response::status(404),
    })
}

/// The requests, since the last look, that would change something.
fn uploads(server: &Server) -> Vec<Request> {
    server.take_requests().into_iter().filter(|request| request.method != "GET").collect()
}
