//! Has debuggers and profilers show PHP's names and lines.

use php_aot_semantic::outline::{BodyId, BodyKind};

use crate::File;

/// A symbol that demangles to `App::Cart::total(...)`. The type of its parameter makes it unique.
pub fn link_name(file: &File, body: BodyId) -> String {
    let name = match file.outline.bodies[body].kind {
        BodyKind::File => file.path.replace('/', "\\"),
        _ => {
            let body = &file.outline.bodies[body];
            let line = body.function.map_or(1, |it| file.lines.line(it.keyword.start));
            file.outline.display_name(body).replace("{closure}", &format!("closure_{line}")).replace('$', "")
        }
    };
    let source_name = |part: &str| {
        let word = part.replace(|it: char| it.is_ascii() && !it.is_ascii_alphanumeric(), "_");
        let word = if word.starts_with(|it: char| it.is_ascii_digit()) { format!("_{word}") } else { word };
        format!("{}{word}", word.len())
    };
    let parts: String = name.split(['\\', ':']).filter(|part| !part.is_empty()).map(source_name).collect();
    format!("_ZN{parts}EP{}", source_name(&format!("frame_{:016x}_{body}", file.key)))
}

/// Joins the C++ of each PHP line. The compiler would count on from its `#line`, and name the lines after it.
pub fn with_exact_lines(cpp: &str) -> String {
    let mut pieces = cpp.split("\n#line ");
    let mut joined = pieces.next().unwrap_or_default().to_owned();
    for (directive, code) in pieces.map(|piece| piece.split_once('\n').unwrap_or((piece, ""))) {
        joined.extend(["\n#line ", directive, "\n"]);
        joined.extend(code.lines().flat_map(|line| [line.trim_start(), " "]));
    }
    joined + "\n"
}
