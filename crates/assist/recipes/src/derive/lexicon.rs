//! The words of English recipes, and what is guessed from each.

use super::words::{Word, among, has};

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
    /// Takes a while, and gives nothing to see.
    Shape,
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
/// No guess is over 10 minutes, and those of 0 are not guessed at all.
const VERBS: [(&str, Class, f64); 25] = [
    ("chop dice mince slice cube grate shred peel julienne zest juice core trim debone devein", Class::Cut, 60.0),
    ("cut halve quarter crush pound tear wash rinse clean scrub pat carve score snip smash deseed", Class::Cut, 45.0),
    ("mix combine whisk dissolve sift sieve toss mash fluff massage incorporate", Class::Mix, 40.0),
    ("beat cream whip blend blitz puree process pulse grind rub", Class::Mix, 90.0),
    ("knead", Class::Mix, 420.0),
    ("stir", Class::Mix, 15.0),
    ("add put place crack season tip drop return fold deglaze squeeze measure throw plunge crumble", Class::Add, 15.0),
    ("pour top sprinkle scatter drizzle brush dust spoon ladle transfer lay dot finish garnish", Class::Top, 20.0),
    ("spread arrange layer coat dip dredge fill stuff frost decorate assemble thread", Class::Top, 60.0),
    ("drain strain remove take discard uncover unmould lift invert", Class::Take, 20.0),
    (
        "cover reduce lower raise increase turn flip tilt shake taste adjust check keep reserve get bring \
            switch rotate",
        Class::Handle,
        10.0,
    ),
    (
        "grease oil butter line spray wipe wrap press flatten prick skim scrape break separate store start \
            gather baste split scoop",
        Class::Handle,
        40.0,
    ),
    ("roll shape form divide pipe make prepare repeat", Class::Shape, 120.0),
    ("serve enjoy plate eat", Class::Serve, 30.0),
    ("let leave allow set continue wait", Class::Let, 10.0),
    ("heat reheat warm melt", Class::Fry, 90.0),
    ("fry saute sear brown toast scramble wilt sweat soften caramelise caramelize char", Class::Fry, 240.0),
    ("grill barbecue griddle", Class::Fry, 480.0),
    ("cook", Class::Cook, 240.0),
    ("microwave blanch", Class::Simmer, 120.0),
    ("simmer steam poach parboil boil braise stew smoke", Class::Simmer, 600.0),
    ("bake roast broil", Class::Bake, 600.0),
    ("preheat", Class::Preheat, 600.0),
    ("rest stand sit steep infuse cool", Class::Rest, 300.0),
    ("chill refrigerate marinate soak rise prove proof thaw defrost freeze ferment", Class::Rest, 0.0),
];

/// The verbs that are done with a knife or grater.
pub const KNIFE_WORK: &str = "chop dice mince slice cube grate shred peel julienne zest juice core trim debone devein \
    cut halve quarter crush carve score snip smash deseed";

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
    threads sprigs stalks florets chops weed zest juice skin fat ends stems seeds husk husks chunks pieces \
    slices halves";

/// What a pan may hold before there is any food in it.
pub const STAPLES: &str = "salt pepper oil water butter margarine spray seasoning shortening lard ghee";
pub const FATS: &str = "oil butter margarine spray shortening lard ghee";

/// What many recipes use twice.
pub const BULK: &str = "flour sugar milk cream stock broth juice vinegar sauce cheese honey syrup wine cornstarch";

/// What stands for several ingredients, and then the ingredients that each may stand for.
pub const GROUPS: &str = "ingredients everything spices seasonings seasoning herbs vegetables veggies veg fruit fruits";
pub const DRY: &str = "flour sugar soda powder cornmeal meal oats oatmeal cocoa cornstarch yeast bran mix";
pub const SPICES: &str = "salt pepper cumin coriander paprika cayenne turmeric cinnamon nutmeg allspice cardamom \
    oregano thyme rosemary basil parsley dill sage cilantro mint chives tarragon marjoram bay powder seasoning masala \
    flakes";
pub const VEGETABLES: &str = "onion carrot celery broccoli cauliflower cabbage zucchini courgette squash potato tomato \
    mushroom spinach kale peas corn leek eggplant aubergine cucumber lettuce radish asparagus turnip parsnip beet \
    scallion shallot garlic vegetables";
