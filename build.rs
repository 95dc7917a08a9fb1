//! Rebuilds when a file is added to a folder that the binary embeds.

fn main() {
    for folder in ["problems", "solutions", "templates"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
