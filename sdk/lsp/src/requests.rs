//! The answers to an editor's requests.

use anyhow::{Result, bail};
use lsp_server::{ErrorCode, Response};
use lsp_types::request::{
    Completion, DocumentSymbolRequest, Formatting, GotoDefinition, HoverRequest, Request,
};
use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionList, CompletionParams, CompletionResponse,
    DocumentFormattingParams, DocumentSymbol, DocumentSymbolParams, DocumentSymbolResponse,
    GotoDefinitionParams, GotoDefinitionResponse, Hover, HoverContents, HoverParams, Location, MarkupContent,
    MarkupKind, SymbolKind, TextDocumentPositionParams, TextEdit, Url,
};
use php_aot_analysis::editing::{self, Description, Item, ItemKind, Origin, Symbol};
use php_aot_check::Workspace;
use php_aot_diagnostics::{Severity, Span};
use php_aot_sources::Selection;

use crate::document::Document;
use crate::server::Server;

pub fn answer(server: &Server, request: lsp_server::Request) -> Response {
    match request.method.as_str() {
        HoverRequest::METHOD => respond::<HoverRequest>(server, request, hover),
        GotoDefinition::METHOD => respond::<GotoDefinition>(server, request, definition),
        DocumentSymbolRequest::METHOD => respond::<DocumentSymbolRequest>(server, request, symbols),
        Completion::METHOD => respond::<Completion>(server, request, completion),
        Formatting::METHOD => respond::<Formatting>(server, request, formatting),
        other => Response::new_err(
            request.id,
            ErrorCode::MethodNotFound as i32,
            format!("php-aot does not serve {other}"),
        ),
    }
}

fn respond<R: Request>(
    server: &Server,
    request: lsp_server::Request,
    handle: fn(&Server, R::Params) -> Result<R::Result>,
) -> Response {
    match serde_json::from_value(request.params).map(|parameters| handle(server, parameters)) {
        Ok(Ok(result)) => Response::new_ok(request.id, result),
        Ok(Err(error)) => {
            Response::new_err(request.id, ErrorCode::RequestFailed as i32, format!("{error:#}"))
        }
        Err(error) => Response::new_err(request.id, ErrorCode::InvalidParams as i32, error.to_string()),
    }
}

fn describe<'a>(
    server: &'a Server,
    place: &TextDocumentPositionParams,
) -> Result<(&'a Document, &'a Workspace, Option<Description>)> {
    let (open, workspace) = server.find(&place.text_document.uri)?;
    let document = &open.document;
    Ok((
        document,
        workspace,
        editing::describe(document.bytes(), document.offset(place.position), workspace.symbols()),
    ))
}

fn declarations<'a>(
    server: &'a Server,
    workspace: &'a Workspace,
    symbol: &'a Symbol,
) -> impl Iterator<Item = (Url, Document, Item)> {
    workspace.files_declaring(symbol).filter_map(|path| {
        let (url, document) = server.read(path)?;
        symbol.find_in(document.bytes()).map(|item| (url, document, item))
    })
}

fn hover(server: &Server, parameters: HoverParams) -> Result<Option<Hover>> {
    let (document, workspace, description) = describe(server, &parameters.text_document_position_params)?;
    Ok(description.map(|Description { span, declaration, origin }| {
        let mut value = format!("```php\n{declaration}\n```");
        if let Origin::Declared(symbol) = &origin
            && let Some((_, home, item)) = declarations(server, workspace, symbol).next()
        {
            value += &documentation(&home.bytes()[item.span.start as usize..]).unwrap_or_default();
        }
        let contents = HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value });
        Hover { contents, range: Some(document.range(span)) }
    }))
}

/// The doc comment that the code starts with, as paragraphs of Markdown.
fn documentation(code: &[u8]) -> Option<String> {
    let (comment, _) = str::from_utf8(code).ok()?.strip_prefix("/**")?.split_once("*/")?;
    let lines = comment.lines().map(|line| line.trim().trim_start_matches('*').trim_start());
    let lines =
        lines.map(|line| if line.starts_with('@') { format!("\n`{line}`\n") } else { format!("{line}\n") });
    Some(format!("\n\n{}", String::from_iter(lines).trim()))
}

