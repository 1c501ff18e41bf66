//! One man page with every command in it.

use std::io;

use clap::Command;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

pub fn man_page(tool: &Command) -> io::Result<Vec<u8>> {
    let (mut page, man) = (Vec::new(), Man::new(tool.clone()));
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    man.render_options_section(&mut page)?;
    Roff::new().control("SH", ["COMMANDS"]).to_writer(&mut page)?;
    for (name, command) in super::commands(tool) {
        let mut section = Roff::new();
        section.control("SS", [name.as_str()]).control("nf", []);
        for line in super::help(&name, command).lines() {
            section.text([roman(line)]);
        }
        section.control("fi", []).to_writer(&mut page)?;
    }
    Ok(page)
}
