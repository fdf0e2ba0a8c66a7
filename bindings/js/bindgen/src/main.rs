//! Writes the JavaScript glue of each module: `rectlide-bindgen FROM TO MODULE...`.
//!
//! It stands in for the `wasm-bindgen` command, whose test runner needs 150 more crates. Sharing
//! the modules' lock file keeps the two at one version, as they have to be.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().collect();
    let [_, from, to, modules @ ..] = &args[..] else {
        bail!("expected FROM TO MODULE...");
    };
    for module in modules {
        Bindgen::new()
            .input_path(format!("{from}/rectlide_{module}.wasm"))
            .out_name(module)
            .web(true)?
            .typescript(true)
            .omit_default_module_path(true)
            .remove_name_section(true)
            .remove_producers_section(true)
            .generate(to)?;
    }
    Ok(())
}
