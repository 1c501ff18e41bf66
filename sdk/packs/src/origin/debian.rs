//! Debian's source packages, through the mirror that the machine's apt uses. apt checks them against the
//! archive's signed index. It runs on a state folder of its own, so it needs no root and changes nothing.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, anyhow};
use php_aot_support::{Reporter, files, process};

use super::{Fetched, Release};

const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";

const SUITES: [&str; 9] =
    ["bullseye", "bookworm", "trixie", "forky", "sid", "oldstable", "stable", "testing", "unstable"];

/// The hooks belong to the system's own index.
const SETTINGS: &str = r#"
Acquire::Retries "2";
Acquire::Languages "none";
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
"#;

pub(super) struct Debian<'a> {
    /// The ending of a suite's name, and the archive that has such suites.
    pockets: Vec<(&'static str, String)>,
    folder: &'a Path,
    reporter: &'a dyn Reporter,
}

impl<'a> Debian<'a> {
    pub fn of_this_machine(folder: &'a Path, reporter: &'a dyn Reporter) -> Option<Self> {
        let mut list = Command::new("apt-get");
        list.args(["indextargets", "--no-release-info", "--format", "$(RELEASE) $(COMPONENT) $(REPO_URI)"]);
        let pockets = pockets(&process::read_text(&mut list).ok()?);
        (!pockets.is_empty() && Path::new(KEYRING).exists()).then_some(Self { pockets, folder, reporter })
    }

    pub fn fetch(&self, release: &Release) -> Result<Fetched> {
        let state = self.index(release.suite)?;
        let mut problem = anyhow!("{} has no such package", release.suite);
        // A mirror may list a version whose files it does not have yet.
        for version in versions(&state, release.package)? {
            let part =
                |option, name| self.download(&state, &format!("{}={version}", release.package), option, name);
            match part("--tar-only", ".orig.tar.") {
                Ok(tarball) => {
                    self.reporter.status("Downloaded", &format!("{} {version} from Debian", release.package));
                    // Debian fixes PHP by taking its next release, and a library by patching it.
                    let patches = (!release.is_php()).then(|| part("--diff-only", ".debian.tar."));
                    let patches = patches.transpose().unwrap_or_else(|error| {
                        self.reporter
                            .warn(&format!("{} goes without Debian's fixes: {error:#}", release.package));
                        None
                    });
                    return Ok(Fetched { version, tarball, patches });
                }
                Err(error) => problem = error,
            }
        }
        Err(problem)
    }

    /// Gives the state folder for `suite`, with its index fetched.
    fn index(&self, suite: &str) -> Result<PathBuf> {
        let state = self.folder.join(format!("apt-{suite}"));
        if !state.join("updated").exists() {
            let line = |(ending, archive): &(&str, String)| {
                format!("deb-src [signed-by={KEYRING}] {archive} {suite}{ending} main\n")
            };
            files::write(&state.join("sources.list"), self.pockets.iter().map(line).collect::<String>())?;
            files::write(&state.join("apt.conf"), SETTINGS)?;
            fs_err::create_dir_all(state.join("lists/partial"))?;
            process::read(apt("apt-get", &state).arg("update"))?;
            files::write(&state.join("updated"), "")?;
        }
        Ok(state)
    }

    /// Downloads some of a package's files, and gives the one that has `name` in its name.
    fn download(&self, state: &Path, package: &str, option: &str, name: &str) -> Result<PathBuf> {
        let folder = tempfile::tempdir_in(self.folder)?.keep();
        let mut source = apt("apt-get", state);
        source.args(["source", "--download-only", "--only-source", option, package]).current_dir(&folder);
        let output = process::run(&mut source)?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            return Err(anyhow!("{}", said.lines().find(|line| line.starts_with("E:")).unwrap_or(&said)));
        }
        let mut paths = fs_err::read_dir(folder)?.flatten().map(|file| file.path());
        let is_wanted = |path: &PathBuf| {
            path.file_name().unwrap_or_default().to_string_lossy().contains(name)
                && path.extension().is_some_and(|extension| extension != "asc")
        };
        paths.find(is_wanted).with_context(|| format!("{package} has no {name}* file"))
    }
}

fn apt(program: &str, state: &Path) -> Command {
    let mut command = Command::new(program);
    command.env("LC_ALL", "C").args(["-qq", "--config-file"]).arg(state.join("apt.conf"));
    let paths = [("Etc::sourcelist", "sources.list"), ("State::lists", "lists"), ("Cache", "")];
    command.args(paths.map(|(key, name)| format!("-oDir::{key}={}", state.join(name).display())));
    command.args(["-oDir::Etc::sourceparts=/dev/null", "-oDir::State::status=/dev/null"]);
    command
}

/// The newest comes first.
fn versions(state: &Path, package: &str) -> Result<Vec<String>> {
    let records = process::read_text(apt("apt-cache", state).args(["showsrc", "--only-source", package]))?;
    let mut versions: Vec<_> =
        records.lines().filter_map(|line| line.strip_prefix("Version: ")).map(String::from).collect();
    versions.sort_by(|left, right| deb_version::compare_versions(right, left));
    versions.dedup();
    Ok(versions)
}

/// Picks Debian's archives out of lines of a suite, a component and an address.
fn pockets(index_targets: &str) -> Vec<(&'static str, String)> {
    let archive_of = |ending: &'static str| {
        let archives = index_targets.lines().filter_map(|line| {
            let [suite, "main", archive] = line.split(' ').collect::<Vec<_>>()[..] else { return None };
            SUITES.contains(&suite.strip_suffix(ending)?).then_some(archive)
        });
        // Other people's archives borrow the names of Debian's suites.
        let likeliest = archives.min_by_key(|archive| !archive.ends_with(&format!("/debian{ending}/")));
        Some((ending, likeliest?.to_owned()))
    };
    ["", "-security"].into_iter().map_while(archive_of).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn debians_archives_are_told_from_others() {
        let listed = "bookworm main https://php.example/php/\n\
                      bookworm-updates main http://mirror.example/debian/\n\
                      bookworm main http://mirror.example/debian/\n\
                      bookworm-security main http://security.example/";
        let expected = [("", "http://mirror.example/debian/"), ("-security", "http://security.example/")];
        assert_eq!(pockets(listed), expected.map(|(ending, archive)| (ending, archive.to_owned())));
        assert!(pockets("noble main http://mirror.example/ubuntu/").is_empty());
    }
}
