//! The `php-aot` binary: arguments, progress and output.

use clap::Parser;

#[derive(Parser)]
#[command(version, about)]
struct Arguments {}

fn main() {
    Arguments::parse();
}
