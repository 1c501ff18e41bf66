//! The C libraries, each with as little as PHP's extensions need, and with no code that loads plugins.

use std::path::{Path, PathBuf};

use anyhow::Result;
use php_aot_support::{Failure, files, process};

use crate::catalog::Library;
use crate::origin::Fetched;
use crate::workshop::Workshop;

/// What a recipe leaves, by paths in the source folder.
struct Products {
    archives: &'static [&'static str],
    /// Files, and folders of them.
    headers: &'static [&'static str],
    licence: &'static str,
}

pub(crate) fn build_library(
    workshop: &Workshop,
    library: Library,
    source: &Fetched,
    out: &Path,
) -> Result<()> {
    let folder = &workshop.unpack(&source.tarball, library.name())?;
    if let Some(patches) = &source.patches {
        apply_fixes(workshop, folder, &workshop.unpack(patches, &format!("{}-debian", library.name()))?)?;
    }
    let recipe = match library {
        Library::Curl => curl,
        Library::Libxml2 => libxml2,
        Library::Oniguruma => oniguruma,
        Library::OpenSsl => openssl,
        Library::Sqlite => sqlite,
        Library::Zlib => zlib,
    };
    let products = recipe(workshop, folder)?;
    for (kind, paths) in [("lib", products.archives), ("include", products.headers)] {
        for path in paths.iter().map(Path::new) {
            files::copy_all(&folder.join(path), &out.join(kind).join(path.file_name().unwrap_or_default()))?;
        }
    }
    files::copy_all(&folder.join(products.licence), &out.join("LICENSE"))
}

/// Applies those of Debian's patches that change C code, which is how its security fixes come. The others
/// fit the build system to Debian.
fn apply_fixes(workshop: &Workshop, folder: &Path, debian: &Path) -> Result<()> {
    let patches = debian.join("patches");
    let series = files::read_if_present(&patches.join("series"))?.unwrap_or_default();
    let series = String::from_utf8_lossy(&series);
    for name in series.lines().filter_map(|line| line.split('#').next()?.split_whitespace().next()) {
        let patch = patches.join(name);
        if changes_c_code(&String::from_utf8_lossy(&fs_err::read(&patch)?)) {
            workshop.run(
                workshop.command("patch", folder).args(["--batch", "--strip=1", "--input"]).arg(patch),
            )?;
        }
    }
    Ok(())
}

fn changes_c_code(patch: &str) -> bool {
    let mut changed = patch.lines().filter_map(|line| line.strip_prefix("+++ ")?.split_whitespace().next());
    changed.any(|file| file.ends_with(".c") || file.ends_with(".h"))
}

fn zlib(workshop: &Workshop, folder: &Path) -> Result<Products> {
    workshop.run(workshop.command("sh", folder).args(["./configure", "--static"]))?;
    workshop.make(folder, &["libz.a"])?;
    Ok(Products { archives: &["libz.a"], headers: &["zlib.h", "zconf.h"], licence: "LICENSE" })
}

fn libxml2(workshop: &Workshop, folder: &Path) -> Result<Products> {
    let left_out =
        ["debug", "ftp", "http", "icu", "lzma", "modules", "python", "readline", "threads", "zlib"];
    let mut configure = workshop.configure("./configure", folder);
    configure.args(["--disable-shared", "--sysconfdir=/etc"]);
    workshop.run(configure.args(left_out.map(|name| format!("--without-{name}"))))?;
    workshop.make(folder, &["libxml2.la"])?;
    Ok(Products { archives: &[".libs/libxml2.a"], headers: &["include/libxml"], licence: "Copyright" })
}

fn openssl(workshop: &Workshop, folder: &Path) -> Result<Products> {
    let left_out = [
        "apps", "cmp", "comp", "ct", "docs", "dso", "dtls", "engine", "legacy", "module", "pic", "quic",
        "shared", "srp", "tests", "ts",
    ];
    let mut configure = workshop.command("perl", folder);
    configure.args([
        "./Configure",
        &format!("linux-{}", workshop.target.processor()),
        "--openssldir=/etc/ssl",
    ]);
    workshop.run(configure.args(left_out.map(|name| format!("no-{name}"))))?;
    workshop.make(folder, &["build_libs"])?;
    Ok(Products {
        archives: &["libssl.a", "libcrypto.a"],
        headers: &["include/openssl"],
        licence: "LICENSE.txt",
    })
}

