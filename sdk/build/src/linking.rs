//! The last step of a build, which is skipped if the output is what it would make.

use std::path::Path;

use anyhow::{Context as _, Result};
use php_aot_support::Failure;
use php_aot_toolchain::{Bucket, Key, Link, Stamp};

use crate::Context;
use crate::bundle::Bundle;
use crate::library::Exports;

pub(crate) fn link(
    context: &Context,
    mut link: Link,
    bundle: &Bundle,
    exports: Option<&Exports>,
) -> Result<()> {
    let (output, cache, library) = (context.output, &context.toolchain.cache, &context.request.library);
    if output.exists() && !output.is_file() {
        let failure = Failure::new(format!("{} exists, and is not a plain file", output.display()));
        return Err(failure.with_hint("-o names the executable itself").into());
    }
    // A flag may be the path of an archive.
    let archives: Vec<_> = link.flags.iter().map(Stamp::of).collect();
    let (place, content) = (Key::of(output), Key::of((&context.tool, &link, archives, library, bundle)));
    let library = library.as_ref().zip(exports);
    if cache.load(Bucket::Links, &place) != Some((content.clone(), Stamp::of(output))) {
        let folder = output.parent().unwrap_or(Path::new("/"));
        fs_err::create_dir_all(folder)?;
        let scratch =
            tempfile::tempdir_in(folder).with_context(|| format!("cannot write {}", output.display()))?;
        link.inputs.push(bundle.write(scratch.path(), link.mode.is_library)?);
        let linked = scratch.path().join("program");
        match library {
            Some((library, exports)) => library.link(context, &link, exports, &linked)?,
            None => context.toolchain.link(&link, &linked)?,
        }
        fs_err::rename(linked, output)?;
        cache.store(Bucket::Links, &place, &(content, Stamp::of(output)))?;
    }
    library.map_or(Ok(()), |(library, exports)| library.write_companions(context, exports, &link.flags))
}
