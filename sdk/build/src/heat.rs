//! Which files are worth optimising. The others compile several times faster, and run about as fast as on the VM.

use std::collections::HashMap;

use crate::selection::Script;
use crate::training::Profile;

/// Cools the dependencies' files that training did not run. Without training, those that nothing leads to.
pub fn cool_unused(scripts: &mut [Script], profile: Option<&Profile>) {
    let is_used = match profile {
        Some(profile) => scripts.iter().map(|script| profile.has_run(script)).collect(),
        None => named_from_own_code(scripts),
    };
    for (script, is_used) in scripts.iter_mut().zip(is_used) {
        script.is_cold = script.package.is_some() && !is_used;
    }
}

/// Goes by words: a file that is named as a class is reached from each file that has that word.
fn named_from_own_code(scripts: &[Script]) -> Vec<bool> {
    let (mut waiting, mut reached) = (HashMap::<_, Vec<_>>::new(), Vec::new());
    for (index, script) in scripts.iter().enumerate() {
        let stem = script.path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default();
        match script.package.is_some() && stem.starts_with(|first: char| first.is_ascii_uppercase()) {
            true => waiting.entry(stem).or_default().push(index),
            false => reached.push(index),
        }
    }
    let mut is_reached = vec![false; scripts.len()];
    while let Some(index) = reached.pop() {
        is_reached[index] = true;
        // An autoloader's maps name every class.
        let words = scripts[index]
            .survey
            .class_words
            .iter()
            .filter(|_| !scripts[index].name.contains("composer/autoload_"));
        reached.extend(words.filter_map(|word| waiting.remove(word.as_str())).flatten());
    }
    is_reached
}
