//! The words of English recipes, and what is guessed from each.

use super::words::among;

/// What a verb does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Class {
    /// Works on its object alone.
    Cut,
    Mix,
    /// Puts its object into something, which is often not named.
    Add,
    /// Puts it onto something.
    Top,
    /// Takes it out, or off.
    Take,
    Handle,
    Serve,
    /// Says little by itself: `let it simmer`.
    Let,
    /// These three are on the hob, from the most in need of watching to the least.
    Fry,
    Cook,
    Simmer,
    Bake,
    Preheat,
    /// Goes on by itself, away from heat.
    Rest,
}

impl Class {
    pub fn heats(self) -> bool {
        matches!(self, Self::Fry | Self::Cook | Self::Simmer | Self::Bake)
    }

    pub fn lasts(self) -> bool {
        self.heats() || matches!(self, Self::Preheat | Self::Rest)
    }
}

/// Verbs, each with the seconds that it takes when the recipe does not say. Cutting is by the ingredient.
const VERBS: [(&str, Class, f64); 32] = [
    ("chop dice mince slice cube grate shred peel julienne zest juice core trim debone devein", Class::Cut, 60.0),
    ("cut halve quarter crush pound tear wash rinse clean scrub pat carve score", Class::Cut, 45.0),
    ("mix combine whisk dissolve sift sieve toss mash fluff", Class::Mix, 40.0),
    ("beat cream whip blend blitz puree process pulse grind rub", Class::Mix, 90.0),
    ("knead", Class::Mix, 420.0),
    ("stir", Class::Mix, 15.0),
    ("add put place crack season tip drop return fold deglaze squeeze measure throw plunge", Class::Add, 15.0),
    ("pour top sprinkle scatter drizzle brush dust spoon ladle transfer lay dot finish", Class::Top, 20.0),
    ("spread arrange layer coat dip dredge fill stuff frost decorate assemble thread", Class::Top, 60.0),
    ("drain strain remove take discard uncover unmould", Class::Take, 20.0),
    (
        "cover reduce lower raise increase turn flip tilt shake taste adjust check keep reserve get bring",
        Class::Handle,
        10.0,
    ),
    (
        "grease line spray wipe wrap press flatten prick skim scrape break separate store start gather baste split",
        Class::Handle,
        40.0,
    ),
    ("roll shape form divide scoop pipe make prepare repeat", Class::Handle, 120.0),
    ("serve garnish enjoy plate eat", Class::Serve, 30.0),
    ("let leave allow set continue wait", Class::Let, 10.0),
    ("heat reheat warm melt", Class::Fry, 90.0),
    ("fry saute sear brown toast scramble sweat soften caramelise caramelize char", Class::Fry, 240.0),
    ("grill broil barbecue griddle", Class::Fry, 480.0),
    ("cook", Class::Cook, 240.0),
    ("microwave blanch", Class::Simmer, 120.0),
    ("simmer steam poach parboil", Class::Simmer, 600.0),
    ("boil", Class::Simmer, 900.0),
    ("braise stew smoke", Class::Simmer, 3600.0),
    ("bake", Class::Bake, 1500.0),
    ("roast", Class::Bake, 1800.0),
    ("preheat", Class::Preheat, 600.0),
    ("rest stand sit steep infuse", Class::Rest, 300.0),
    ("cool", Class::Rest, 600.0),
    ("chill refrigerate marinate soak", Class::Rest, 1800.0),
    ("rise prove proof thaw defrost", Class::Rest, 3600.0),
    ("freeze", Class::Rest, 7200.0),
    ("ferment", Class::Rest, 28_800.0),
];

#[derive(Debug, Clone, Copy)]
pub struct Verb {
    pub name: &'static str,
    pub class: Class,
    pub seconds: f64,
}

/// The verb whose imperative a word is.
pub fn verb(word: &str) -> Option<Verb> {
    verbs().find(|verb| verb.name == word)
}

/// As [`verb`], and also for `baking`, `sitting` or `cools`.
pub fn inflected(word: &str) -> Option<Verb> {
    let root = word.strip_suffix("ing").or_else(|| word.strip_suffix('s'));
    let has_root = |verb: &Verb, root: &str| {
        verb.name.trim_end_matches('e') == root.trim_end_matches('e') || root.strip_suffix('t') == Some(verb.name)
    };
    verb(word).or_else(|| verbs().find(|verb| root.is_some_and(|root| has_root(verb, root))))
}

fn verbs() -> impl Iterator<Item = Verb> {
    VERBS.iter().flat_map(|&(names, class, seconds)| names.split(' ').map(move |name| Verb { name, class, seconds }))
}

/// What may stand between a comma or `and` and the verb.
pub fn is_adverb(word: &str) -> bool {
    word.ends_with("ly") || among(word, "then now next just first also pre deep shallow pan slow pressure air")
}

