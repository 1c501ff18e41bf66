//! The report that CI services read.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use crate::Outcome;

pub fn report(suite: &str, outcomes: &[Outcome]) -> io::Result<Vec<u8>> {
    let mut xml = Writer::new_with_indent(Vec::new(), b' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let failures = outcomes.iter().filter(|outcome| !outcome.status.success()).count().to_string();
    xml.create_element("testsuites").write_inner_content(|xml| {
        let attributes = [("name", suite), ("tests", &outcomes.len().to_string()), ("failures", &failures)];
        let element = xml.create_element("testsuite").with_attributes(attributes);
        element
            .write_inner_content(|xml| outcomes.iter().try_for_each(|outcome| case(xml, outcome)))
            .map(drop)
    })?;
    Ok(xml.into_inner())
}

fn case(xml: &mut Writer<Vec<u8>>, outcome: &Outcome) -> io::Result<()> {
    let (name, time) = (allowed(&outcome.name), format!("{:.6}", outcome.time.as_secs_f64()));
    let element =
        xml.create_element("testcase").with_attributes([("name", &*name), ("file", &name), ("time", &time)]);
    if outcome.status.success() {
        return element.write_empty().map(drop);
    }
    let failure = |xml: &mut Writer<_>| {
        let element = xml.create_element("failure").with_attribute(("message", &*outcome.status.to_string()));
        element.write_text_content(BytesText::new(&allowed(&outcome.output))).map(drop)
    };
    element.write_inner_content(failure).map(drop)
}

/// XML has no way to write most control characters.
fn allowed(text: &str) -> String {
    text.replace(|it| !matches!(it, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..), "\u{fffd}")
}
