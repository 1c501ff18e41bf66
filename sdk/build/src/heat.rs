//! Which code is worth optimising. The rest compiles several times faster, and runs about as fast as on the VM.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Bound;
use std::path::Path;

use php_aot_compiler::Heat;

use crate::roots::Roots;
use crate::selection::Script;
use crate::survey::{Callable, Mentions};
use crate::training::Profile;
use crate::tree::Tree;

/// Files in which a project names classes and methods for a framework to use.
const SETTINGS_AND_TEMPLATES: [&str; 9] =
    ["ini", "json", "latte", "neon", "toml", "twig", "xml", "yaml", "yml"];
/// A larger file is taken for data.
const MAX_SETTINGS_BYTES: usize = 1 << 20;

const CLASS_MAPS: [&str; 2] = ["composer/autoload_classmap.php", "composer/autoload_static.php"];

/// The methods of PHP's own interfaces and classes that PHP calls.
const CALLED_BY_PHP: &str = "accept compare count current filter getChildren getIterator hasChildren jsonSerialize \
    key next offsetExists offsetGet offsetSet offsetUnset rewind seek serialize stream_eof stream_read stream_write \
    unserialize valid";

/// Gives the dependencies' code its heat: by what training has run, or else by what the project leads to.
pub fn cool_dependencies(scripts: &mut [Script], roots: &Roots, tree: &Tree, profile: Option<&Profile>) {
    if let Some(profile) = profile {
        for script in scripts.iter_mut().filter(|script| script.package.is_some()) {
            script.heat = if profile.has_run(script) { Heat::Hot } else { Heat::Cold };
        }
        return;
    }
    let given = mentioned_outside_code(roots, tree);
    let unreached = Search::new(scripts, &roots.entry).unreached_from(&given);
    for (script, offsets) in scripts.iter_mut().zip(unreached).filter(|it| it.0.package.is_some()) {
        // A library's code mostly calls and looks things up, which more optimising does not speed up.
        script.heat = if offsets.is_some() { Heat::Warm } else { Heat::Cold };
        script.cold_functions = offsets.unwrap_or_default();
    }
}

fn mentioned_outside_code(roots: &Roots, tree: &Tree) -> Mentions {
    let mut mentions = Mentions::default();
    mentions.add_text(CALLED_BY_PHP.as_bytes());
    for (path, node) in &tree.nodes {
        let is_setting =
            path.extension().is_some_and(|it| SETTINGS_AND_TEMPLATES.iter().any(|kind| it == *kind));
        if is_setting && node.content.len() <= MAX_SETTINGS_BYTES && roots.package_of(path).is_none() {
            mentions.add_text(&node.content);
        }
    }
    mentions
}

/// Goes by names alone. A file is reached once it or what it declares is mentioned, and then each callable in it likewise.
#[derive(Default)]
struct Search<'a> {
    scripts: &'a [Script],
    is_reached: Vec<bool>,
    waiting_files: HashMap<&'a str, Vec<usize>>,
    /// Those of the files that are reached, each with its file.
    waiting_callables: BTreeMap<&'a str, Vec<(usize, &'a Callable)>>,
    names: HashSet<&'a str>,
    stems: HashSet<&'a str>,
    to_follow: Vec<&'a Mentions>,
}

impl<'a> Search<'a> {
    fn new(scripts: &'a [Script], entry: &Path) -> Self {
        let mut search = Self { scripts, is_reached: vec![false; scripts.len()], ..Self::default() };
        for (index, script) in scripts.iter().enumerate() {
            if script.package.is_none() || script.path == entry {
                search.reach_file(index);
            }
            let declared = script.survey.parts.declared.iter();
            let declared = declared.flat_map(|name| name.rsplit('\\').take(1).chain([name.as_str()]));
            let file_name = script.name.rsplit('/').take(1).flat_map(|name| name.split(['.', '-']).take(1));
            for name in declared.chain(file_name) {
                search.waiting_files.entry(name).or_default().push(index);
            }
        }
        search
    }

    /// For each file that is reached, the offsets of the callables that are not.
    fn unreached_from(mut self, given: &'a Mentions) -> Vec<Option<Vec<u32>>> {
        self.to_follow.push(given);
        while let Some(mentions) = self.to_follow.pop() {
            mentions.names.iter().for_each(|name| self.follow_name(name));
            mentions.stems.iter().for_each(|stem| self.follow_stem(stem));
        }
        let mut unreached: Vec<_> =
            self.is_reached.iter().map(|is_reached| is_reached.then(Vec::new)).collect();
        for (file, callable) in self.waiting_callables.into_values().flatten() {
            unreached[file].get_or_insert_default().push(callable.offset);
        }
        unreached.iter_mut().flatten().for_each(|offsets| offsets.sort_unstable());
        unreached
    }

