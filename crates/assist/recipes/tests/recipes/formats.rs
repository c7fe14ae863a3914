//! The shapes in which recipes are published and saved, and what is said about bad ones.

use serde_json::{Value, json};
use sightline_files::Source;
use sightline_guidance::Activity;

use crate::{load, problems};

const TEXTS: [&str; 3] = ["Chop the leeks & celery.", "Fry for < 3 minutes.", "Serve."];

fn texts(activity: &Activity) -> Vec<&str> {
    activity.steps().iter().map(|step| step.text.as_str()).collect()
}

fn recipe(instructions: Value) -> Value {
    json!({ "@type": "Recipe", "name": "Leeks &amp; celery", "recipeIngredient": ["2 leeks"], "recipeInstructions": instructions })
}

fn page(blocks: &[&str]) -> String {
    let blocks = blocks.iter().map(|block| format!("<SCRIPT class=seo TYPE='application/ld+json'>{block}</SCRIPT>\n"));
    format!(
        "<!doctype html>\n<script>if (a<b) '<script type=\"application/ld+json\">'</script>\n{}",
        blocks.collect::<String>()
    )
}

#[test]
fn every_shape_of_instructions_gives_the_same_steps() {
    let step = |text: &str| json!({ "@type": "HowToStep", "name": "A title", "text": text });
    let [a, b, c] = TEXTS;
    for instructions in [
        json!(TEXTS),
        json!(TEXTS.map(step)),
        json!(TEXTS.join("\r\n")),
        json!(format!("1. {a} 2. {b} Step 3: {c}")),
        json!(format!("1. {a}2. {b}3. {c}")),
        json!(format!("1){a}2){b}3){c}")),
        json!(format!("Step 1: {a}Step 2: {b}Step 3: {c}")),
        json!(format!("1.{a} 2.{b} 3.{c}")),
        json!(format!("(1) {a} (2) {b} (3) {c}")),
        json!(TEXTS.concat()),
        json!(TEXTS.map(|text| json!({ "@Type": "howtostep", "Text": text }))),
        json!([[a, [step(b)]], "", null, c]),
        json!([{ "@type": "HowToSection", "name": "First", "itemListElement": [step(a), step(b)] }, step(c)]),
        json!({ "@type": "ItemList", "itemListElement": TEXTS.map(|text| json!({ "@type": "ListItem", "item": step(text) })) }),
        json!({ "@type": "HowToStep", "itemListElement": TEXTS.map(|text| json!({ "@type": "HowToDirection", "text": text })) }),
        json!(TEXTS.map(|text| json!({ "@type": "HowToStep", "name": text, "text": "" }))),
        json!(
            "<ol><li>Chop the <b>leeks</b> &amp;amp; celery</li><li>Fry for &lt; 3&nbsp;minutes.<br>Serve&#46;</li></ol>"
        ),
    ] {
        let activity = load("leeks.json", &recipe(instructions.clone()).to_string()).unwrap();
        assert_eq!((activity.title(), texts(&activity)), ("Leeks & celery", TEXTS.into()), "{instructions}");
        assert_eq!(activity.steps()[0].confirmed.as_ref().unwrap().items, ["leeks (2)"]);
    }
}

#[test]
fn the_recipe_is_found_wherever_it_sits_in_a_file_or_a_page() {
    let plain = recipe(json!(TEXTS));
    let mut typed = plain.clone();
    typed["@type"] = json!(["Article", "http://schema.org/Recipe"]);
    for json in [
        json!({ "@graph": [{ "@type": "WebSite" }, { "@type": "Recipe", "name": "Related" }, typed] }).to_string(),
        json!([{ "@type": "WebPage", "mainEntity": plain }]).to_string(),
        plain.to_string().replace("recipeI", "RecipeI"),
        plain.to_string().replace("recipeI", "schema:recipei"),
        plain.to_string().replace(']', ", ]").replace('}', ",\n}"),
        format!("/* The recipe */ {}", plain.to_string().replace("],", "], // a list\n")),
        plain.to_string().replace("Chop the", "Chop\tthe").replace("Serve.", "Serve.\n") + ";",
    ] {
        let wrapped = format!("\n//<![CDATA[\n{json}\n//]]>");
        let pages = [page(&["{\"@type\": \"Recipe\", broken", "{}", &json]), page(&[&wrapped])];
        for (name, text) in [("a.jsonld", &json), ("a.HTML", &pages[0]), ("saved", &pages[1])] {
            assert_eq!(texts(&load(name, &format!("\u{feff}{text}")).unwrap()), TEXTS, "{text}");
        }
    }
}

