//! A tree for code that is being typed.

use mago_syntax::token::TokenKind;
use php_aot_diagnostics::LineIndex;

use crate::ast::File;
use crate::{parse, tokens};

const MAX_REPAIRS: usize = 8;

/// Each try parses the whole text, and an editor waits for them. So a long text gets few.
const MAX_BYTES_TRIED: usize = 4 << 20;

/// What unfinished code most often lacks, before and after the brackets that it has left open.
const ENDINGS: [(&str, &str); 8] =
    [("", ";"), ("", ""), ("", "{"), ("", "{}"), (" 0", ";"), (" as$_", ";"), (" as$_", "{"), ("", "?>")];

/// The tree of the source, or else of a text that is much like it. What is in both has the same offsets.
pub fn parse_mended(source: &[u8]) -> Option<File> {
    let (mut text, mut fault) = match first_fault(source) {
        Ok(file) => return Some(file),
        Err(fault) => (source.to_vec(), fault),
    };
    let mut tries = 0..MAX_BYTES_TRIED / text.len().max(1);
    for _ in 0..MAX_REPAIRS {
        let mut best = None;
        for repaired in repairs(&text, fault) {
            tries.next()?;
            match first_fault(&repaired) {
                Ok(file) => return Some(file),
                Err(next) if next > fault => (fault, best) = (next, Some(repaired)),
                Err(_) => {}
            }
        }
        text = best?;
    }
    None
}

fn first_fault(text: &[u8]) -> Result<File, usize> {
    parse(text).map_err(|errors| errors[0].span.map_or(0, |span| text.len().min(span.start as usize)))
}

/// The gentlest come first.
fn repairs(text: &[u8], fault: usize) -> Vec<Vec<u8>> {
    let gap = text[..fault].trim_ascii_end().len();
    let closers = missing_closers(&text[..gap]);
    let (brackets, blocks) = closers.split_at(closers.find('}').unwrap_or(closers.len()));
    let endings = ENDINGS.map(|(before, after)| [before, brackets, after].concat());
    let ended: Vec<_> = if text[gap..].trim_ascii().is_empty() {
        endings.map(|ending| [text, b"\n", ending.as_bytes(), blocks.as_bytes()].concat()).into()
    } else {
        let innermost = closers.chars().take(1).map(String::from);
        let fitting = endings.into_iter().chain(innermost).filter(|ending| gap + ending.len() <= fault);
        fitting
            .map(|ending| [&text[..gap], ending.as_bytes(), &text[gap + ending.len()..]].concat())
            .collect()
    };
    let lines = LineIndex::new(text);
    let without_line = |offset: usize, kept: &[u8]| {
        let mut text = text.to_vec();
        let line = &mut text[lines.span_of_line(lines.line(offset as u32)).range()];
        line.iter_mut().filter(|byte| !kept.contains(byte)).for_each(|byte| *byte = b' ');
        text
    };
    let opens_php = |offset: &usize| {
        text[lines.span_of_line(lines.line(*offset as u32)).range()].windows(2).any(|pair| pair == b"<?")
    };
    let suspects = [gap.saturating_sub(1), fault].into_iter().filter(|offset| !opens_php(offset));
    ended
        .into_iter()
        .chain(suspects.flat_map(|offset| [without_line(offset, b"{}\n"), without_line(offset, b"\n")]))
        .collect()
}

/// For the brackets that are open at the end, innermost first.
fn missing_closers(text: &[u8]) -> String {
    let mut closers = Vec::new();
    for token in tokens(text) {
        match token.kind {
            TokenKind::LeftParenthesis => closers.push(')'),
            TokenKind::LeftBracket | TokenKind::HashLeftBracket => closers.push(']'),
            TokenKind::LeftBrace | TokenKind::DollarLeftBrace => closers.push('}'),
            TokenKind::RightParenthesis | TokenKind::RightBracket | TokenKind::RightBrace => {
                _ = closers.pop()
            }
            _ => {}
        }
    }
    closers.into_iter().rev().collect()
}
