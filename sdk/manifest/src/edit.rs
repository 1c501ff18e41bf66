//! Changes to a manifest of either format. Keys are named as in `composer.json`.

use std::cmp::Ordering;

use anyhow::Result;
use serde_json::Value;

use crate::json_edit::JsonEditor;
use crate::{Document, Format, Object, toml, toml_edits};

impl Document {
    /// Sets a value, making the tables on the way to it.
    pub fn set(&mut self, path: &[&str], value: Value) -> Result<()> {
        self.text = match self.format {
            Format::Json => self.edit_json(|editor| editor.set(path, value))?,
            Format::Toml => toml_edits::set(&self.text, &self.format.place(path), &value)?,
        };
        Ok(())
    }

    /// Removes a key, if it is there.
    pub fn remove(&mut self, path: &[&str]) -> Result<()> {
        self.text = match self.format {
            Format::Json => self.edit_json(|editor| editor.remove(path))?,
            Format::Toml => toml_edits::remove(&self.text, &self.format.place(path))?,
        };
        Ok(())
    }

    fn edit_json(&self, change: impl FnOnce(&mut JsonEditor)) -> Result<String> {
        self.parse()?;
        let mut editor = JsonEditor::new(&self.text);
        change(&mut editor);
        Ok(editor.finish())
    }

    fn links(&self, section: &str) -> Result<Option<Object>> {
        let data =
            if self.format == Format::Toml { toml::to_composer(&self.parse()?) } else { self.parse()? };
        Ok(data.get(section).and_then(Value::as_object).cloned())
    }

    /// Adds or changes requirements in `require` or `require-dev`. One that is there keeps its spelling.
    /// With `sort`, the section ends up in the order of `sort-packages`.
    pub fn set_links(&mut self, section: &str, new: &[(String, String)], sort: bool) -> Result<()> {
        let mut links = self.links(section)?.unwrap_or_default();
        let spelled = |name: &String| {
            links.keys().find(|known| known.eq_ignore_ascii_case(name)).unwrap_or(name).clone()
        };
        let new: Object =
            new.iter().map(|(name, constraint)| (spelled(name), constraint.as_str().into())).collect();
        if self.format == Format::Toml {
            new.into_iter().try_for_each(|(name, constraint)| self.set(&[section, &name], constraint))?;
            if sort {
                self.text = toml_edits::sort(&self.text, toml::place_of(section)[0], link_order)?;
            }
        } else if sort {
            links.extend(new);
            let mut links: Vec<_> = links.into_iter().collect();
            links.sort_by(|a, b| link_order(&a.0, &b.0));
            self.set(&[section], links.into_iter().collect())?;
        } else {
            let set_all = |editor: &mut JsonEditor| {
                new.into_iter().for_each(|(name, it)| editor.set(&[section, &name], it))
            };
            self.text = self.edit_json(set_all)?;
        }
        Ok(())
    }

    /// Removes a requirement, and in JSON a section that this leaves empty.
    pub fn remove_link(&mut self, section: &str, name: &str) -> Result<()> {
        let Some(links) = self.links(section)? else { return Ok(()) };
        let (named, others): (Vec<_>, Vec<_>) =
            links.keys().partition(|known| known.eq_ignore_ascii_case(name));
        if others.is_empty() && self.format == Format::Json {
            return self.remove(&[section]);
        }
        named.into_iter().try_for_each(|name| self.remove(&[section, name]))
    }
}

/// PHP, then extensions and libraries, then packages.
fn link_order(a: &str, b: &str) -> Ordering {
    let group = |name: &str| {
        let platform = ["php", "hhvm", "ext", "lib", ""].iter().position(|prefix| name.starts_with(prefix));
        (name.contains('/'), platform.filter(|_| !name.contains('/')))
    };
    group(a).cmp(&group(b)).then_with(|| natord::compare(a, b))
}
