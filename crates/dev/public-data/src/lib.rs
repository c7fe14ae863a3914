//! Tests that read the public data sets in `../shared/data`, which are not part of the repository.
//!
//! Such a test runs where the folder is present. Where it is absent, the test is counted as ignored, unless the
//! variable `CI` is set: then it runs, and fails. Only a macro can tell the test harness so.

use std::{env, path::Path};

use proc_macro::{TokenStream, TokenTree};

const FOLDER: &str = env!("PUBLIC_DATA");

/// Stands in place of `#[test]`. The test of `fn name()` is called `name::on_public_data`.
#[proc_macro_attribute]
pub fn test(_: TokenStream, function: TokenStream) -> TokenStream {
    let is_fn = |token: &TokenTree| matches!(token, TokenTree::Ident(word) if word.to_string() == "fn");
    let name = function.clone().into_iter().skip_while(|token| !is_fn(token)).nth(1).expect("a test is a function");
    let is_due = Path::new(FOLDER).is_dir() || env::var_os("CI").is_some_and(|value| !value.is_empty());
    let ignore = if is_due { "" } else { "#[ignore = \"needs ../shared/data\"]" };
    let found = existing("\"\"");
    let test = format!("mod {name} {{ #[test] {ignore} fn on_public_data() {{ {found}; super::{name}() }} }}");
    TokenStream::from_iter([function, test.parse().expect("that is Rust")])
}

/// The `PathBuf` of a file or a folder of the data, as in `path!("gaze")`. Panics if there is none.
#[proc_macro]
pub fn path(name: TokenStream) -> TokenStream {
    existing(&name.to_string()).parse().expect("the name is an expression")
}

/// The `&Path` of the data's folder, whether or not it is there, for a benchmark that can go without.
#[proc_macro]
pub fn folder(_: TokenStream) -> TokenStream {
    format!("::std::path::Path::new({FOLDER:?})").parse().expect("that is Rust")
}

fn existing(name: &str) -> String {
    format!(
        "{{
            let found = ::std::path::Path::new({FOLDER:?}).join({name});
            assert!(found.exists(), \"the public data is absent: there is no {{}}\", found.display());
            found
        }}"
    )
}
