//! A text, and the protocol's positions in it, whose columns count UTF-16 units.

use lsp_types::{Position, Range, TextDocumentContentChangeEvent};
use php_aot_diagnostics::{LineIndex, Span};

#[derive(Clone)]
pub struct Document {
    text: String,
    lines: LineIndex,
}

impl Document {
    pub fn new(text: String) -> Self {
        Self { lines: LineIndex::new(text.as_bytes()), text }
    }

    pub fn bytes(&self) -> &[u8] {
        self.text.as_bytes()
    }

    pub fn apply(&mut self, change: TextDocumentContentChangeEvent) {
        let whole = (0, self.text.len() as u32);
        let (start, end) = change.range.map_or(whole, |it| (self.offset(it.start), self.offset(it.end)));
        self.text.replace_range(Span::new(start, end.max(start)).range(), &change.text);
        self.lines = LineIndex::new(self.bytes());
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, position: Position) -> u32 {
        let line = self.lines.span_of_line(position.line.saturating_add(1));
        let mut units = 0;
        let before = self.text[line.range()].trim_end_matches(['\r', '\n']).chars().take_while(|character| {
            units += character.len_utf16();
            units <= position.character as usize
        });
        line.start + before.map(char::len_utf8).sum::<usize>() as u32
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    fn position(&self, offset: u32) -> Position {
        let offset = self.text.floor_char_boundary(offset as usize);
        let line = self.lines.line(offset as u32);
        let before = &self.text[self.lines.span_of_line(line).start as usize..offset];
        Position::new(line - 1, before.encode_utf16().count() as u32)
    }
}