fn definition(server: &Server, parameters: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
    let place = parameters.text_document_position_params;
    let (document, workspace, description) = describe(server, &place)?;
    Ok(description.map(|description| {
        GotoDefinitionResponse::Array(match description.origin {
            Origin::Here(span) => vec![Location::new(place.text_document.uri, document.range(span))],
            Origin::Declared(symbol) => declarations(server, workspace, &symbol)
                .map(|(url, home, item)| Location::new(url, home.range(item.name_span)))
                .collect(),
        })
    }))
}

fn symbols(server: &Server, parameters: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
    let document = &server.find(&parameters.text_document.uri)?.0.document;
    let items = php_aot_syntax::parse_mended(document.bytes()).map(|file| editing::outline(&file));
    Ok(items.map(|items| DocumentSymbolResponse::Nested(document_symbols(items, document))))
}

#[expect(deprecated, reason = "the struct cannot be built without that field")]
fn document_symbols(items: Vec<Item>, document: &Document) -> Vec<DocumentSymbol> {
    let symbol = |item: Item| {
        let (namespace, name) = item.name.rsplit_once('\\').unzip();
        DocumentSymbol {
            name: name.unwrap_or(&item.name).into(),
            detail: namespace.map(Into::into),
            kind: kinds(item.kind).0,
            tags: None,
            deprecated: None,
            range: document.range(item.span),
            selection_range: document.range(item.name_span),
            children: Some(document_symbols(item.members, document)),
        }
    };
    items.into_iter().map(symbol).collect()
}

fn completion(server: &Server, parameters: CompletionParams) -> Result<Option<CompletionResponse>> {
    let place = parameters.text_document_position;
    let (open, workspace) = server.find(&place.text_document.uri)?;
    let document = &open.document;
    let found = editing::complete(document.bytes(), document.offset(place.position), workspace.symbols());
    Ok(found.map(|found| {
        let range = document.range(found.span);
        let items = found.items.into_iter().map(|item| CompletionItem {
            label: item.label,
            kind: Some(kinds(item.kind).1),
            detail: Some(item.detail),
            text_edit: Some(TextEdit::new(range, item.insertion).into()),
            ..CompletionItem::default()
        });
        CompletionList { is_incomplete: found.is_partial, items: items.collect() }.into()
    }))
}

fn formatting(server: &Server, parameters: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
    let (open, workspace) = server.find(&parameters.text_document.uri)?;
    let (project, old) = (workspace.project(), open.document.bytes());
    let options = project.map(|project| project.manifest.fmt.clone()).unwrap_or_default();
    if (Selection { project, paths: &[], exclude: &options.exclude }).excludes(&open.path)? {
        return Ok(None);
    }
    match php_aot_format::format(old, &options) {
        Ok(new) if new == old => Ok(Some(Vec::new())),
        Ok(new) => {
            let whole = open.document.range(Span::new(0, old.len() as u32));
            Ok(Some(vec![TextEdit::new(whole, String::from_utf8(new)?)]))
        }
        // The syntax error is on the screen already.
        Err(refusal) if refusal.severity == Severity::Error => Ok(None),
        Err(refusal) => bail!(refusal.message),
    }
}

fn kinds(kind: ItemKind) -> (SymbolKind, CompletionItemKind) {
    match kind {
        ItemKind::Class => (SymbolKind::CLASS, CompletionItemKind::CLASS),
        ItemKind::Interface => (SymbolKind::INTERFACE, CompletionItemKind::INTERFACE),
        ItemKind::Enum => (SymbolKind::ENUM, CompletionItemKind::ENUM),
        ItemKind::Case => (SymbolKind::ENUM_MEMBER, CompletionItemKind::ENUM_MEMBER),
        ItemKind::Function => (SymbolKind::FUNCTION, CompletionItemKind::FUNCTION),
        ItemKind::Method => (SymbolKind::METHOD, CompletionItemKind::METHOD),
        ItemKind::Property => (SymbolKind::PROPERTY, CompletionItemKind::PROPERTY),
        ItemKind::Constant => (SymbolKind::CONSTANT, CompletionItemKind::CONSTANT),
        ItemKind::Variable => (SymbolKind::VARIABLE, CompletionItemKind::VARIABLE),
    }
}