pub const FRUIT: &str = "apple banana orange pear peach grape strawberry blueberry raspberry berry melon pineapple \
    mango kiwi plum cherry apricot nectarine fruit";

/// Words that stand for any of several ingredients.
pub const KINDS: [(&str, &str); 5] = [
    ("pasta", "spaghetti penne macaroni linguine fettuccine tagliatelle rigatoni fusilli orzo farfalle ziti bucatini"),
    ("noodles", "spaghetti ramen udon soba vermicelli linguine fettuccine macaroni lasagna lasagne"),
    ("fish", "salmon cod tuna tilapia haddock trout halibut bass mackerel snapper hake"),
    ("meat", "beef pork lamb chicken turkey veal steak mince sausage"),
    ("cheese", "parmesan cheddar mozzarella feta gruyere pecorino ricotta"),
];

/// What earlier steps make without heat.
pub const COLD_PRODUCTS: &str = "batter dough marinade dressing vinaigrette slurry pastry rub slaw dip";

/// What earlier steps make in any way.
pub const PRODUCTS: &str = "mixture sauce filling topping glaze frosting icing syrup gravy salsa soup stew curry \
    custard crust base paste puree liquid salad cake cakes loaf cookies muffins pie tart patties balls meatballs \
    crumble roux caramel ganache contents juices bread pudding remainder";

/// What stands for ingredients that are not named one by one.
pub const COLLECTIVES: &str = "ingredients|everything|spices|seasonings|seasoning|herbs|vegetables|season|toppings";

/// What may follow `the` without being something that another step made.
pub const SETTING: &str = "heat stove hob burner oven grill microwave fridge refrigerator freezer side sides bottom \
    middle centre center package packet instructions directions meantime same remaining rest grain counter \
    table boil lid";

/// The kinds of vessel that the kitchen has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Bowl,
    Pan,
    Pot,
    Dish,
    Tray,
    Jug,
    Plate,
}

impl Kind {
    pub fn is_for_hob(self) -> bool {
        matches!(self, Self::Pan | Self::Pot)
    }

    pub fn is_for_oven(self) -> bool {
        matches!(self, Self::Dish | Self::Tray)
    }

    /// What will do when all of this kind are in use.
    pub fn stand_in(self) -> Self {
        match self {
            Self::Bowl => Self::Jug,
            Self::Jug | Self::Plate => Self::Bowl,
            Self::Pan => Self::Pot,
            Self::Pot => Self::Pan,
            Self::Dish => Self::Tray,
            Self::Tray => Self::Dish,
        }
    }
}

/// What kind of vessel a noun is, given the words before it.
pub fn vessel(noun: &str, before: &[Word]) -> Option<Kind> {
    const FOR_OVEN: &str =
        "baking|roasting|loaf|cake|muffin|springform|tart|pie|bundt|tube|tubular|square|bread|spring|prepared";
    let is_sized = before.iter().any(|word| word.text.contains(char::is_numeric) && word.text.contains('x'));
    let last = before.last().map_or("", |word| &word.text);
    Some(match noun {
        "pan" | "pans" if among(last, "sheet pizza") => Kind::Tray,
        "pan" | "pans" | "plate" if has(before, FOR_OVEN) || is_sized => Kind::Dish,
        "pan" if among(last, "sauce") => Kind::Pot,
        "oven" if last == "dutch" => Kind::Pot,
        "dish" | "dishes" if among(last, "serving shallow") => Kind::Plate,
        "casserole" if has(before, "flameproof") => Kind::Pot,
        _ if among(noun, "pan skillet wok griddle frypan fryer kadai tawa") => Kind::Pan,
        _ if among(noun, "pot saucepan stockpot steamer cooker crockpot kettle tagine") => Kind::Pot,
        _ if among(noun, "dish pans casserole tin tins ramekins mould moulds mold molds") => Kind::Dish,
        "cups" if last == "muffin" => Kind::Dish,
        _ if among(noun, "tray trays sheet sheets") => Kind::Tray,
        _ if among(noun, "bowl mixer mortar container bag") => Kind::Bowl,
        _ if among(noun, "jug jar blender processor pitcher") => Kind::Jug,
        _ if among(noun, "plate plates platter bowls dishes glasses") => Kind::Plate,
        _ => return None,
    })
}

/// Other things to work with.
pub const TOOLS: &str = "knife spoon spatula fork ladle tongs colander sieve grater peeler brush rack board";
