//! A function's C++, with each line of PHP above the code that comes from it.

use php_aot_codegen::File;
use php_aot_semantic::outline::BodyId;

pub fn beside_source(file: &File, body: BodyId) -> String {
    let code = php_aot_codegen::definition(file, body);
    let mut lines: Vec<String> = Vec::new();
    for line in code.lines().filter(|line| !line.is_empty()) {
        let origin = line.strip_prefix("#line ").and_then(|rest| rest.split(' ').next()?.parse().ok());
        let Some(number) = origin else {
            lines.push(format!("      |     {line}\n"));
            continue;
        };
        // The line before has left no code.
        lines.pop_if(|last| !last.starts_with("      |"));
        let source = file.source[file.lines.span_of_line(number).range()].trim_ascii();
        let shown = &source[..source.len().min(WIDEST_SOURCE)];
        lines.push(format!("{number:>5} | {}\n", String::from_utf8_lossy(shown)));
    }
    lines.concat()
}

/// In bytes. A line may be shown many times, and a generated one may be very long.
const WIDEST_SOURCE: usize = 160;
