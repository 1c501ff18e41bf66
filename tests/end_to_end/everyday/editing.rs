use std::io::BufReader;
use std::process::{Child, ChildStdout, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use super::project;
use crate::support::Folder;

const MONEY: &str = "<?php
namespace Acme;
final class Money
{
    public const ZERO = 0;
    public int $cents = 0;
    private int $secret = 0;
    public static function of(int $cents): self { return new self(); }
    /** Adds up. */
    public function plus(Money $other): Money { return $this; }
}
";

const START: &str = "<?php\r\nnamespace App;\r\nuse Acme\\Money;\r\n";

/// An editor with `src/edited.php` open.
struct Editor {
    folder: Folder,
    server: Child,
    answers: BufReader<ChildStdout>,
    url: String,
    version: i32,
}

impl Editor {
    fn new() -> Self {
        let folder = project("", &[("vendor/acme/money/Money.php", MONEY), ("src/edited.php", "")]);
        let mut command = folder.tool("lsp");
        let url = format!("file://{}/src/edited.php", command.get_current_dir().unwrap().display());
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let answers = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Self { folder, server, answers, url, version: 0 };
        editor.request("initialize", json!({"capabilities": {}}));
        editor.notify("initialized", json!({}));
        let document = json!({"uri": editor.url, "languageId": "php", "version": 0, "text": ""});
        editor.notify("textDocument/didOpen", json!({"textDocument": document}));
        editor
    }

    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn notify(&mut self, method: &str, parameters: Value) {
        self.send(Notification::new(method.into(), parameters));
    }

    fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        let messages = std::iter::repeat_with(|| Message::read(&mut self.answers).unwrap().unwrap());
        messages.map(|message| json!(message)).find(is_wanted).unwrap()
    }

    fn request(&mut self, method: &str, parameters: Value) -> Value {
        self.send(Request::new(1.into(), method.into(), parameters));
        let answer = self.wait_for(|message| message["id"] == 1);
        answer.get("result").unwrap_or(&answer["error"]).clone()
    }

    /// Gives the first diagnostics that follow.
    fn change(&mut self, change: Value) -> Value {
        self.version += 1;
        let document = json!({"uri": self.url, "version": self.version});
        self.notify("textDocument/didChange", json!({"textDocument": document, "contentChanges": [change]}));
        self.wait_for(|message| message["params"]["version"] == document["version"])["params"]["diagnostics"]
            .take()
    }

    /// Asks about the place that `‸` marks in `code`, which follows [`START`].
    fn ask(&mut self, method: &str, code: &str) -> Value {
        let text = format!("{START}{code}");
        self.change(json!({"text": text.replace('‸', "")}));
        let lines: Vec<_> = text.split('‸').next().unwrap().split('\n').collect();
        let position =
            json!({"line": lines.len() - 1, "character": lines.last().unwrap().encode_utf16().count()});
        let options = json!({"tabSize": 4, "insertSpaces": true});
        let parameters = json!({"textDocument": {"uri": self.url}, "position": position, "options": options});
        self.request(&format!("textDocument/{method}"), parameters)
    }

    fn completions(&mut self, code: &str) -> Vec<String> {
        let answer = self.ask("completion", code);
        let items = answer["items"].as_array().into_iter().flatten();
        items.map(|item| item["textEdit"]["newText"].as_str().unwrap().into()).collect()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.server.wait().unwrap();
    }
}

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({"start": {"line": line, "character": start}, "end": {"line": line, "character": end}})
}

#[test]
fn a_typo_is_marked_in_utf16_columns_until_it_is_mended() {
    let mut editor = Editor::new();
    let found = editor.change(json!({"text": "<?php\r\necho 'é😀', strlne('a');\r\n"}));
    assert_eq!(found[0]["range"], range(1, 12, 18));
    assert_eq!(found[0]["message"], "unknown function `strlne`\ndid you mean `strlen`?");
    assert_eq!(editor.change(json!({"range": range(1, 16, 18), "text": "en"})), json!([]));
    assert_eq!(editor.change(json!({"range": range(1, 22, 999), "text": ""}))[0]["code"], "syntax");
}

#[test]
fn a_pause_brings_the_verdict_of_php_and_the_changes_on_disk() {
    let mut editor = Editor::new();
    editor.change(json!({"text": "<?php\nfunction twice($a, $a) {}\n"}));
    let found = editor.wait_for(|message| message["params"]["diagnostics"][0]["code"] == "compile");
    assert_eq!(found["params"]["diagnostics"][0]["message"], "Redefinition of parameter $a");

    assert_eq!(editor.change(json!({"text": "<?php later();"}))[0]["code"], "unknown-function");
    editor.folder.write("src/later.php", "<?php function later() {}");
    editor.notify("workspace/didChangeWatchedFiles", json!({"changes": []}));
    editor.wait_for(|message| message["params"]["diagnostics"] == json!([]));
}

