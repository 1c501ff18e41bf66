//! `check-php-types [LIBRARY_FILE... --check] FILE...` analyzes the files as one program, and fails if mago
//! finds an error. A library's files are read only for what they declare.

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;

use bumpalo::Bump;
use mago_analyzer::analysis_result::AnalysisResult;
use mago_analyzer::settings::Settings;
use mago_analyzer::{Analyzer, plugin};
use mago_codex::populator::populate_codebase;
use mago_codex::scanner::scan_program;
use mago_database::file::{File, FileType};
use mago_names::resolver::NameResolver;
use mago_php_version::PHPVersion;
use mago_prelude::Prelude;
use mago_reporting::{Issue, Level};
use mago_syntax::parser::parse_file;

const PHP: PHPVersion = PHPVersion::PHP82;

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let groups = arguments.rsplit(|word| word == "--check").zip([FileType::Host, FileType::Vendored]);
    let files = groups.flat_map(|(paths, kind)| {
        paths.iter().map(move |path| File::read(Path::new(""), Path::new(path), kind))
    });
    let files: Vec<_> = files.collect::<Result<_, _>>()?;
    let errors: Vec<_> = analyze(&files)?.into_iter().filter(|issue| issue.level == Level::Error).collect();
    for error in &errors {
        let place = error.primary_span().and_then(|span| {
            let file = files.iter().find(|file| file.id == span.file_id)?;
            let line = file.line_number(span.start.offset) + 1;
            Some(format!("{}:{line}: ", String::from_utf8_lossy(&file.name)))
        });
        eprintln!("{}{}", place.unwrap_or_default(), error.message);
    }
    Ok(if errors.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn analyze(files: &[File]) -> Result<Vec<Issue>, Box<dyn Error>> {
    let Prelude { metadata: mut codebase, mut symbol_references, .. } = Prelude::build();
    let (arena, mut issues, mut programs) = (Bump::new(), Vec::new(), Vec::new());
    for file in files {
        let program = parse_file(&arena, file);
        let names = NameResolver::new(&arena).resolve(program);
        issues.extend(program.errors.iter().map(Issue::from));
        codebase.extend(scan_program(&arena, file, program, &names, PHP));
        programs.push((file, program, names));
    }
    populate_codebase(&mut codebase, &mut symbol_references, Default::default(), Default::default());

    let plugins = plugin::create_registry_with_plugins(&[], false);
    let mut result = AnalysisResult::new(symbol_references);
    for (file, program, names) in programs.iter().filter(|(file, ..)| file.file_type == FileType::Host) {
        Analyzer::new(&arena, file, names, &codebase, &plugins, Settings::new(PHP))
            .analyze(program, &mut result)?;
    }
    issues.extend(result.issues);
    issues.extend(codebase.take_issues(true));
    Ok(issues)
}
