//! Tables, trees and JSON for standard output.

use php_aot_manifest::php_json;
use serde_json::Value;

use crate::shell::Shell;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

pub fn json(shell: &Shell, value: &Value) {
    shell.print(php_json::pretty(value, php_json::DEFAULT_INDENT));
}

/// Each column is as wide as its widest cell. Only a cell's first line is shown.
pub fn table(shell: &Shell, rows: &[Vec<String>]) {
    let text = |cell: &String| cell.lines().next().unwrap_or_default().replace(char::is_control, " ");
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|it| text(it).chars().count()).max()
    };
    let widths: Vec<_> = (0..).map_while(width).collect();
    for row in rows {
        let cells: Vec<_> =
            row.iter().zip(&widths).map(|(cell, width)| format!("{:width$}", text(cell))).collect();
        shell.print(cells.join("  ").trim_end());
    }
}

/// `open` gives a node's line and its children.
pub fn tree<T>(shell: &Shell, nodes: &[T], indent: &str, open: &impl Fn(&T) -> (String, &[T])) {
    for (at, node) in nodes.iter().enumerate() {
        let [stem, below] =
            if at + 1 == nodes.len() { ["└── ", "    "] } else { ["├── ", "│   "] };
        let (line, children) = open(node);
        shell.print(format!("{indent}{stem}{line}"));
        tree(shell, children, &format!("{indent}{below}"), open);
    }
}
