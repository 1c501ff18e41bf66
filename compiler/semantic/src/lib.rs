//! What a file declares, what its names refer to, and what is known of its values before it runs.
//!
//! Everything here follows from one file and the platform, so editing a file never outdates another.

mod constant;
mod documented;
mod evaluate;
mod hints;
mod layout;
mod likely;
mod mold;
mod namespace;
pub mod outline;
mod platform;
mod types;

pub use constant::{Constant, ConstantArray, Key};
pub use documented::{DocComment, Documented};
pub use evaluate::Evaluator;
pub use hints::Hint;
pub use layout::{Field, Layout, layout_of};
pub use likely::DeclaredProperty;
pub use mold::Mold;
pub use namespace::{ClassName, GlobalName, Namespace};
pub use outline::Outline;
pub use platform::{Builtin, Platform};
pub use types::Type;

pub fn is_superglobal(name: &[u8]) -> bool {
    matches!(
        name,
        b"GLOBALS"
            | b"_GET"
            | b"_POST"
            | b"_COOKIE"
            | b"_FILES"
            | b"_SERVER"
            | b"_ENV"
            | b"_REQUEST"
            | b"_SESSION"
    )
}
