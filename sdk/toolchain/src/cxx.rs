//! The C++ compiler, and the flags that everything is compiled with.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use php_aot_packs::Target;
use php_aot_support::{Failure, process, variable};

use crate::{Key, Stamp};

/// Zend's errors are not C++ exceptions, its values alias freely, and PHP never fuses `a * b + c`.
const LANGUAGE_FLAGS: [&str; 5] =
    ["-std=c++20", "-fno-exceptions", "-fno-rtti", "-fno-strict-aliasing", "-ffp-contract=off"];

/// A library shows its host only its exports, and `objcopy` could not hide a unique symbol.
const LIBRARY_FLAGS: [&str; 4] =
    ["-fPIC", "-fno-semantic-interposition", "-fno-gnu-unique", "-DPHP_AOT_LIBRARY"];

const SANITIZER_FLAGS: [&str; 4] =
    ["-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-fno-omit-frame-pointer", "-g1"];

/// Generated functions are long and full of calls, where these analyses take much time and find little. Their slow paths
/// are rarer than GCC would take them to be, and should cost the fast ones no registers. PHP code sees neither `errno`
/// nor floating-point traps.
const OPTIMIZING_FLAGS: &[&str] = &[
    "-O2",
    "-fno-gcse",
    "-fno-ipa-icf",
    "-fno-ipa-modref",
    "-fno-math-errno",
    "-fno-plt",
    "-fno-schedule-insns2",
    "-fno-trapping-math",
    "-fno-tree-pta",
    "-fno-tree-slp-vectorize",
    "-funswitch-loops",
    "--param=max-inline-insns-single=200",
    "--param=builtin-expect-probability=99",
    "--param=dse-max-alias-queries-per-store=16",
    "--param=ipa-max-aa-steps=500",
    "--param=sccvn-max-alias-queries-per-access=50",
];

/// These follow the others. `-O1` alone would not keep slow paths out of the way.
const HURRYING_FLAGS: &[&str] = &[
    "-O1",
    "-fno-unswitch-loops",
    "-foptimize-sibling-calls",
    "-freorder-blocks-algorithm=stc",
    "-freorder-blocks-and-partition",
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Mode {
    pub optimize: bool,
    /// It optimises less, in two thirds of the time.
    pub hurries: bool,
    /// With AddressSanitizer and UBSan.
    pub sanitize: bool,
    pub is_library: bool,
}

impl Mode {
    pub(crate) fn sanitizer_flags(self) -> &'static [&'static str] {
        if self.sanitize { &SANITIZER_FLAGS } else { &[] }
    }

    /// Those that all code in one link has to share.
    pub fn link_wide_flags(self) -> Vec<&'static str> {
        [if self.is_library { &LIBRARY_FLAGS[..] } else { &["-fno-pie"] }, self.sanitizer_flags()].concat()
    }

    pub(crate) fn flags(self) -> Vec<&'static str> {
        [
            &LANGUAGE_FLAGS[..],
            if self.optimize { OPTIMIZING_FLAGS } else { &["-O0"] },
            if self.hurries { HURRYING_FLAGS } else { &[] },
            &self.link_wide_flags(),
        ]
        .concat()
    }
}

/// The compiler found fault with its input. This is what it said.
#[derive(Debug)]
pub struct Rejected(pub String);

impl fmt::Display for Rejected {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0.trim_end())
    }
}

impl std::error::Error for Rejected {}

pub struct Cxx {
    pub path: PathBuf,
    pub key: Key,
    /// gold links a small program in half the time of the default linker.
    has_gold: bool,
}

impl Cxx {
    pub fn find(target: Target) -> Result<Self> {
        if target != Target::HOST {
            let path = target.find_compiler()?;
            return Ok(Self { key: Key::of(Stamp::of(&path)), path, has_gold: false });
        }
        let name = variable("CXX").unwrap_or_else(|| "g++".into());
        let path = process::find(&name).ok_or_else(|| {
            Failure::new(format!("cannot find the C++ compiler `{name}`"))
                .with_hint("on Debian or Ubuntu: apt install g++")
                .with_hint("CXX names another compiler, which must be GCC 12 or later")
        })?;
        Ok(Self { key: Key::of(Stamp::of(&path)), path, has_gold: process::find("ld.gold").is_some() })
    }

    pub fn version(&self) -> Result<String> {
        let text = process::read_text(Command::new(&self.path).arg("--version"))?;
        Ok(text.lines().next().unwrap_or_default().into())
    }

    pub(crate) fn compiler(&self, mode: Mode, wrapper: Option<&Path>) -> Command {
        let mut command = Command::new(wrapper.unwrap_or(&self.path));
        command.args(wrapper.map(|_| &self.path));
        // Its messages are read for the word `error`.
        command.env("LC_ALL", "C").args(mode.flags()).arg("-pipe");
        command
    }

    pub(crate) fn linker(&self, mode: Mode, is_final: bool) -> Command {
        let mut command = Command::new(&self.path);
        command.args(mode.sanitizer_flags()).arg("-no-pie");
        if is_final {
            command.args(["-Wl,--gc-sections", "-Wl,--strip-all"]);
        } else if self.has_gold {
            command.arg("-fuse-ld=gold");
        }
        // Loading the C++ library would be a tenth of a small program's start-up.
        command.args(["-static-libstdc++", "-static-libgcc"]);
        command
    }
}

/// Gives its warnings.
pub fn run_compiler(command: &mut Command) -> Result<String> {
    let output = process::run(command)?;
    let said = String::from_utf8_lossy(&output.stderr);
    if output.status.success() {
        Ok(said.into())
    } else if [": error: ", "No such file or directory", "internal compiler error"]
        .iter()
        .any(|it| said.contains(it))
    {
        Err(Rejected(said.into()).into())
    } else {
        let failure =
            Failure::new(format!("the C++ compiler stopped ({})\n{}", output.status, said.trim_end()));
        Err(failure.with_hint("check the free disk space; if memory ran out, try `-j 1`").into())
    }
}
