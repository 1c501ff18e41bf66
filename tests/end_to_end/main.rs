//! Tests that drive the `php-aot` binary as a user would. They are one executable, which links once.

mod programs;
mod support;
