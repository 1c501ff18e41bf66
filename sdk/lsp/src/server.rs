//! The open documents and their projects, and the diagnostics that follow from them.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use lsp_server::{Connection, Message};
use lsp_types::notification::{
    DidChangeTextDocument, DidChangeWatchedFiles, DidCloseTextDocument, DidOpenTextDocument,
    DidSaveTextDocument, Notification, PublishDiagnostics, ShowMessage,
};
use lsp_types::request::{RegisterCapability, Request};
use lsp_types::{
    Diagnostic, DiagnosticSeverity, DidChangeTextDocumentParams, DidCloseTextDocumentParams,
    DidOpenTextDocumentParams, MessageType, NumberOrString, PublishDiagnosticsParams, ShowMessageParams,
    TextDocumentItem, Url,
};
use php_aot_check::{Finding, Workspace};
use php_aot_diagnostics::Severity;
use php_aot_manifest::Project;
use serde_json::{from_value, json};

use crate::document::Document;

/// A project's folder. Lone scripts have none.
type Root = Option<PathBuf>;

pub struct Server<'a> {
    connection: &'a Connection,
    open: HashMap<Url, Open>,
    workspaces: HashMap<Root, Workspace>,
    is_disk_newer: bool,
    are_diagnostics_stale: bool,
    /// Each is shown once, since most would come back with every key.
    shown_errors: HashSet<String>,
}

pub struct Open {
    pub document: Document,
    pub path: PathBuf,
    root: Root,
    version: i32,
}

impl<'a> Server<'a> {
    pub fn new(connection: &'a Connection) -> Self {
        Self {
            connection,
            open: HashMap::new(),
            workspaces: HashMap::new(),
            is_disk_newer: false,
            are_diagnostics_stale: false,
            shown_errors: HashSet::new(),
        }
    }

    /// If the editor has gone, the next receive says so.
    pub fn send(&self, message: impl Into<Message>) {
        _ = self.connection.sender.send(message.into());
    }

    fn notify<N: Notification>(&self, parameters: N::Params) {
        self.send(lsp_server::Notification::new(N::METHOD.into(), parameters));
    }

    pub fn ask_for_file_events(&self) {
        let watchers = json!({"watchers": [{"globPattern": "**/{*.php,php-aot.toml,composer.json}"}]});
        let wanted =
            json!([{"id": "files", "method": DidChangeWatchedFiles::METHOD, "registerOptions": watchers}]);
        self.send(lsp_server::Request::new(
            0.into(),
            RegisterCapability::METHOD.into(),
            json!({"registrations": wanted}),
        ));
    }

