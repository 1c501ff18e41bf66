//! The keys that `config` knows: where each is kept, what it takes, and its default.

use anyhow::{Context, Result, bail, ensure};
use php_aot_support::{Failure, nearest};
use serde_json::{Value, json};

use self::Kind::{Choice, Fields, Flag, FlagOr, Free, List, Number, OneOrMany, Sentence, Text};

/// How the words of the command line become a value.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Flag,
    /// A flag, or this word.
    FlagOr(&'static str),
    Choice(&'static [&'static str]),
    Number,
    Text,
    /// All the words, joined.
    Sentence,
    List,
    OneOrMany,
    /// An object with a word for each of these members.
    Fields(&'static [&'static str]),
    /// Text, `true` or `false`.
    Free,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Section {
    /// Under `config`, in the manifest or the user's `config.json`.
    Config,
    /// At the top of the manifest.
    Package,
    /// In `auth.json`.
    Auth,
}

const ORIGINS: Kind = Choice(&["dist", "source", "auto"]);
const VERDICTS: Kind = Choice(&["ignore", "report", "fail"]);

/// Names with their kind, and their default as JSON. A `*` stands for the rest of a key. Those from
/// `archive-dir` on are only Composer's, which may share the file.
const CONFIG: &[(&str, Kind, &str)] = &[
    ("allow-missing-requirements", Flag, "false"),
    ("allow-plugins", Flag, "{}"),
    ("allow-plugins.*", Flag, ""),
    ("apcu-autoloader", Flag, "false"),
    ("audit.abandoned", VERDICTS, ""),
    ("audit.block-abandoned", Flag, ""),
    ("audit.block-insecure", Flag, ""),
    ("audit.ignore", List, ""),
    ("audit.ignore-abandoned", List, ""),
    ("audit.ignore-severity", List, ""),
    ("audit.ignore-unreachable", Flag, ""),
    ("autoloader-suffix", Text, "null"),
    ("bin-dir", Text, ""),
    ("bump-after-update", Free, "false"),
    ("cafile", Text, "null"),
    ("capath", Text, "null"),
    ("classmap-authoritative", Flag, "false"),
    ("disable-tls", Flag, "false"),
    ("discard-changes", FlagOr("stash"), "false"),
    ("lock", Flag, "true"),
    ("optimize-autoloader", Flag, "false"),
    ("platform.*", Free, ""),
    ("platform-check", FlagOr("php-only"), "\"php-only\""),
    ("policy", Flag, ""),
    ("policy.*", Free, ""),
    ("preferred-install", ORIGINS, "\"dist\""),
    ("preferred-install.*", ORIGINS, ""),
    ("prepend-autoloader", Flag, "true"),
    ("process-timeout", Number, "0"),
    ("secure-http", Flag, "true"),
    ("sort-packages", Flag, "false"),
    ("update-with-minimal-changes", Flag, "false"),
    ("use-include-path", Flag, "false"),
    ("vendor-dir", Text, ""),
    ("archive-dir", Text, ""),
    ("archive-format", Text, ""),
    ("bin-compat", Choice(&["auto", "full", "proxy"]), ""),
    ("cache-dir", Text, ""),
    ("cache-files-dir", Text, ""),
    ("cache-files-maxsize", Text, ""),
    ("cache-files-ttl", Number, ""),
    ("cache-repo-dir", Text, ""),
    ("cache-ttl", Number, ""),
    ("cache-vcs-dir", Text, ""),
    ("data-dir", Text, ""),
    ("github-domains", List, ""),
    ("github-expose-hostname", Flag, ""),
    ("github-protocols", List, ""),
    ("gitlab-domains", List, ""),
    ("gitlab-protocol", Choice(&["git", "http", "https"]), ""),
    ("htaccess-protect", Flag, ""),
    ("notify-on-install", Flag, ""),
    ("source-fallback", Flag, ""),
    ("store-auths", FlagOr("prompt"), ""),
    ("use-github-api", Flag, ""),
    ("use-parent-dir", FlagOr("prompt"), ""),
];

const PACKAGE: &[(&str, Kind, &str)] = &[
    ("description", Text, "\"\""),
    ("extra.*", Text, ""),
    ("homepage", Text, "\"\""),
    ("keywords", List, "[]"),
    ("license", List, "[]"),
    ("minimum-stability", Choice(&["stable", "RC", "beta", "alpha", "dev"]), "\"stable\""),
    ("name", Text, ""),
    ("prefer-stable", Flag, "false"),
    ("scripts.*", OneOrMany, ""),
    ("suggest.*", Sentence, ""),
    ("type", Text, "\"library\""),
    ("version", Text, ""),
];