#[test]
fn hover_shows_types_and_declarations() {
    let mut editor = Editor::new();
    for (code, expected) in [
        ("$sum = Money::of(1)->plus(Money::of(2)); echo '😀', $s‸um;", "Acme\\Money $sum\n"),
        ("$size = strlen('a'); echo $si‸ze;", "int $size\n"),
        ("$n = 1; $n /= 2; echo $‸n;", "mixed $n\n"),
        ("function f(int|string $id) { return fn () => $i‸d; }", "int|string $id\n"),
        ("try {} catch (\\Exception $e) { $‸e; }", "Exception $e\n"),
        (
            "Money::of(1)->pl‸us(",
            "function Acme\\Money::plus(Acme\\Money $other): Acme\\Money\n```\n\nAdds up.",
        ),
        ("str‸len('a');\nif (", "function strlen(string $string): int\n"),
    ] {
        let answer = editor.ask("hover", code);
        let shown = answer["contents"]["value"].as_str().unwrap_or_default();
        assert!(shown.starts_with(&format!("```php\n{expected}")), "{code}: {answer}");
    }
}

#[test]
fn definitions_lead_into_vendor() {
    let mut editor = Editor::new();
    for (code, file, expected) in [
        ("new Mo‸ney();", "Money.php", range(2, 12, 17)),
        ("use Acme\\Mo‸ney as Cash;", "Money.php", range(2, 12, 17)),
        ("Money::ZE‸RO;", "Money.php", range(4, 17, 21)),
        ("function f(Money $m) {\n  $x = = 1;\n  $m->ce‸nts;\n}", "Money.php", range(5, 15, 21)),
        ("Money::of(1)->PL‸US();", "Money.php", range(9, 20, 24)),
        ("/* é */ function größe() {}\ngrö‸ße();", "edited.php", range(3, 17, 22)),
        ("$total = 1;\necho $to‸tal;", "edited.php", range(3, 0, 6)),
    ] {
        let found = editor.ask("definition", code);
        assert_eq!(found[0]["range"], expected, "{code}");
        assert!(found[0]["uri"].as_str().unwrap().ends_with(file), "{code}: {found}");
    }
}

#[test]
fn unfinished_code_is_completed() {
    let mut editor = Editor::new();
    for code in [
        "function f(Money $m) {\n  $m->‸\n  return 1;\n}",
        "function f(Money $m) {\n  if (strlen($m->p‸\n}",
        "function f(Money $m) {\n  foreach ($m->‸\n    echo 1;\n  }\n}",
        "trait T {\n  private Money $m;\n  function f() { $this->m->‸ }\n}",
        "class A {\n  private Money $m;\n  function f() {\n    $this->m?->‸",
        "$m = 1; $m = Money::of(1); echo \"é {$m->‸}\";",
    ] {
        assert_eq!(editor.completions(code), ["cents", "plus"], "{code}");
    }
    assert_eq!(editor.completions("Money::‸"), ["ZERO", "of"]);
    assert_eq!(editor.completions("$outer = 1; function f($größe) { $b = 1; echo $‸ }"), ["$größe", "$b"]);
    assert_eq!(editor.completions("echo strle‸"), ["strlen"]);
    assert_eq!(editor.completions("new Mone‸"), ["Money"]);
    assert_eq!(editor.completions("new ArrayObj‸"), ["\\ArrayObject"]);
    assert_eq!(editor.completions("use Acme\\‸"), ["Acme\\Money"]);
    assert!(editor.completions("$unknown->str‸").is_empty());
    assert!(editor.completions("// strle‸").is_empty());
}

#[test]
fn a_broken_file_has_symbols_and_a_whole_one_is_formatted() {
    let mut editor = Editor::new();
    let broken = "class Café {\n  const A = 1;\n  function open() {\n    $this->\n  }\n}\nfunction last() {";
    let symbols = editor.ask("documentSymbol", broken);
    let names = [&symbols[0], &symbols[0]["children"][0], &symbols[0]["children"][1], &symbols[1]];
    assert_eq!(names.map(|symbol| symbol["name"].as_str().unwrap()), ["Café", "A", "open", "last"]);
    assert_eq!(editor.ask("formatting", broken), Value::Null);
    let edits = editor.ask("formatting", "echo   'é' ;");
    assert!(edits[0]["newText"].as_str().unwrap().ends_with("\r\necho 'é';\r\n"), "{edits}");
    assert_eq!(edits[0]["range"]["end"], json!({"line": 3, "character": 12}));
}

#[test]
fn bad_requests_are_refused_and_the_server_ends_when_asked() {
    let mut editor = Editor::new();
    assert_eq!(editor.request("textDocument/rename", json!({}))["code"], -32601);
    assert_eq!(editor.request("textDocument/hover", json!({}))["code"], -32602);
    editor.request("shutdown", Value::Null);
    editor.notify("exit", Value::Null);
    assert!(editor.server.wait().unwrap().success());
}