    /// A failure is shown, and the server goes on.
    pub fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) {
        if let Err(message) = work(self).map_err(|error| format!("php-aot: {error:#}"))
            && self.shown_errors.insert(message.clone())
        {
            self.notify::<ShowMessage>(ShowMessageParams { typ: MessageType::ERROR, message });
        }
    }

    pub fn find(&self, url: &Url) -> Result<(&Open, &Workspace)> {
        let open = self.open.get(url).with_context(|| format!("{url} is not open"))?;
        Ok((open, self.workspaces.get(&open.root).context("the project could not be read")?))
    }

    /// The editor's text, else the disk's.
    pub fn read(&self, path: &Path) -> Option<(Url, Document)> {
        if let Some((url, open)) = self.open.iter().find(|(_, open)| open.path == path) {
            return Some((url.clone(), open.document.clone()));
        }
        let text = String::from_utf8_lossy(&std::fs::read(path).ok()?).into_owned();
        Some((Url::from_file_path(path).ok()?, Document::new(text)))
    }

    pub fn take_notice(&mut self, notice: lsp_server::Notification) -> Result<()> {
        match notice.method.as_str() {
            DidOpenTextDocument::METHOD => {
                self.open(from_value::<DidOpenTextDocumentParams>(notice.params)?.text_document)
            }
            DidChangeTextDocument::METHOD => self.change(from_value(notice.params)?),
            DidCloseTextDocument::METHOD => {
                self.close(from_value::<DidCloseTextDocumentParams>(notice.params)?.text_document.uri);
                Ok(())
            }
            DidSaveTextDocument::METHOD | DidChangeWatchedFiles::METHOD => {
                self.is_disk_newer = true;
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn open(&mut self, TextDocumentItem { uri, text, version, .. }: TextDocumentItem) -> Result<()> {
        // A buffer that has never been saved has no path.
        let path = uri.to_file_path().map_or_else(|()| uri.as_str().into(), |path| real_path(&path));
        let root = root_of(&path)?;
        self.is_disk_newer |= self.workspaces.contains_key(&root);
        self.open.insert(uri.clone(), Open { document: Document::new(text), path, root, version });
        self.follow_edit(&uri)
    }

    fn change(&mut self, changes: DidChangeTextDocumentParams) -> Result<()> {
        let url = &changes.text_document.uri;
        let open = self.open.get_mut(url).with_context(|| format!("{url} is not open"))?;
        changes.content_changes.into_iter().for_each(|change| open.document.apply(change));
        open.version = changes.text_document.version;
        self.follow_edit(url)
    }

    fn close(&mut self, url: Url) {
        if let Some(open) = self.open.remove(&url)
            && let Some(workspace) = self.workspaces.get_mut(&open.root)
        {
            workspace.close(&open.path);
        }
        self.is_disk_newer = true;
        self.notify::<PublishDiagnostics>(PublishDiagnosticsParams::new(url, Vec::new(), None));
    }

    fn follow_edit(&mut self, url: &Url) -> Result<()> {
        self.are_diagnostics_stale = true;
        self.diagnose(url, |workspace, text| Ok(workspace.quick_findings(text)))
    }

    /// Reads what has changed on disk, and checks each open document in full.
    pub fn catch_up(&mut self) {
        if std::mem::take(&mut self.is_disk_newer) {
            self.are_diagnostics_stale = true;
            self.attempt(|server| server.workspaces.values_mut().try_for_each(Workspace::refresh));
        }
        if std::mem::take(&mut self.are_diagnostics_stale) {
            for url in Vec::from_iter(self.open.keys().cloned()) {
                if !self.connection.receiver.is_empty() {
                    self.are_diagnostics_stale = true;
                    return;
                }
                self.attempt(|server| server.diagnose(&url, Workspace::findings));
            }
        }
    }

    fn diagnose(
        &mut self,
        url: &Url,
        find: impl Fn(&Workspace, &[u8]) -> Result<Vec<Finding>>,
    ) -> Result<()> {
        let Open { document, path, root, version } = &self.open[url];
        let workspace = match self.workspaces.entry(root.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                new.insert(Workspace::open(root.as_deref().map(Project::load).transpose()?)?)
            }
        };
        workspace.edit(path, document.bytes());
        let findings = if workspace.checks(path)? { find(workspace, document.bytes())? } else { Vec::new() };
        let diagnostics = findings.into_iter().map(|finding| diagnostic(finding, document)).collect();
        self.notify::<PublishDiagnostics>(PublishDiagnosticsParams::new(
            url.clone(),
            diagnostics,
            Some(*version),
        ));
        Ok(())
    }
}

/// The file itself may not be saved yet.
fn real_path(path: &Path) -> PathBuf {
    let in_real_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_real_folder).unwrap_or_else(|| path.into())
}

/// An installed package has a manifest too, but belongs to the project around it.
fn root_of(path: &Path) -> Result<Root> {
    let vendor = path.ancestors().find(|folder| folder.join("composer/installed.json").is_file());
    let folder = vendor.unwrap_or(path).parent().filter(|folder| folder.is_absolute());
    folder.map_or(Ok(None), Project::find_root)
}

fn diagnostic(Finding { code, diagnostic }: Finding, document: &Document) -> Diagnostic {
    Diagnostic {
        range: document.range(diagnostic.span.unwrap_or_default()),
        severity: Some(match diagnostic.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
        }),
        code: Some(NumberOrString::String(code.into())),
        source: Some("php-aot".into()),
        message: Vec::from_iter([diagnostic.message].into_iter().chain(diagnostic.help)).join("\n"),
        ..Diagnostic::default()
    }
}