const AUTH: &[(&str, Kind, &str)] = &[
    ("bearer.*", Text, ""),
    ("bitbucket-oauth.*", Fields(&["consumer-key", "consumer-secret"]), ""),
    ("custom-headers.*", List, ""),
    ("github-oauth.*", Text, ""),
    ("gitlab-oauth.*", Text, ""),
    ("gitlab-token.*", Text, ""),
    ("http-basic.*", Fields(&["username", "password"]), ""),
];

fn all() -> impl Iterator<Item = (Section, &'static (&'static str, Kind, &'static str))> {
    let sections = [(Section::Config, CONFIG), (Section::Package, PACKAGE), (Section::Auth, AUTH)];
    sections.into_iter().flat_map(|(section, keys)| keys.iter().map(move |key| (section, key)))
}

/// The keys of a section that have a default, with it.
pub(crate) fn defaults(wanted: Section) -> impl Iterator<Item = (String, Value)> {
    let keys = all().filter(move |(section, _)| *section == wanted);
    keys.filter_map(|(_, (name, _, default))| Some((name.to_string(), default.parse().ok()?)))
}

/// The section of every key that starts with the same word as `name`.
pub(crate) fn section_of(name: &str) -> Option<Section> {
    let group = |name: &'_ str| name.split('.').next().map(str::to_owned);
    all().find(|(_, (known, ..))| group(known) == group(name)).map(|(section, _)| section)
}

/// The way to a key within its section. Names of hosts and packages have dots of their own.
pub(crate) fn path_of(name: &str) -> Vec<&str> {
    let is_nested = name.starts_with("extra.") || name.starts_with("policy.");
    name.splitn(if is_nested { 3 } else { 2 }, '.').collect()
}

pub(crate) fn unknown(name: &str) -> Failure {
    let guess =
        nearest(name, all().map(|(_, (known, ..))| *known)).first().map(|it| format!("did you mean `{it}`?"));
    Failure::new(format!("there is no setting `{name}`"))
        .with_hint(guess.unwrap_or_else(|| "`php-aot config --list` lists the settings".into()))
}

/// The value that `words` give the key `name`.
pub(crate) fn value_of(name: &str, words: &[String]) -> Result<Value> {
    let matches = |known: &str| match known.strip_suffix('*') {
        Some(group) => name.len() > group.len() && name.starts_with(group),
        None => name == known,
    };
    let (_, &(_, kind, _)) = all().find(|(_, (known, ..))| matches(known)).ok_or_else(|| unknown(name))?;
    let is_deploy_token = name.starts_with("gitlab-token.") && words.len() == 2;
    let kind = if is_deploy_token { Fields(&["username", "token"]) } else { kind };
    kind.read(words).with_context(|| format!("cannot set `{name}`"))
}

impl Kind {
    /// The errors do not repeat the words, which may be secrets.
    fn read(self, words: &[String]) -> Result<Value> {
        Ok(match (self, words) {
            (List, _) | (OneOrMany, [_, _, ..]) => json!(words),
            (Sentence, _) => words.join(" ").into(),
            (Fields(names), _) => {
                ensure!(names.len() == words.len(), "it takes these values: {}", names.join(", "));
                names.iter().copied().zip(words.iter().cloned()).collect()
            }
            (_, [word]) => self.read_one(word)?,
            _ => bail!("it takes one value; quote one that has spaces"),
        })
    }

    fn read_one(self, word: &str) -> Result<Value> {
        Ok(match (self, word) {
            (Flag | FlagOr(_), "true" | "1") | (Free, "true") => true.into(),
            (Flag | FlagOr(_), "false" | "0") | (Free, "false") => false.into(),
            (Flag, _) => bail!("it takes true or false"),
            (FlagOr(other), _) if word != other => bail!("it takes true, false or {other}"),
            (Choice(choices), _) => {
                let chosen = choices.iter().copied().find(|choice| choice.eq_ignore_ascii_case(word));
                chosen.with_context(|| format!("it takes one of {}", choices.join(", ")))?.into()
            }
            (Number, _) => word.parse::<u64>().ok().context("it takes a whole number")?.into(),
            _ => word.into(),
        })
    }
}
