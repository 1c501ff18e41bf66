use std::num::ParseIntError;

pub fn shout(text: &str) -> String {
    text.to_uppercase()
}

pub fn xor(bytes: &[u8], key: u8) -> Vec<u8> {
    bytes.iter().map(|byte| byte ^ key).collect()
}

pub fn longest(words: Vec<&str>) -> Option<&str> {
    words.into_iter().max_by_key(|word| word.len())
}

pub fn scale(numbers: &[f64], factor: Option<f64>) -> Vec<f64> {
    numbers.iter().map(|number| number * factor.unwrap_or(1.0)).collect()
}

pub fn parse(text: &str) -> Result<i64, ParseIntError> {
    text.parse()
}

pub fn divide(left: i64, right: i64) -> i64 {
    left / right
}

pub fn keep(words: Vec<String>, is_wanted: &dyn Fn(String) -> bool) -> Vec<String> {
    words.into_iter().filter(|word| is_wanted(word.clone())).collect()
}

pub struct Bag(Vec<String>);

impl Bag {
    pub fn new(first: String) -> Self {
        Self(vec![first])
    }

    pub fn take_from(&mut self, other: &mut Self) {
        self.0.append(&mut other.0);
    }

    pub fn words(&self) -> Vec<String> {
        self.0.clone()
    }
}