#[test]
fn ingredient_lines_give_a_name_an_amount_and_any_knife_work() {
    let lines = [
        "For the base:",
        "1½ Tbsp of olive oil",
        "2 (14 oz) cans boneless, skinless sardines, drained and chopped",
        "salt, to taste",
    ];
    let json =
        json!({ "@type": "Recipe", "recipeIngredient": lines, "recipeInstructions": "Mix the sardines and oil." });
    let activity = load("a.json", &json.to_string()).unwrap();
    assert_eq!(
        texts(&activity),
        ["Prepare the boneless, skinless sardines: drained and chopped.", "Mix the sardines and oil."]
    );
    let items = &activity.steps()[1].confirmed.as_ref().unwrap().items;
    assert_eq!(items, &["boneless, skinless sardines (2 cans)", "olive oil (1½ Tbsp)", "salt"]);
}

#[test]
fn cooklang_keeps_its_ingredients_tools_and_timers_however_it_was_saved() {
    let text = "---\ntitle: Eggs\n---\n-- a comment\n> A note.\n\nPut @eggs{2} and @?sea salt{1/2%tsp} in a #small pot{}. [- aside -]\n\n\
        Boil the @&eggs{} for ~eggs{1/10%hour}.\n\nLet them ~rest, then cool for ~{2}.";
    for text in [text.to_owned(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
        let activity = load("eggs.Cook", &text).unwrap();
        let first = activity.steps()[0].confirmed.as_ref().unwrap();
        assert_eq!((activity.title(), &first.tools[..]), ("Eggs", &["small pot".to_owned()][..]));
        assert_eq!(first.items, ["eggs (2)", "sea salt (1/2 tsp)"]);
        let waits = activity.steps().iter().filter(|step| step.wait.is_some());
        assert_eq!(waits.map(|step| step.seconds).collect::<Vec<_>>(), [360.0, 120.0]);
    }
}

#[test]
fn a_file_without_a_usable_recipe_is_refused_with_its_line_and_cause() {
    let long = "Stir. ".repeat(4000);
    for (name, text, expected) in [
        ("a.html", page(&["{}"]), "1 this page has no schema.org recipe"),
        ("a.html", "<div itemtype='https://schema.org/Recipe'>".into(), "1 this page marks up its recipe as microdata"),
        ("a.html", page(&["{}", "{\"@type\": \"Recipe\",\n\"name\" 1}"]), "5 the JSON cannot be read"),
        ("a.html", page(&["{}", &recipe(json!([])).to_string()]), "4 this recipe has no `recipeInstructions`"),
        ("a.json", "{\"name\": \"Soup\"}".into(), "1 this is neither a schema.org recipe nor a task graph"),
        ("a.json", String::new(), "1 the JSON cannot be read"),
        ("a.json", recipe(json!(long)).to_string(), "1 this recipe has more than 20000 bytes"),
        ("a.cook", "stir, ".repeat(400), "1 this recipe has a sentence of more than 2000 bytes"),
        ("a.cook", "Stir.\r\rServe.".into(), "1 the lines of this file end in carriage returns"),
        ("a.cook", "-- nothing yet".into(), "1 this recipe has no instructions"),
        ("a.cook", "Stir.\n\nAdd @milk{1/0%cup}.".into(), "3 "),
    ] {
        let found = problems(name, &text);
        assert!(found.len() == 1 && found[0].starts_with(expected), "{found:?}");
    }
}

#[test]
fn an_imported_file_marks_guesses_and_not_what_is_stated() {
    let source =
        Source::new("tea\n#.cook", "> Say \"hi\".\n\nChop @mint{}. Steep for ~{4%minutes}. Stir for 1-2 minutes.");
    let text = sightline_recipes::import(&source).unwrap();
    let seconds: Vec<&str> = text.lines().filter(|line| line.starts_with("seconds")).collect();
    let expected = [
        "seconds = 60 # guess: no time is stated",
        "seconds = 240",
        "seconds = 120 # guess: the longer end of the stated range",
    ];
    assert_eq!(seconds, expected);
    assert!(text.contains("\nitems = [\"mint\"]\n") && text.contains("\nuses = {} # guess: "));
    assert!(text.lines().filter(|line| line.starts_with("after")).all(|line| line.contains("# guess: ")));
    let edited = load("tea.toml", &text.replace("seconds = 240", "seconds = 300")).unwrap();
    assert_eq!(edited.steps()[1].seconds, 300.0);
}

#[test]
fn a_file_imported_by_the_first_version_opens() {
    let activity = load("old.toml", include_str!("imported-1.toml")).unwrap();
    let bake = activity.steps().iter().find(|step| step.text.starts_with("Bake until")).unwrap();
    assert_eq!((bake.seconds, bake.wait.as_ref().unwrap().grace_s, &bake.uses[..]), (1500.0, Some(150.0), &[][..]));
}
