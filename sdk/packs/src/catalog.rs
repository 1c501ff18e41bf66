//! The extensions that a static pack can have, and the C libraries under them.

use php_aot_support::Failure;

/// The extensions that PHP cannot be without.
pub const CORE: [&str; 9] =
    ["core", "date", "pcre", "hash", "json", "random", "reflection", "spl", "standard"];

/// What a program has unless its manifest says otherwise: those that ordinary scripts take for granted.
pub const DEFAULTS: [&str; 6] = ["ctype", "filter", "iconv", "mbstring", "posix", "tokenizer"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Library {
    // Each comes before those that it needs, as a linker wants them.
    Curl,
    Libxml2,
    Oniguruma,
    OpenSsl,
    Sqlite,
    Zlib,
}

impl Library {
    pub fn name(self) -> &'static str {
        match self {
            Self::Curl => "curl",
            Self::Libxml2 => "libxml2",
            Self::Oniguruma => "oniguruma",
            Self::OpenSsl => "openssl",
            Self::Sqlite => "sqlite",
            Self::Zlib => "zlib",
        }
    }

    /// The names of its archives, as `-l` takes them.
    pub fn archives(self) -> &'static [&'static str] {
        match self {
            Self::Curl => &["curl"],
            Self::Libxml2 => &["xml2"],
            Self::Oniguruma => &["onig"],
            Self::OpenSsl => &["ssl", "crypto"],
            Self::Sqlite => &["sqlite3"],
            Self::Zlib => &["z"],
        }
    }
}

/// Extensions that are always configured together, so that what each becomes does not depend on which
/// others were wanted with it.
#[derive(Debug, PartialEq)]
pub(crate) struct Family {
    pub name: &'static str,
    pub options: &'static [&'static str],
    /// In the linker's order.
    pub libraries: &'static [Library],
    /// Each after those that it needs.
    members: &'static [(&'static str, &'static [&'static str])],
}

/// The core is configured with these, since they need nothing.
pub(crate) static PLAIN: Family = Family {
    name: "php",
    options: &[
        "--enable-bcmath",
        "--enable-calendar",
        "--enable-ctype",
        "--enable-exif",
        "--enable-fileinfo",
        "--enable-filter",
        "--enable-ftp",
        "--with-iconv",
        "--enable-pcntl",
        "--enable-pdo",
        "--enable-phar",
        "--enable-posix",
        "--enable-session",
        "--enable-shmop",
        "--enable-sockets",
        "--enable-sysvmsg",
        "--enable-sysvsem",
        "--enable-sysvshm",
        "--enable-tokenizer",
    ],
    libraries: &[],
    members: &[
        ("bcmath", &[]),
        ("calendar", &[]),
        ("ctype", &[]),
        ("exif", &[]),
        ("fileinfo", &[]),
        ("filter", &[]),
        ("ftp", &[]),
        ("iconv", &[]),
        ("pcntl", &[]),
        ("pdo", &[]),
        ("phar", &[]),
        ("posix", &[]),
        ("session", &[]),
        ("shmop", &[]),
        ("sockets", &[]),
        ("sysvmsg", &[]),
        ("sysvsem", &[]),
        ("sysvshm", &[]),
        ("tokenizer", &[]),
    ],
};

