//! The editor server. Only this crate speaks the Language Server Protocol.

mod document;
mod requests;
mod server;

use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use lsp_server::{Connection, Message};
use lsp_types::notification::{Exit, Notification};
use lsp_types::{
    CompletionOptions, HoverProviderCapability, OneOf, ServerCapabilities, TextDocumentSyncKind,
    TextDocumentSyncOptions, TextDocumentSyncSaveOptions,
};
use serde_json::json;

use crate::server::Server;

/// Work that is too slow for each key waits for a pause of this length.
const PAUSE: Duration = Duration::from_millis(300);

/// Serves on standard input and output. It fails if the editor leaves without asking it to shut down.
pub fn serve() -> Result<ExitCode> {
    let (connection, threads) = Connection::stdio();
    let thread = std::thread::Builder::new().stack_size(php_aot_syntax::STACK_SIZE);
    let ended = thread.spawn(move || converse(&connection))?.join();
    let status = ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
    threads.join()?;
    Ok(status)
}

fn converse(connection: &Connection) -> Result<ExitCode> {
    let (id, editor) = connection.initialize_start()?;
    let about = json!({"name": "php-aot", "version": env!("CARGO_PKG_VERSION")});
    connection.initialize_finish(id, json!({"capabilities": capabilities(), "serverInfo": about}))?;
    let mut server = Server::new(connection);
    if editor["capabilities"]["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true {
        server.ask_for_file_events();
    }
    loop {
        match connection.receiver.recv_timeout(PAUSE) {
            Ok(Message::Request(request)) if connection.handle_shutdown(&request)? => {
                return Ok(ExitCode::SUCCESS);
            }
            Ok(Message::Request(request)) => server.send(requests::answer(&server, request)),
            Ok(Message::Notification(notice)) if notice.method == Exit::METHOD => {
                return Ok(ExitCode::FAILURE);
            }
            Ok(Message::Notification(notice)) => server.attempt(|server| server.take_notice(notice)),
            Ok(Message::Response(_)) => {}
            Err(silence) if silence.is_timeout() => server.catch_up(),
            Err(_) => return Ok(ExitCode::FAILURE),
        }
    }
}

fn capabilities() -> ServerCapabilities {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        save: Some(TextDocumentSyncSaveOptions::Supported(true)),
        ..Default::default()
    };
    let trigger_characters = Some([">", ":", "$", "\\"].map(String::from).into());
    ServerCapabilities {
        text_document_sync: Some(sync.into()),
        hover_provider: Some(HoverProviderCapability::Simple(true)),
        definition_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        completion_provider: Some(CompletionOptions { trigger_characters, ..Default::default() }),
        document_formatting_provider: Some(OneOf::Left(true)),
        ..Default::default()
    }
}
