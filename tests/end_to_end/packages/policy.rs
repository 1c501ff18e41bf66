//! Advisories, malware and abandoned packages.

use serde_json::{Value, json};

use super::release;
use super::repositories::serve;
use crate::installing::fixtures::{Project, with};
use crate::server::Server;
use crate::support::Expect;

/// Of test/a, 1.2.0 is malware and 1.1.0 is under an advisory.
fn flagged() -> (Project, Server) {
    let brief = json!({"advisoryId": "PKSA-1", "affectedVersions": "~1.1.0"});
    let details = json!({"title": "Leak", "cve": "CVE-1", "severity": "low", "reportedAt": "2030-01-02 03:04:05", "sources": []});
    let releases = ["a 1.2.0", "a 1.1.0", "a 1.0.0"].map(release);
    let server = serve(json!({
        "/packages.json": {
            "metadata-url": "/%package%.json",
            "security-advisories": {"metadata": true, "api-url": "/advisories"},
            "filter": {"metadata": true, "lists": {"malware": {"enabled": true}}, "summary-url": "/summary"},
        },
        "/test/a.json": {
            "packages": {"test/a": releases},
            "security-advisories": [brief],
            "filter": {"malware": [{"constraint": "1.2.0", "reason": "steals keys"}]},
        },
        "/test/old.json": {"packages": {"test/old": [with(release("old 1.0.0"), json!({"abandoned": "test/a"}))]}},
        "/advisories": {"advisories": {"test/a": [with(brief, details)]}},
        "/summary": {"filter": {"malware": {"test/a": "1.2.0"}}},
    }));
    (
        Project::new(
            json!({"require": {"test/a": "^1"}, "repositories": [{"type": "composer", "url": server.url}]}),
        ),
        server,
    )
}

#[test]
fn an_update_keeps_out_what_is_flagged_unless_excepted() {
    let (project, _server) = flagged();
    let examples = [
        (json!({}), "a 1.0.0"),
        (json!({"policy": {"advisories": {"ignore-id": ["CVE-1"]}}}), "a 1.1.0"),
        (json!({"policy": {"advisories": {"ignore-id": {"PKSA-1": {"on-block": false}}}}}), "a 1.0.0"),
        (json!({"audit": {"block-insecure": false}}), "a 1.1.0"),
        (json!({"policy": {"malware": {"ignore": {"test/*": "vetted"}}}}), "a 1.2.0"),
    ];
    for (config, expected) in examples {
        project.change(json!({"config": config}));
        project.tool("update").succeeds();
        assert_eq!(project.locked(), expected, "{config}");
    }
    assert!(project.tool("add test/a:1.1.0").exits_with(2).stderr.contains("security advisory (PKSA-1)"));
}

#[test]
fn an_install_refuses_malware_but_not_an_advisory() {
    let (project, _server) = flagged();
    project.tool("update --no-blocking --no-install").succeeds();
    let said = project.tool("install").exits_with(2).stderr;
    assert!(
        said.contains("test/a 1.2.0 is on the malware list (steals keys)") && !project.has("vendor"),
        "{said}"
    );
    project.tool("update test/a:1.1.0 --no-blocking --no-install").succeeds();
    project.tool("install").succeeds();
    project.tool("install --audit").exits_with(5);
}

#[test]
fn an_audit_lists_findings_and_fails_on_them() {
    let (project, _server) = flagged();
    project.tool("add test/a:1.1.0 test/old --no-blocking").succeeds();
    let report: Value = serde_json::from_str(&project.tool("audit -f json").exits_with(1).stdout).unwrap();
    let advisory = &report["advisories"]["test/a"][0];
    assert_eq!(
        (&advisory["cve"], &advisory["reportedAt"]),
        (&json!("CVE-1"), &json!("2030-01-02T03:04:05+00:00"))
    );
    assert_eq!((&report["abandoned"], &report["filter"]), (&json!({"test/old": "test/a"}), &json!([])));
    project.tool("audit --ignore-severity low").exits_with(1);
    let text = project.tool("audit --ignore-severity low --abandoned report").succeeds().stdout;
    assert!(text.ends_with("advisories: 0, flagged: 0, abandoned: 1, ignored: 1\n"), "{text}");
}