pub(crate) static FAMILIES: [&Family; 8] = [
    &PLAIN,
    &Family {
        name: "mbstring",
        options: &["--enable-mbstring"],
        libraries: &[Library::Oniguruma],
        members: &[("mbstring", &[])],
    },
    &Family {
        name: "zlib",
        options: &["--with-zlib"],
        libraries: &[Library::Zlib],
        members: &[("zlib", &[])],
    },
    &Family {
        name: "xml",
        options: &[
            "--with-libxml",
            "--enable-dom",
            "--enable-simplexml",
            "--enable-xml",
            "--enable-xmlreader",
            "--enable-xmlwriter",
        ],
        libraries: &[Library::Libxml2],
        members: &[
            ("libxml", &[]),
            ("dom", &["libxml"]),
            ("simplexml", &["libxml"]),
            ("xml", &["libxml"]),
            ("xmlreader", &["libxml", "dom"]),
            ("xmlwriter", &["libxml"]),
        ],
    },
    &Family {
        name: "openssl",
        options: &["--with-openssl"],
        libraries: &[Library::OpenSsl],
        members: &[("openssl", &[])],
    },
    &Family {
        name: "curl",
        options: &["--with-curl"],
        libraries: &[Library::Curl, Library::OpenSsl, Library::Zlib],
        members: &[("curl", &[])],
    },
    &Family {
        name: "sqlite",
        options: &["--enable-pdo", "--with-pdo-sqlite", "--with-sqlite3"],
        libraries: &[Library::Sqlite],
        members: &[("pdo_sqlite", &["pdo"]), ("sqlite3", &[])],
    },
    &Family {
        name: "mysql",
        options: &["--enable-pdo", "--with-pdo-mysql", "--with-mysqli", "--with-openssl", "--with-zlib"],
        libraries: &[Library::OpenSsl, Library::Zlib],
        members: &[("mysqlnd", &["openssl"]), ("mysqli", &["mysqlnd"]), ("pdo_mysql", &["mysqlnd", "pdo"])],
    },
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extension {
    pub name: &'static str,
    pub needs: &'static [&'static str],
    pub(crate) family: &'static Family,
}

/// Each comes after those that it needs.
pub fn extensions() -> impl DoubleEndedIterator<Item = Extension> {
    FAMILIES
        .into_iter()
        .flat_map(|family| family.members.iter().map(move |&(name, needs)| Extension { name, needs, family }))
}

/// The named extensions and those that they need. Names of the core, and unknown ones, add nothing.
pub fn with_needs<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<Extension> {
    let mut wanted: Vec<_> = names.into_iter().collect();
    for extension in extensions().rev() {
        if wanted.contains(&extension.name) {
            wanted.extend(extension.needs);
        }
    }
    extensions().filter(|extension| wanted.contains(&extension.name)).collect()
}

pub fn has(name: &str) -> bool {
    CORE.contains(&name) || extensions().any(|extension| extension.name == name)
}

/// Fails, naming them all, if a pack cannot have some of these extensions. Each comes with who requires it.
pub fn check<'a>(required: impl Iterator<Item = (&'a str, &'a str)>) -> Result<(), Failure> {
    let lacking = required.filter(|(name, _)| !has(name));
    let lacking: Vec<_> = lacking.map(|(name, by)| format!("ext-{name}, which {by} requires")).collect();
    if lacking.is_empty() {
        return Ok(());
    }
    let mut known: Vec<_> = extensions().map(|extension| extension.name).collect();
    known.sort_unstable();
    let failure = Failure::new(format!("a static PHP cannot have {}", lacking.join("; nor ")));
    Err(failure.with_hint(format!("it can have {}", known.join(", "))))
}

/// The symbols by which PHP is told of the core's extensions and of these.
pub fn module_symbols(extensions: &[Extension]) -> Vec<String> {
    let names = CORE[1..].iter().copied().chain(extensions.iter().map(|extension| extension.name));
    let symbol = |name| match name {
        "standard" => "basic_functions_module".into(),
        "ftp" | "zlib" => format!("php_{name}_module_entry"),
        _ => format!("{name}_module_entry"),
    };
    names.map(symbol).collect()
}

/// In the linker's order.
pub(crate) fn libraries_of(extensions: &[Extension]) -> Vec<Library> {
    let mut libraries: Vec<_> =
        extensions.iter().flat_map(|extension| extension.family.libraries).copied().collect();
    libraries.sort();
    libraries.dedup();
    libraries
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_extension_follows_its_needs() {
        let mut earlier = Vec::new();
        for extension in extensions() {
            assert!(extension.needs.iter().all(|need| earlier.contains(need)), "{}", extension.name);
            earlier.push(extension.name);
        }
    }

    #[test]
    fn needs_are_followed_down_to_the_libraries() {
        let chosen = with_needs(["pdo_mysql", "json"]);
        let names: Vec<_> = chosen.iter().map(|extension| extension.name).collect();
        assert_eq!(names, ["pdo", "openssl", "mysqlnd", "pdo_mysql"]);
        assert_eq!(libraries_of(&chosen), [Library::OpenSsl, Library::Zlib]);
    }
}
