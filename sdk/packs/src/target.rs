//! The machines that programs are built for, and the compilers that reach them.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use php_aot_support::{Failure, process};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Target {
    #[serde(rename = "x86_64-linux")]
    X86_64Linux,
    #[serde(rename = "aarch64-linux")]
    Aarch64Linux,
}

impl Target {
    pub const ALL: [Self; 2] = [Self::X86_64Linux, Self::Aarch64Linux];
    pub const HOST: Self = if cfg!(target_arch = "aarch64") { Self::Aarch64Linux } else { Self::X86_64Linux };

    pub fn processor(self) -> &'static str {
        match self {
            Self::X86_64Linux => "x86_64",
            Self::Aarch64Linux => "aarch64",
        }
    }

    /// GNU's name for the target, if it is not this machine.
    pub fn cross_triple(self) -> Option<String> {
        (self != Self::HOST).then(|| format!("{self}-gnu"))
    }

    /// The command for `tool`, such as `gcc` or `ar`, that works on this target's files.
    pub fn tool(self, tool: &str) -> String {
        self.cross_triple().map_or_else(|| tool.into(), |triple| format!("{triple}-{tool}"))
    }

    /// The target's `g++`. Its package brings the other tools too.
    pub fn find_compiler(self) -> Result<PathBuf, Failure> {
        let name = self.tool("g++");
        process::find(&name).ok_or_else(|| {
            let suffix = self.cross_triple().map(|triple| format!("-{}", triple.replace('_', "-")));
            Failure::new(format!("cannot find `{name}`, the C++ compiler for {self}"))
                .with_hint(format!("on Debian or Ubuntu: apt install g++{}", suffix.unwrap_or_default()))
        })
    }
}

impl fmt::Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}-linux", self.processor())
    }
}

impl FromStr for Target {
    type Err = Failure;

    fn from_str(name: &str) -> Result<Self, Failure> {
        Self::ALL.into_iter().find(|target| target.to_string() == name).ok_or_else(|| {
            let known = Self::ALL.map(|target| target.to_string());
            Failure::new(format!("the known targets are {}", known.join(" and ")))
        })
    }
}
