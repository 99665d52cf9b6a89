//! Holds the folders of `src/` to the order that `docs/architecture.md` gives.

use std::path::Path;

use crate::outside::files;

const LAYERS: [&str; 9] =
    ["model", "text", "formats", "outside", "curate", "render", "settings", "jobs", "cli"];

#[test]
fn a_layer_imports_only_from_those_above_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for (at, layer) in LAYERS.iter().enumerate() {
        let below = LAYERS[at + 1..].iter().map(|below| format!("crate::{below}"));
        let banned: Vec<String> =
            below.chain((*layer != "cli").then(|| "clap::".to_owned())).collect();
        for path in files::walk(&source.join(layer), &["rs"]).unwrap() {
            let code = std::fs::read_to_string(&path).unwrap();
            let code = code.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let is_test = path.ends_with("tests.rs");
            let used = banned.iter().find(|name| !is_test && code.contains(*name));
            assert_eq!(used, None, "{}", path.display());
        }
    }
}