    fn follow_name(&mut self, name: &'a str) {
        if self.names.insert(name) {
            let callables = self.waiting_callables.remove(name).into_iter().flatten();
            self.to_follow.extend(callables.map(|(_, callable)| &callable.mentions));
            self.waiting_files.remove(name).into_iter().flatten().for_each(|index| self.reach_file(index));
        }
    }

    fn follow_stem(&mut self, stem: &'a str) {
        if self.stems.insert(stem) {
            let later = self.waiting_callables.range::<str, _>((Bound::Excluded(stem), Bound::Unbounded));
            let longer = later.map(|(&name, _)| name).take_while(|name| name.starts_with(stem));
            let computed: Vec<_> = longer.filter(|name| stems_of(name).any(|it| it == stem)).collect();
            computed.into_iter().for_each(|name| self.follow_name(name));
        }
    }

    fn reach_file(&mut self, index: usize) {
        let script = &self.scripts[index];
        let names_every_class = CLASS_MAPS.iter().any(|map| script.name.ends_with(map));
        if std::mem::replace(&mut self.is_reached[index], true) || names_every_class {
            return;
        }
        self.to_follow.push(&script.survey.parts.rest);
        for callable in &script.survey.parts.callables {
            let name = callable.name.as_str();
            let is_mentioned = self.names.contains(name) || stems_of(name).any(|it| self.stems.contains(it));
            if is_mentioned || script.package.is_none() {
                self.to_follow.push(&callable.mentions);
            } else {
                self.waiting_callables.entry(name).or_default().push((index, callable));
            }
        }
    }
}

/// The starts of a name that end where one of its words does.
fn stems_of(name: &str) -> impl Iterator<Item = &str> {
    let ends = name.char_indices().filter(|&(at, next)| !next.is_lowercase() || name[..at].ends_with('_'));
    ends.map(|(at, _)| &name[..at])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::survey::{Parts, Survey};

    const LIBRARY: [&str; 4] = [
        "namespace Lib; class Printer extends Base { function print() { return $this->{'p' . $this->kind}(); }
            function pName() {} function parse() { return new Parser; } function kind() {} function count() {} }",
        "namespace Lib; class Base { function __toString() { return $this->text(); } function text() {} function size() {} }",
        "namespace Lib; class Parser { function read() {} }",
        "namespace Other; class Printer { function print() {} }",
    ];

    fn script(code: &str, package: Option<&str>) -> Script {
        let text = format!("<?php {code}").into_bytes();
        let parts = Parts::of(&php_aot_syntax::parse(&text).unwrap());
        let survey = Survey { parts, ..Survey::default() };
        Script { text: text.into(), package: package.map(Into::into), survey, ..Script::default() }
    }

    /// The library's cold classes and methods.
    fn cold(own_code: &str, settings: &str) -> String {
        let mut scripts = Vec::from(LIBRARY.map(|code| script(code, Some("lib"))));
        scripts.push(script(own_code, None));
        let mut given = mentioned_outside_code(&Roots::default(), &Tree::default());
        given.add_text(settings.as_bytes());
        let unreached = Search::new(&scripts, Path::new("main.php")).unreached_from(&given);
        let names = scripts.iter().zip(unreached).flat_map(|(script, offsets)| {
            let Parts { declared, callables, .. } = &script.survey.parts;
            let Some(offsets) = offsets else { return declared.clone() };
            callables
                .iter()
                .filter(|it| offsets.contains(&it.offset))
                .map(|it| it.name.replace("::", ""))
                .collect()
        });
        names.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn what_only_a_cold_method_mentions_is_cold_too() {
        let start = "use Lib\\Printer as P; class Own { function unused() {} } $p = new P;";
        assert_eq!(cold(&format!("{start} $p->print();"), ""), "parse kind size Lib\\Parser Other\\Printer");
        assert_eq!(cold(&format!("{start} $p->parse();"), ""), "print pName kind size read Other\\Printer");
    }

    #[test]
    fn a_test_of_a_class_runs_none_of_it() {
        let code = "use Lib\\Base; try { $x instanceof Lib\\Parser; } catch (Lib\\Printer) {}";
        assert_eq!(cold(code, ""), "Lib\\Printer Lib\\Base Lib\\Parser Other\\Printer");
    }

    #[test]
    fn strings_settings_and_the_types_of_parameters_lead_to_code() {
        let cold_ones = "Lib\\Printer Lib\\Base Other\\Printer";
        assert_eq!(cold("f('\\Lib\\Parser::read');", ""), cold_ones);
        assert_eq!(cold("f([$prefix . 'Parser', 'read']);", ""), cold_ones);
        assert_eq!(cold("", r#"{"class": "Lib\\Parser", "calls": ["read"]}"#), cold_ones);
        assert_eq!(cold("function f(?Lib\\Parser $it) { $it->read(); }", ""), cold_ones);
    }
}