fn curl(workshop: &Workshop, folder: &Path) -> Result<Products> {
    let disabled = [
        "dict", "docs", "gopher", "ipfs", "ldap", "manual", "mqtt", "rtsp", "shared", "smb", "telnet", "tftp",
    ];
    let left_out = ["brotli", "ca-bundle", "ca-path", "libidn2", "libpsl", "librtmp", "nghttp2", "zstd"];
    let libraries = workshop.folder().join("libraries");
    let mut configure = workshop.configure("./configure", folder);
    configure.args(disabled.map(|name| format!("--disable-{name}")));
    configure.args(left_out.map(|name| format!("--without-{name}")));
    configure
        .args(["openssl", "zlib"].map(|name| format!("--with-{name}={}", libraries.join(name).display())));
    // With no path of its own it asks OpenSSL, and so finds the certificates of the machine that runs it.
    workshop.run(configure.arg("--with-ca-fallback"))?;
    workshop.make(&folder.join("lib"), &["libcurl.la"])?;
    Ok(Products { archives: &["lib/.libs/libcurl.a"], headers: &["include/curl"], licence: "COPYING" })
}

fn sqlite(workshop: &Workshop, folder: &Path) -> Result<Products> {
    // The maker's tarball has the one big source file ready. Debian's has the scripts that make it.
    if !folder.join("sqlite3.c").exists() {
        process::find("tclsh").ok_or_else(|| {
            Failure::new("building SQLite from Debian's source needs tclsh").with_hint("apt install tcl")
        })?;
        let mut configure = workshop.command("sh", folder);
        workshop.run(configure.args(["./configure", "--disable-tcl"]).env("CC", "gcc"))?;
        workshop.run(workshop.command("make", folder).arg("sqlite3.c"))?;
    }
    let enabled = ["COLUMN_METADATA", "FTS3", "FTS4", "FTS5", "MATH_FUNCTIONS", "RTREE"];
    let enabled = enabled.map(|name| format!("-DSQLITE_ENABLE_{name} ")).concat();
    let defines = format!("{enabled} -DSQLITE_OMIT_LOAD_EXTENSION -DSQLITE_USE_URI -DHAVE_USLEEP");
    compile_and_archive(workshop, folder, &["sqlite3.o".into()], &defines, "libsqlite3.a")?;
    fs_err::write(
        folder.join("NOTICE"),
        "SQLite is in the public domain: https://sqlite.org/copyright.html\n",
    )?;
    Ok(Products { archives: &["libsqlite3.a"], headers: &["sqlite3.h"], licence: "NOTICE" })
}

/// Debian's tarball has no `configure`, and there is little for one to find out.
fn oniguruma(workshop: &Workshop, folder: &Path) -> Result<Products> {
    let source = folder.join("src");
    let headers =
        ["ALLOCA", "INTTYPES", "STDINT", "SYS_TYPES", "UNISTD"].map(|name| format!("HAVE_{name}_H 1"));
    let sizes = ["INT 4", "LONG 8", "LONG_LONG 8", "VOIDP 8"].map(|size| format!("SIZEOF_{size}"));
    let config: String = headers.iter().chain(&sizes).map(|fact| format!("#define {fact}\n")).collect();
    fs_err::write(source.join("config.h"), config)?;

    let makefile = fs_err::read_to_string(source.join("Makefile.am"))?.replace("\\\n", " ");
    let sources = makefile.lines().filter_map(|line| line.strip_prefix("libonig_la_SOURCES"));
    let sources = sources.flat_map(str::split_whitespace).filter(|name| name.ends_with(".c"));
    let objects: Vec<_> = sources.map(|name| Path::new(name).with_extension("o")).collect();
    compile_and_archive(workshop, &source, &objects, "-I.", "libonig.a")?;
    Ok(Products {
        archives: &["src/libonig.a"],
        headers: &["src/oniguruma.h", "src/oniggnu.h"],
        licence: "COPYING",
    })
}

/// Compiles by the rules that are built into `make`.
fn compile_and_archive(
    workshop: &Workshop,
    folder: &Path,
    objects: &[PathBuf],
    defines: &str,
    archive: &str,
) -> Result<()> {
    let options = ["--file=/dev/null".into(), format!("CPPFLAGS={defines}").into()];
    workshop.make(folder, &[&options, objects].concat())?;
    workshop.archive(folder, objects, archive.as_ref())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_patch_to_c_code_counts_as_a_fix() {
        assert!(changes_c_code("--- a/tree.c\n+++ b/tree.c\t2025-01-01\n@@ -1 +1 @@\n"));
        assert!(!changes_c_code("Build lib/url.c twice\n--- a/Makefile.am\n+++ b/Makefile.am\n"));
    }
}
