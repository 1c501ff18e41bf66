//! Starts a project as a copy of a published package.

use std::path::Path;

use anyhow::{Context, Result};
use php_aot_dependencies::{Options, Requirement, Session, best_first, first_for_platform};
use php_aot_installer::{Fetcher, ProjectGuard};
use php_aot_manifest::{Config, Object, Project};
use php_aot_package::{LinkKind, Package};
use php_aot_registry_client::Client;
use php_aot_repository::{Name, Platform, Repositories};
use php_aot_scripts::{NeedsComposer, Scripts, environment};
use php_aot_support::{Failure, Reporter, files};
use php_aot_versions::{Constraint, Stability};
use serde_json::{Value, json};

const EVENTS: [&str; 2] = ["post-root-package-install", "post-create-project-cmd"];

pub struct FromPackage<'a> {
    pub requirement: Requirement,
    /// The default is that of the requirement's version, else stable.
    pub stability: Option<Stability>,
    /// Definitions to look in, in place of the user's.
    pub repositories: Vec<Value>,
    /// Whether those go into the new manifest too.
    pub keeps_repositories: bool,
    pub keeps_git: bool,
    pub allows_http: bool,
    pub options: &'a Options,
    pub reporter: &'a dyn Reporter,
}

impl FromPackage<'_> {
    /// `folder` is absolute, and empty if it exists. Repositories' paths start at `cwd`.
    pub fn create(&self, cwd: &Path, folder: &Path) -> Result<()> {
        crate::check_vacant(folder)?;
        let existed = folder.exists();
        let package = self.fetch(cwd, folder)?;
        self.reporter
            .status("Created", &format!("{} from {package}", files::relative(cwd, folder).display()));
        let Err(mut error) = self.set_up(&package, folder) else { return Ok(()) };
        // Composer starts again from the beginning, in the same empty folder.
        if let Some(needs) = error.downcast_mut::<NeedsComposer>() {
            needs.folder = cwd.into();
            for entry in fs_err::read_dir(folder)? {
                files::remove(&entry?.path())?;
            }
            if !existed {
                fs_err::remove_dir(folder)?;
            }
        }
        Err(error)
    }

    fn fetch(&self, cwd: &Path, folder: &Path) -> Result<Package> {
        let mut config = Config::of_user()?;
        if self.allows_http {
            config.values.insert("secure-http".into(), false.into());
        }
        if !self.repositories.is_empty() {
            config.user_repositories =
                self.repositories.iter().cloned().chain([json!({"packagist.org": false})]).collect();
        }
        let client = &Client::new(&config, cwd, self.reporter)?.offline(self.options.offline);
        let layers = [&config.user_repositories, &Value::Null];
        let package = self.choose(&Repositories::new(layers, cwd.into(), client, self.reporter)?, &config)?;

        // The folder is filled only once the package is whole.
        let parent = folder.ancestors().find(|it| it.exists()).unwrap_or(cwd);
        let staging = tempfile::tempdir_in(parent)?;
        let copy = staging.path().join("package");
        let (prefer, reporter) = (self.options.install.prefer, self.reporter);
        Fetcher { client, config: &config, prefer, reporter }.copy(&package, &copy)?;
        fs_err::create_dir_all(folder)?;
        for entry in fs_err::read_dir(copy)? {
            let entry = entry?;
            if self.keeps_git || entry.file_name() != ".git" {
                fs_err::rename(entry.path(), folder.join(entry.file_name()))?;
            }
        }
        Ok(package)
    }

    fn choose(&self, repositories: &Repositories, config: &Config) -> Result<Package> {
        let (name, version) = (&self.requirement.name, self.requirement.constraint.as_deref().unwrap_or("*"));
        let implied = version.split_once('@').and_then(|(_, flag)| flag.parse().ok());
        let least = self.stability.or(implied).unwrap_or_else(|| Stability::of(version));
        let constraint = Constraint::parse(version).with_context(|| format!("bad constraint on {name}"))?;
        let releases = best_first(repositories, Name::new(name), &constraint, least, least)?;
        let is_released = !releases.is_empty();
        let platform = Platform::new(config.get("platform").as_object().unwrap_or(&Object::new()))?;
        if let Some(best) = first_for_platform(releases, &platform, &self.options.ignored)? {
            return best.package();
        }
        let (obstacle, hint): (String, String) = if is_released {
            ("runs on this PHP".into(), "install what it requires, or pass --ignore-platform-reqs".into())
        } else if let Some(near) = repositories.nearest_names(name).first() {
            ("was found".into(), format!("did you mean {near}?"))
        } else {
            (
                format!("was found that is at least {least}"),
                "check the name and the version, or pass --stability dev".into(),
            )
        };
        Err(Failure::new(format!("no release of {name} {version} {obstacle}")).with_hint(hint).into())
    }

    fn set_up(&self, package: &Package, folder: &Path) -> Result<()> {
        let folder = &fs_err::canonicalize(folder)?;
        let _guard = ProjectGuard::acquire(folder, self.reporter)?;
        self.adapt_manifest(package, &Project::load(folder)?)?;
        environment::set("COMPOSER_ROOT_VERSION", Some(package.pretty_version.clone().into()));
        let (enabled, dev) = (!self.options.no_scripts, !self.options.install.no_dev);
        // A script may change the manifest, so it is read again for each step.
        let fire = |event| {
            let scripts = Scripts { project: &Project::load(folder)?, reporter: self.reporter, enabled, dev };
            scripts.check(&EVENTS)?;
            scripts.fire(event)
        };
        fire(EVENTS[0])?;
        if !self.options.no_install {
            let mut project = Project::load(folder)?;
            project.manifest.package.version.get_or_insert_with(|| package.pretty_version.clone());
            Session::new(&project, self.options, self.reporter)?.install()?;
        }
        fire(EVENTS[1])
    }

    fn adapt_manifest(&self, package: &Package, project: &Project) -> Result<()> {
        let mut document = project.manifest.document.clone();
        // Without its history, the project no longer knows its own version.
        if !project.root.join(".git").exists() {
            use LinkKind::{Conflict, Provide, Replace, Require, RequireDev};
            for section in [Require, RequireDev, Conflict, Provide, Replace].map(LinkKind::key) {
                let links = project.manifest.composer.get(section).and_then(Value::as_object);
                for (name, _) in links.into_iter().flatten().filter(|(_, range)| *range == "self.version") {
                    document.set(&[section, name], package.pretty_version.as_str().into())?;
                }
            }
        }
        for definition in self.repositories.iter().rev().filter(|_| self.keeps_repositories) {
            php_aot_config::add_repository(&mut document, definition.clone())?;
            files::remove(&project.lock_path())?;
        }
        files::write_if_changed(&document.path, document.text)
    }
}