/// A number, a unit or a size.
pub fn is_measure(word: &str) -> bool {
    const MEASURES: &str = "a an one two three four five six half few some about g gram kg kilo mg ml cl dl l litre \
        liter millilitre milliliter oz ounce lb pound c cup t tsp teaspoon tbsp tbs tb tablespoon fl fluid pint quart \
        qt gallon pinch pinches dash dashes splash drizzle knob handful bunch bunches sprig stalk stick clove head \
        slice piece can tin jar bottle package packet pack pkg box bag envelope inch cm small medium large big heaped \
        heaping level generous scant";
    word.starts_with(char::is_numeric)
        || among(word, MEASURES)
        || word.strip_suffix('s').is_some_and(|it| among(it, MEASURES))
}

/// What is done to an ingredient with a knife or grater.
pub fn is_preparation(word: &str) -> bool {
    const DONE: &str = "chopped diced minced sliced cubed grated shredded peeled julienned zested juiced cored trimmed \
        cut halved quartered crushed mashed deseeded seeded pitted deveined torn";
    among(word, DONE)
}

/// A word of an ingredient's name that does not say what it is.
pub fn is_descriptor(word: &str) -> bool {
    const DESCRIPTORS: &str = "and or of in with the for to other your no not all free low non extra fresh dried dry \
        frozen raw ripe whole ground cold warm hot cool boiling lukewarm room temperature cooked uncooked cooking \
        baking frying rolled melted softened beaten toasted roasted smoked canned tinned drained rinsed packed \
        divided optional boneless skinless bone lean plain purpose self raising rising salted unsalted sweet light \
        dark heavy double single soft firm fine coarse thick thin new baby mixed good quality organic virgin kosher \
        sea black white red green yellow brown golden added reduced fat sodium nonfat instant quick long short grain \
        flat granulated powdered pure taste top";
    among(word, DESCRIPTORS) || is_preparation(word) || is_measure(word) || (word.ends_with("ly") && word != "jelly")
}

/// Parts of an ingredient, which a recipe leaves out when it names it again: `chicken` for `chicken thighs`.
pub const PARTS: &str = "fillet fillets breast breasts thigh thighs leg legs wing wings drumsticks leaves leaf cloves \
    threads sprigs stalks florets chops weed zest juice skin fat ends stems seeds husk husks";

/// Taken from the store each time, so that naming one again says nothing about where the step belongs.
pub const STAPLES: &str = "salt pepper oil water butter spray seasoning";

/// Words that stand for any of several ingredients.
pub const KINDS: [(&str, &str); 5] = [
    ("pasta", "spaghetti penne macaroni linguine fettuccine tagliatelle rigatoni fusilli orzo farfalle ziti bucatini"),
    ("noodles", "spaghetti ramen udon soba vermicelli linguine fettuccine macaroni lasagna lasagne"),
    ("fish", "salmon cod tuna tilapia haddock trout halibut bass mackerel snapper hake"),
    ("meat", "beef pork lamb chicken turkey veal steak mince sausage"),
    ("cheese", "parmesan cheddar mozzarella feta gruyere pecorino ricotta"),
];

/// What earlier steps make without heat.
pub const COLD_PRODUCTS: &str = "batter dough marinade dressing vinaigrette slurry pastry rub slaw";

/// What earlier steps make in any way.
pub const PRODUCTS: &str = "mixture sauce filling topping glaze frosting icing syrup gravy salsa soup stew curry \
    custard crust base paste puree liquid salad cake cakes loaf cookies muffins pie tart patties balls meatballs \
    crumble roux caramel ganache everything ingredients vegetables veggies veg contents juices";

/// What stands for ingredients that are not named one by one.
pub const COLLECTIVES: &str = "ingredients|everything|spices|seasonings|seasoning|herbs|vegetables|season|toppings";

/// What may follow `the` without being something that another step made.
pub const SETTING: &str = "heat stove hob burner oven grill microwave fridge refrigerator freezer side sides bottom \
    middle centre center package packet instructions directions meantime same remaining rest grain counter table";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ware {
    Hob,
    Oven,
    Mixing,
}

/// What kind of vessel a noun is, given the word before it.
pub fn vessel(noun: &str, before: &str) -> Option<Ware> {
    let is_for_oven = among(before, "baking roasting sheet loaf cake muffin springform tart pie bundt inch prepared");
    match noun {
        "pan" | "pans" if is_for_oven => Some(Ware::Oven),
        "oven" if before == "dutch" => Some(Ware::Hob),
        _ if before == "serving" => None,
        _ if among(
            noun,
            "pan pot skillet saucepan wok griddle stockpot frypan casserole steamer cooker fryer kadai tawa tagine",
        ) =>
        {
            Some(Ware::Hob)
        }
        _ if among(noun, "dish tray trays tin tins sheet sheets ramekins") => Some(Ware::Oven),
        _ if among(noun, "bowl blender processor mixer jug jar mortar") => Some(Ware::Mixing),
        _ => None,
    }
}

/// Other things to work with.
pub const TOOLS: &str =
    "knife spoon spatula fork ladle tongs colander sieve grater peeler brush rack plate plates board";
