//! Rust crates. One generated crate depends on them all and has their adapters, so a program has one copy of `std`.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use cargo_metadata::{Message, MetadataCommand};
use include_dir::{Dir, include_dir};
use php_aot_interop::adapters::{self, Bindings, Place};
use php_aot_support::{Failure, files, process, variable};
use php_aot_toolchain::{Bucket, Cache, Key, Stamp};

use crate::{Builder, Built, Package};

static BRIDGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../runtime-rust/src");

/// The C++ compiler links these itself, and has no static form of the first.
const ALWAYS_LINKED: [&str; 2] = ["-lgcc_s", "-lc"];

pub struct Crate {
    /// As Rust code names it.
    pub name: String,
    package: String,
    folder: PathBuf,
    lock: PathBuf,
}

fn cargo() -> Result<PathBuf, Failure> {
    process::find(&variable("CARGO").unwrap_or_else(|| "cargo".into())).ok_or_else(|| {
        Failure::new("cannot find `cargo`, which builds the native `crates`")
            .with_hint("see https://rustup.rs")
    })
}

pub fn find_crates(package: &Package) -> Result<Vec<Crate>> {
    let find = |named: &PathBuf| {
        let manifest = fs_err::canonicalize(package.folder.join(named).join("Cargo.toml"))?;
        let metadata =
            MetadataCommand::new().cargo_path(cargo()?).manifest_path(&manifest).no_deps().exec()?;
        let found = metadata.packages.iter().find(|it| it.manifest_path == manifest);
        let library = found
            .and_then(|it| Some((it, it.targets.iter().find(|target| target.is_lib() || target.is_rlib())?)));
        let Some((found, library)) = library else {
            let failure = Failure::new(format!("{} has no Rust library", named.display()));
            bail!(failure.with_hint(
                "name the folder of a crate with a src/lib.rs; if it sets `crate-type`, add \"lib\" to that"
            ));
        };
        Ok(Crate {
            name: library.name.clone(),
            package: found.name.to_string(),
            folder: manifest.with_file_name(""),
            lock: metadata.workspace_root.join("Cargo.lock").into(),
        })
    };
    package.settings.crates.iter().map(find).collect()
}

pub fn build(
    builder: &Builder,
    packages: &[Package],
    crates: &[Crate],
    bindings: Vec<Bindings>,
    built: &mut Built,
) -> Result<()> {
    let (cache, mut all) = (&builder.toolchain.cache, Bindings::default());
    for one in bindings {
        all.handles.extend(one.handles);
        all.adapters.extend(one.adapters);
    }
    let folder = cache.path(Bucket::Native, &Key::of(Vec::from_iter(crates.iter().map(|it| &it.folder))));
    fs_err::create_dir_all(&folder)?;
    let lock = fs_err::File::create(folder.join("lock"))?;
    lock.file().lock()?;
    let lines = adapters::rust::source(&all);
    write_crate(&folder, crates, &lines.iter().map(|(line, _)| format!("{line}\n")).collect::<String>())?;

    let output = process::run(&mut command(builder, &folder, &crates[0].folder)?)?;
    let mut archive = None;
    for message in Message::parse_stream(output.stdout.as_slice()) {
        match message? {
            Message::CompilerArtifact(made) if made.target.is_staticlib() => {
                archive = made.filenames.into_iter().next()
            }
            Message::CompilerArtifact(made)
                if !made.fresh && crates.iter().any(|it| it.name == made.target.name) =>
            {
                builder.reporter.status("Compiled", &format!("the crate {}", made.target.name));
            }
            Message::BuildScriptExecuted(script) => {
                let folders = script
                    .linked_paths
                    .iter()
                    .map(|path| path.as_str().split_once('=').map_or(path.as_str(), |it| it.1));
                built.flags.extend(folders.map(|folder| format!("-L{folder}").into()));
            }
            Message::CompilerMessage(said) if said.message.level == DiagnosticLevel::Error => {
                let place = said.target.is_staticlib().then(|| place_of(&said.message, &lines)).flatten();
                return Err(blame(packages, place, &said.message));
            }
            Message::CompilerMessage(said) => {
                let libraries = said
                    .message
                    .message
                    .strip_prefix("native-static-libs:")
                    .unwrap_or_default()
                    .split_whitespace();
                built.flags.extend(libraries.filter(|flag| !ALWAYS_LINKED.contains(flag)).map(Into::into));
            }
            _ => {}
        }
    }
    let said = || {
        format!("cannot build the native `crates`\n{}", String::from_utf8_lossy(&output.stderr).trim_end())
    };
    let archive = archive.filter(|_| output.status.success()).with_context(said)?;
    // Another build may have Cargo replace it before this one links.
    let kept = cache.path(Bucket::Native, &Key::of(Stamp::of(&archive))).with_extension("a");
    Cache::ensure(&kept, |made| Ok(fs_err::hard_link(&archive, made)?))?;
    built.inputs.push(kept);
    Ok(())
}

