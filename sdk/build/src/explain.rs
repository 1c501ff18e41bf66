//! What a build makes of one function.

use anyhow::{Result, bail};
use php_aot_compiler::explaining::{self, Form};
use php_aot_support::{Failure, Reporter, nearest};
use rayon::prelude::*;

use crate::selection::Script;
use crate::training::Profile;
use crate::units::{Outcome, Translator};
use crate::{Request, Stage, choose_code, prepare};

/// How many namesakes an error lists.
const MAX_LISTED: usize = 10;

struct Function<'a> {
    script: &'a Script,
    body: usize,
    name: String,
}

/// `wanted` is the name of a function or method, or the end of one. Nothing is written.
pub fn explain(request: &Request, wanted: &str, form: Form, reporter: &dyn Reporter) -> Result<String> {
    let profile = Profile::load(&request.profile)?;
    let stage = Stage::Final(profile.as_ref());
    prepare(request, stage, &request.output, reporter, |context, runtime, wishes, roots, mut tree| {
        let (scripts, settings) = choose_code(context, runtime, wishes, roots, &mut tree)?;
        let wanted = wanted.trim_start_matches('\\').trim_end_matches("()");
        let searched = scripts.iter().filter(|script| wanted != "{main}" || script.path == roots.entry);
        let Function { script, body, name } = find(&searched.collect::<Vec<_>>(), wanted)?;

        let translator = Translator::new(context, &settings)?;
        match &translator.translate(std::slice::from_ref(script))?.first().map(|unit| &unit.outcome) {
            Some(Outcome::Native(_)) => {}
            _ => bail!("`{name}` is in {}, which is not compiled", script.name),
        }
        let (platform, options) = (translator.platform()?, translator.options(script));
        if explaining::is_cold(&script.text, &options, body) {
            reporter.warn("this code of a dependency is not optimised, since no use of it has been seen");
        }
        match explaining::explain(&script.name, &script.text, &platform, &options, body, form) {
            Ok(text) => Ok(text),
            Err(reasons) => bail!("`{name}` stays bytecode: {}", reasons[0].message),
        }
    })
}

/// The project's own code goes before that of dependencies, and a whole name before the end of one.
fn find<'a>(scripts: &[&'a Script], wanted: &str) -> Result<Function<'a>> {
    let (own, others): (Vec<_>, Vec<_>) = scripts.iter().partition(|script| script.package.is_none());
    let mut all = functions(&own);
    if !all.iter().any(|function| function.is_called(wanted)) {
        all.extend(functions(&others));
    }
    let (mut found, rest): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|function| function.is_called(wanted));
    if found.iter().any(|function| function.name.eq_ignore_ascii_case(wanted)) {
        found.retain(|function| function.name.eq_ignore_ascii_case(wanted));
    }
    let Some(first) = found.first() else {
        let failure = Failure::new(format!("the program has no function `{wanted}`"));
        let hint = match nearest(wanted, rest.iter().flat_map(Function::spellings)).first() {
            Some(near) => format!("did you mean `{near}`?"),
            None => "name a function, a `Class::method`, or `{main}` for the script's own code".into(),
        };
        bail!(failure.with_hint(hint));
    };
    if found.iter().any(|function| function.name != first.name) {
        let names: Vec<_> = found.iter().take(MAX_LISTED).map(|function| function.name.as_str()).collect();
        let failure = Failure::new(format!("{} functions are called `{wanted}`", found.len()));
        bail!(failure.with_hint(format!("name one in full: {}", names.join(", "))));
    }
    Ok(found.swap_remove(0))
}

fn functions<'a>(scripts: &[&'a Script]) -> Vec<Function<'a>> {
    let of_script = |&script: &&'a Script| {
        let names = explaining::function_names(&script.text).into_iter().enumerate();
        names.map(move |(body, name)| Function { script, body, name })
    };
    scripts.par_iter().flat_map_iter(of_script).collect()
}

impl Function<'_> {
    /// The name, and each end of it that follows a separator.
    fn spellings(&self) -> impl Iterator<Item = &str> {
        let ends = self.name.match_indices(['\\', ':']).map(|(at, _)| &self.name[at + 1..]);
        [self.name.as_str()].into_iter().chain(ends.filter(|end| !end.starts_with(':')))
    }

    fn is_called(&self, wanted: &str) -> bool {
        self.spellings().any(|spelling| spelling.eq_ignore_ascii_case(wanted))
    }
}
