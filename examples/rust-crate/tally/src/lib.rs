//! An ordinary crate, which knows nothing of PHP.

use std::cmp::Reverse;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Tally(BTreeMap<String, usize>);

impl Tally {
    pub fn add(&mut self, text: &str) {
        for word in text.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty()) {
            *self.0.entry(word.to_lowercase()).or_default() += 1;
        }
    }

    /// # Panics
    /// If there are not that many words.
    pub fn commonest(&self, count: usize) -> Vec<&str> {
        assert!(count <= self.0.len(), "there are only {} words", self.0.len());
        let mut words: Vec<_> = self.0.iter().collect();
        words.sort_by_key(|(_, times)| Reverse(**times));
        words[..count].iter().map(|(word, _)| word.as_str()).collect()
    }
}
