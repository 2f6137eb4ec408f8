//! Extracts two recipes from the manual, so that `recipes.rs` tests the code that users copy.

use std::{env, fs, path::Path};

const PAGE_PATH: &str = "../../docs/recipes.md";

fn main() {
    println!("cargo::rerun-if-changed={PAGE_PATH}");
    let page = fs::read_to_string(PAGE_PATH).unwrap().replace("\r\n", "\n");
    let output_directory = env::var_os("OUT_DIR").unwrap();
    for (file_name, item) in
        [("header.rs", "fn unlock_header"), ("reader.rs", "struct VolumeReader")]
    {
        let mut code_blocks = page.split("```").filter_map(|block| block.strip_prefix("rust\n"));
        let code = code_blocks.find(|code| code.contains(item));
        let code = code.unwrap_or_else(|| panic!("no code block in {PAGE_PATH} has `{item}`"));
        fs::write(Path::new(&output_directory).join(file_name), code).unwrap();
    }
}
