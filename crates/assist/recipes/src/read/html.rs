//! What is wanted of HTML: a page's JSON-LD blocks, and the text of a string that has tags or entities in it.

use html5gum::{DefaultEmitter, Token, Tokenizer};

/// Tags that end a line.
const BLOCKS: [&str; 12] = ["br", "div", "h1", "h2", "h3", "h4", "h5", "h6", "li", "ol", "p", "ul"];

/// The text of each `application/ld+json` script, and the byte at which it starts.
pub fn json_ld_blocks(page: &str) -> Vec<(usize, String)> {
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(true);
    let (mut blocks, mut is_inside) = (Vec::<(usize, String)>::new(), false);
    for Ok(token) in Tokenizer::new_with_emitter(page, emitter) {
        match token {
            Token::StartTag(tag) => {
                let kind = tag.attributes.get(b"type".as_slice()).map(|kind| String::from_utf8_lossy(kind));
                is_inside =
                    tag.name.as_slice() == b"script" && kind.is_some_and(|it| it.to_lowercase().contains("ld+json"));
                blocks.extend(is_inside.then(|| (tag.span.end, String::new())));
            }
            Token::String(text) if is_inside => {
                blocks.last_mut().into_iter().for_each(|(_, block)| block.push_str(&String::from_utf8_lossy(&text)));
            }
            Token::EndTag(_) => is_inside = false,
            _ => {}
        }
    }
    blocks
}

/// Sites escape their text once or twice, so this is done twice.
pub fn plain(text: &str) -> String {
    without_markup(&without_markup(text))
}

fn without_markup(text: &str) -> String {
    // Where no tag is ever closed, a `<` means "less than".
    let text = if text.contains('>') { text.to_owned() } else { text.replace('<', "&lt;") };
    let mut plain = String::new();
    let is_block = |name: &[u8]| BLOCKS.iter().any(|block| block.as_bytes() == name);
    for Ok(token) in Tokenizer::new(text.as_str()) {
        match token {
            Token::String(text) => plain.push_str(&String::from_utf8_lossy(&text)),
            Token::StartTag(tag) if is_block(&tag.name) => plain.push('\n'),
            Token::EndTag(tag) if is_block(&tag.name) => plain.push('\n'),
            _ => {}
        }
    }
    plain
}