fn write_crate(folder: &Path, crates: &[Crate], root: &str) -> Result<()> {
    // A string of JSON is one of TOML too.
    let text = |value: &str| serde_json::Value::from(value);
    let dependency =
        |it: &Crate| format!("{} = {{ path = {} }}\n", text(&it.package), text(&it.folder.to_string_lossy()));
    let dependencies: String = crates.iter().map(dependency).collect();
    let manifest = format!(
        "[package]\nname = \"php-aot-adapters\"\nedition = \"2024\"\n\n[lib]\ncrate-type = [\"staticlib\"]\n\n[workspace]\n\n[dependencies]\n{dependencies}"
    );
    files::write_if_changed(&folder.join("Cargo.toml"), manifest)?;
    files::write_if_changed(&folder.join("src/lib.rs"), root)?;
    BRIDGE.files().try_for_each(|file| {
        files::write_if_changed(&folder.join("src/bridge").join(file.path()), file.contents())
    })?;
    // Cargo keeps the versions that it finds there, and adds what is missing.
    let lock = crates.iter().find_map(|it| std::fs::read(&it.lock).ok());
    lock.map_or(Ok(()), |lock| files::write(&folder.join("Cargo.lock"), lock))
}

/// It runs in the user's crate, whose `.cargo/config.toml` and `rust-toolchain.toml` then count.
fn command(builder: &Builder, generated: &Path, users: &Path) -> Result<Command> {
    let target = builder.toolchain.pack.target();
    let mut command = Command::new(cargo()?);
    command
        .current_dir(users)
        .args(["rustc", "--message-format=json", "--manifest-path"])
        .arg(generated.join("Cargo.toml"));
    command
        .arg("--target-dir")
        .arg(generated.join("target"))
        .args(builder.mode.optimize.then_some("--release"));
    if target.cross_triple().is_some() {
        command.arg(format!("--target={}-unknown-linux-gnu", target.processor()));
    }
    command.args(["--", "--print=native-static-libs"]);
    Ok(command)
}

fn place_of<'a>(said: &Diagnostic, lines: &[(String, Option<Place<'a>>)]) -> Option<Place<'a>> {
    let spans = said
        .spans
        .iter()
        .flat_map(|span| std::iter::successors(Some(span), |it| Some(&it.expansion.as_ref()?.span)));
    spans.filter(|span| span.file_name == "src/lib.rs").find_map(|span| lines.get(span.line_start - 1)?.1)
}

fn blame(packages: &[Package], place: Option<Place>, said: &Diagnostic) -> anyhow::Error {
    let mut declarations = packages.iter().flat_map(Package::declarations);
    match declarations
        .find(|it| place.is_some_and(|place| (place.file, place.line) == (it.place.file, it.place.line)))
    {
        Some(declaration) => declaration.disagrees(&said.message).into(),
        None => {
            Failure::new(format!("cannot build the native `crates`\n{}", said.to_string().trim_end())).into()
        }
    }
}
