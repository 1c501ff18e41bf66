//! The native code that a package calls, and the library that it can be built as.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

/// Where a package's `extra` has the same table as `[native]`.
pub const NATIVE_IN_EXTRA: [&str; 2] = ["php-aot", "native"];

/// The C, C++ and Rust that the project's stubs call. Paths start at the project's folder.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case", expecting = "a table")]
pub struct Native {
    /// C and C++ files to compile: files, folders, or patterns such as "native/*.c".
    pub sources: Vec<String>,
    /// The headers that declare what the stubs name, as `#include` would find them.
    pub headers: Vec<String>,
    /// Folders to search for headers.
    pub include: Vec<PathBuf>,
    /// Flags for compiling both C and C++.
    pub flags: Vec<String>,
    /// Flags for compiling C.
    pub c_flags: Vec<String>,
    /// Flags for compiling C++. The default standard is C++20.
    pub cxx_flags: Vec<String>,
    /// Flags for the linker, and objects or archives to link.
    pub link_flags: Vec<String>,
    /// System libraries, by their names for pkg-config, perhaps with a version: "zlib >= 1.2".
    pub libraries: Vec<String>,
    /// The folders of Rust crates.
    pub crates: Vec<PathBuf>,
    /// The packages whose native code may be built, which runs their code. `*` matches any text.
    pub allow: Vec<String>,
}

/// What `build --lib` makes.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct Library {
    /// The name of the library, which starts each of its names in C. The default is the project's.
    pub name: Option<String>,
    /// The script that runs when the host starts PHP. The default is the autoloader.
    pub path: Option<PathBuf>,
}
