//! The scratch folder in which other people's build systems run, and the log of what they say.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader, Read, Seek, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};

use anyhow::{Context, Result};
use php_aot_support::{Failure, Reporter, files, process};
use tempfile::TempDir;

use crate::{Builder, Target};

const SCRATCH_PREFIX: &str = "php-aot-pack-";
const SHOWN_LOG_LINES: usize = 25;

/// Each function has its own section, so that a program keeps only those that it reaches. Fortified builds
/// would call other names than the libc functions that the runtime replaces. `-no-pie` is here because
/// PHP's `configure` forgets LDFLAGS halfway.
const C_FLAGS: &str = "-O2 -fno-pie -no-pie -ffunction-sections -fdata-sections \
                       -fno-asynchronous-unwind-tables -U_FORTIFY_SOURCE";

pub(crate) struct Workshop<'a> {
    pub target: Target,
    jobs: usize,
    reporter: &'a dyn Reporter,
    /// Not in the cache, whose path may have a space in it, which `configure` scripts cannot bear.
    scratch: TempDir,
    log: fs_err::File,
    /// Where a part is gathered, beside the packs so that it can be renamed into one.
    unfinished: PathBuf,
}

impl<'a> Workshop<'a> {
    pub fn open(builder: &Builder<'a>, mut lock: &fs_err::File) -> Result<Self> {
        // The lock file names the scratch folder, so that the next build can clear up after a killed one.
        let mut abandoned = Vec::new();
        lock.read_to_end(&mut abandoned)?;
        let abandoned = Path::new(OsStr::from_bytes(&abandoned));
        if abandoned.file_name().is_some_and(|name| name.as_bytes().starts_with(SCRATCH_PREFIX.as_bytes())) {
            let _ = files::remove(abandoned);
        }
        let scratch = tempfile::Builder::new().prefix(SCRATCH_PREFIX).tempdir()?;
        lock.set_len(0)?;
        lock.rewind()?;
        lock.write_all(scratch.path().as_os_str().as_bytes())?;

        let pack = builder.id.folder()?;
        fs_err::os::unix::fs::symlink(pack.join("libraries"), scratch.path().join("libraries"))?;
        Ok(Self {
            target: builder.id.target,
            jobs: builder.jobs,
            reporter: builder.reporter,
            scratch,
            log: fs_err::File::create(pack.with_added_extension("log"))?,
            unfinished: pack.with_added_extension("unfinished"),
        })
    }

    pub fn folder(&self) -> &Path {
        self.scratch.path()
    }

    /// Has `fill` write a folder, which then appears at `destination` as a whole.
    pub fn make_part(&self, destination: &Path, fill: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        files::remove(&self.unfinished)?;
        fs_err::create_dir(&self.unfinished)?;
        fill(&self.unfinished).inspect_err(|_| drop(files::remove(&self.unfinished)))?;
        fs_err::create_dir_all(destination.parent().unwrap_or(destination))?;
        Ok(fs_err::rename(&self.unfinished, destination)?)
    }

    /// A command with none of the user's settings and no date, so that every machine builds the same.
    pub fn command(&self, program: impl AsRef<OsStr>, folder: &Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir(folder).stdin(Stdio::null()).env_clear();
        command.envs(std::env::var_os("PATH").map(|path| ("PATH", path))).env("TMPDIR", self.folder());
        command.envs([("LC_ALL", "C"), ("SOURCE_DATE_EPOCH", "1"), ("PKG_CONFIG", "false")]);
        command.env("CFLAGS", C_FLAGS);
        let tools = [("CC", "gcc"), ("AR", "ar"), ("RANLIB", "ranlib")];
        command.envs(tools.map(|(variable, tool)| (variable, self.target.tool(tool))));
        command
    }

    /// An Autoconf script, told of the target.
    pub fn configure(&self, script: &str, folder: &Path) -> Command {
        let mut command = self.command("sh", folder);
        command.arg(script).args(self.target.cross_triple().map(|triple| format!("--host={triple}")));
        command
    }

    pub fn run(&self, command: &mut Command) -> Result<()> {
        let child = self.logged(command)?.stdout(self.log.file().try_clone()?).status();
        self.check(command, child.with_context(|| process::cannot_run(command))?)
    }

    /// Runs `make`, with a bar that counts the files that it compiles.
    pub fn make(&self, folder: &Path, arguments: &[impl AsRef<OsStr>]) -> Result<()> {
        let make = || {
            let mut command = self.command("make", folder);
            // Patches and archives upset files' times, and the tools that would make them anew are not needed.
            command.args(["ACLOCAL=:", "AUTOCONF=:", "AUTOHEADER=:", "AUTOMAKE=:", "V=1"]).args(arguments);
            command
        };
        let plan = process::run(make().args(["--dry-run", "--keep-going"]))?.stdout;
        let total = String::from_utf8_lossy(&plan).lines().filter_map(compiled_file).count();
        let progress = self.reporter.progress("Compiling", total as u64);

        let mut command = make();
        self.logged(command.arg(format!("--jobs={}", self.jobs)))?.stdout(Stdio::piped());
        let mut child = command.spawn().with_context(|| process::cannot_run(&command))?;
        for line in BufReader::new(child.stdout.take().expect("it is piped")).split(b'\n') {
            let line = String::from_utf8_lossy(&line?).into_owned();
            writeln!(&self.log, "{line}")?;
            if let Some(file) = compiled_file(&line) {
                progress.advance(file);
            }
        }
        self.check(&command, child.wait()?)
    }

    /// Unpacks a tarball, less its top folder and PHP's tests, as the folder `name`.
    pub fn unpack(&self, tarball: &Path, name: &str) -> Result<PathBuf> {
        let folder = self.folder().join(name);
        fs_err::create_dir(&folder)?;
        let mut tar = self.command("tar", &folder);
        self.run(
            tar.args(["--no-same-owner", "--strip-components=1", "--exclude=*.phpt", "-xf"]).arg(tarball),
        )?;
        Ok(folder)
    }

    pub fn archive(&self, folder: &Path, objects: &[impl AsRef<OsStr>], archive: &Path) -> Result<()> {
        // `q` keeps objects that have the same name in different folders.
        self.run(self.command(self.target.tool("ar"), folder).arg("qcsD").arg(archive).args(objects))
    }

    fn logged<'c>(&self, command: &'c mut Command) -> Result<&'c mut Command> {
        writeln!(&self.log, "$ {command:?}")?;
        Ok(command.stderr(self.log.file().try_clone()?))
    }

    fn check(&self, command: &Command, status: ExitStatus) -> Result<()> {
        if status.success() {
            return Ok(());
        }
        let log = fs_err::read(self.log.path())?;
        let log = String::from_utf8_lossy(&log);
        let shortened = |line: &str| line.chars().take(200).collect::<String>();
        let mut end: Vec<_> = log.lines().rev().take(SHOWN_LOG_LINES).map(shortened).collect();
        end.reverse();
        let program = command.get_program().display();
        let message = format!("cannot build the pack: `{program}` failed ({status}), and the log ends:");
        let failure = Failure::new(format!("{message}\n  {}", end.join("\n  ")));
        Err(failure.with_hint(format!("the whole log is {}", self.log.path().display())).into())
    }
}

/// The name of the source file, if `line` is a command that compiles one.
fn compiled_file(line: &str) -> Option<&str> {
    // libtool repeats the command that it was given.
    if !line.contains(" -c ") || line.starts_with("libtool:") {
        return None;
    }
    line.split(' ').rfind(|word| word.ends_with(".c"))?.rsplit(['/', '`']).next()
}
