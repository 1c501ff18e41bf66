fn main() {
    // Cargo cannot see that `include_dir!` depends on which files the folder has.
    println!("cargo::rerun-if-changed=../../runtime-rust/src");
}
