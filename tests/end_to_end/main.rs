//! Tests that drive the `php-aot` binary as a user would. They are one executable, which links once.

mod composer_plugin;
mod everyday;
mod installing;
mod interop;
mod libraries;
mod packages;
mod programs;
mod publishing;
mod server;
mod support;
