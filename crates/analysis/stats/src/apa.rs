//! Results as sentences in APA style. Significant means p < .05.

use crate::{
    Correction, Results, Sentence, Summary, Untestable,
    anova::{Effect, FTest},
    digits_for, fixed, means,
    order::OrderEffect,
    pairs::{Comparison, Pair},
    ranks::{self, Statistic},
    sentence::{fraction, p, short, words},
};

pub(crate) const ALPHA: f64 = 0.05;

/// Which tests are worded.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tests {
    /// ANOVA and t tests.
    Parametric,
    /// Friedman and Wilcoxon, or Kruskal-Wallis and Mann-Whitney.
    Ranks,
    /// One after the other.
    Both,
    /// None: only who is left out.
    None,
}

struct Writer<'a> {
    results: &'a Results<'a>,
    unit: &'a str,
    correction: Correction,
    digits: usize,
    sentences: Vec<Sentence>,
}

impl Results<'_> {
    /// Who is left out, the tests, and the check for order effects. `unit` may be empty.
    pub fn sentences(&self, unit: &str, tests: Tests, correction: Correction) -> Vec<Sentence> {
        let spreads = self.sample.summaries().into_iter().flatten().map(|it| it.sd.unwrap_or(it.mean));
        let mut writer = Writer { results: self, unit, correction, digits: digits_for(spreads), sentences: Vec::new() };
        writer.incomplete();
        if tests != Tests::None && writer.is_testable() {
            if tests != Tests::Ranks {
                writer.parametric();
            }
            if tests != Tests::Parametric {
                writer.ranks();
            }
            writer.order();
        }
        writer.sentences
    }
}

pub(crate) fn verdict(p: f64) -> &'static str {
    if p < ALPHA { "a significant" } else { "no significant" }
}

fn f_test(test: &FTest) -> String {
    let epsilon = test.correction().map_or(1.0, |correction| correction.gg_epsilon);
    let [df1, df2] = [test.df1, test.df2].map(|df| short(df as f64 * epsilon));
    let (f, size) = (fixed(test.f, 2), fraction(test.partial_eta_sq));
    format!("*F*({df1}, {df2}) = {f}, {}, η~p~² = {size}", p(test.decisive_p()))
}

impl Writer<'_> {
    fn factor(&self, factor: usize) -> &crate::Factor {
        &self.results.sample.factors[factor]
    }

    fn incomplete(&mut self) {
        let people = self.results.sample.people.iter().filter(|person| !person.missing.is_empty());
        let named = Vec::from_iter(people.map(|person| format!("{} ({})", person.id, person.missing.join(", "))));
        let opening = match named.len() {
            0 => return,
            1 => "One participant is left out for lack of a value: ".into(),
            count => format!("{count} participants are left out for lack of a value: "),
        };
        self.sentences.push(words(opening).name(named.join("; ")).words("."));
    }

    /// Says once what would stop every test.
    fn is_testable(&mut self) -> bool {
        let (effects, count) = (&self.results.effects, self.results.sample.complete().count());
        let cause = match effects.first().map(|effect| effect.test) {
            None => "there is only one condition".into(),
            Some(Err(Untestable::TooFew)) => format!("{} (*N* = {count})", Untestable::TooFew),
            Some(Err(cause @ Untestable::Constant)) => format!("{cause}, so there is no variance"),
            _ => return true,
        };
        self.sentences.push(words(format!("Nothing was tested: {cause}.")));
        false
    }

    fn parametric(&mut self) {
        let Results { effects, comparisons, .. } = self.results;
        let is_one_pair = matches!(&comparisons[..], [only] if only.pairs.len() == 1);
        effects.iter().filter(|_| !is_one_pair).for_each(|effect| self.effect(effect));
        // A factor's levels at each level of the others are of interest where it interacts with them.
        let interacts = |factor: &usize| {
            let is_significant = |effect: &Effect| effect.test.is_ok_and(|test| test.decisive_p() < ALPHA);
            effects.iter().any(|it| it.factors.len() > 1 && it.factors.contains(factor) && is_significant(it))
        };
        for comparison in comparisons.iter().filter(|it| it.at.is_empty() || interacts(&it.factor)) {
            let name = if self.factor(comparison.factor).between { "Welch’s *t* test" } else { "paired *t* test" };
            self.pairs(comparison, name, true, Self::t_test);
        }
    }

    fn effect(&mut self, effect: &Effect) {
        let factors = &self.results.sample.factors;
        let varied = Vec::from_iter(factors.iter().filter(|factor| factor.levels.len() > 1));
        let ways = ["one", "two", "three"][varied.len() - 1];
        let kind = match varied.iter().filter(|factor| factor.between).count() {
            0 => " repeated-measures",
            between if between < varied.len() => " mixed",
            _ => "",
        };
        let names = Vec::from_iter(effect.factors.iter().map(|&factor| factors[factor].name.as_str())).join(" × ");
        let noun = match effect.factors.len() {
            1 if varied.len() > 1 => "main effect of ",
            1 => "effect of ",
            _ => "interaction of ",
        };
        let test = match &effect.test {
            Ok(test) => test,
            Err(cause) => {
                let sentence = words(format!("The {noun}")).name(names).words(format!(" has no ANOVA: {cause}."));
                return self.sentences.push(sentence);
            }
        };
        let is_first = effect.factors == self.results.effects[0].factors;
        let squares = if varied.len() > 1 { " with type III sums of squares" } else { "" };
        let subject = if is_first { format!("A {ways}-way{kind} ANOVA{squares}") } else { "The ANOVA".into() };
        let opening = words(format!("{subject} showed {} {noun}", verdict(test.decisive_p())));
        let mut sentence = opening.name(names).words(format!(", {}.", f_test(test)));
        if let Some(sphericity) = test.sphericity.filter(|sphericity| sphericity.contrasts > 1) {
            let corrected =
                format!("the Greenhouse–Geisser correction is applied (ε = {})", fraction(sphericity.gg_epsilon));
            sentence = sentence.words(match sphericity.mauchly {
                None => format!(" Mauchly’s test cannot be computed from these data, so {corrected}."),
                Some(it) => {
                    let figures =
                        format!("*W* = {}, χ²({}) = {}, {}", fraction(it.w), it.df, fixed(it.chi2, 2), p(it.p));
                    match (sphericity.is_doubtful(), sphericity.is_planned) {
                        (true, _) => {
                            format!(" Mauchly’s test showed a violation of sphericity, {figures}, so {corrected}.")
                        }
                        (false, true) => {
                            format!(" As planned, {corrected}, whatever Mauchly’s test shows ({figures}).")
                        }
                        (false, false) => format!(" Mauchly’s test showed no violation of sphericity, {figures}."),
                    }
                }
            });
        }
        self.sentences.push(sentence);
    }

    fn ranks(&mut self) {
        let comparisons = &self.results.comparisons;
        for comparison in comparisons.iter().filter(|comparison| comparison.at.is_empty()) {
            let factor = self.factor(comparison.factor).clone();
            let (omnibus, pair) = match factor.between {
                true => ("A Kruskal–Wallis test", "Mann–Whitney test"),
                false => ("A Friedman test", "Wilcoxon signed-rank test"),
            };
            if comparison.pairs.len() > 1 {
                self.sentences.push(match comparison.omnibus {
                    Err(cause) => {
                        words(format!("{omnibus} of ")).name(factor.name).words(format!(" is not possible: {cause}."))
                    }
                    Ok(ranks::Omnibus { chi2, df, n, p: chance, size }) => {
                        let (chi2, p) = (fixed(chi2, 2), p(chance));
                        let figures = match size {
                            ranks::Size::KendallW(w) => {
                                format!(", χ²({df}, *N* = {n}) = {chi2}, {p}, Kendall’s *W* = {}.", fraction(w))
                            }
                            ranks::Size::EpsilonSq(it) => format!(", *H*({df}) = {chi2}, {p}, ε² = {}.", fraction(it)),
                        };
                        words(format!("{omnibus} showed {} effect of ", verdict(chance)))
                            .name(factor.name)
                            .words(figures)
                    }
                });
            }
            self.pairs(comparison, pair, false, Self::rank_test);
        }
        if comparisons.len() > 1 {
            self.sentences.push(words(
                "Each of these rank tests averages over the other factors, and none tests an interaction.",
            ));
        }
    }

    /// `test` words one pair. A single pair makes one sentence, and several make a list.
    fn pairs(
        &mut self,
        comparison: &Comparison,
        name: &str,
        has_intervals: bool,
        test: fn(&Self, &Comparison, &Pair) -> Sentence,
    ) {
        let (factor, is_alone) = (self.factor(comparison.factor), self.results.comparisons.len() == 1);
        let article = if comparison.pairs.len() == 1 { format!("A {name}") } else { capital(&format!("{name}s")) };
        let mut opening = words(article);
        if !is_alone {
            opening = opening.words(" of ").name(&factor.name);
            let at = comparison.at.iter().map(|&(other, level)| (self.factor(other), level));
            let at = Vec::from_iter(at.map(|(other, level)| format!("{} is {}", other.name, other.levels[level])));
            opening = match at.is_empty() {
                true => opening.words(", averaged over the other factors"),
                false => opening.words(", where ").name(at.join(" and ")),
            };
        }
        if comparison.family > 1 {
            let how = if has_intervals { Correction::in_words } else { Correction::of_p_in_words };
            opening = opening.words(format!(", {}", how(self.correction, comparison.family)));
        }
        let comma = if is_alone && comparison.family == 1 { "" } else { "," };
        let mut items = Vec::from_iter(comparison.pairs.iter().map(|pair| test(self, comparison, pair)));
        if let [only] = &mut items[..] {
            opening = opening.words(format!("{comma} showed "));
            opening.pieces.append(&mut only.pieces);
            return self.sentences.push(opening);
        }
        self.sentences.push(opening.words(format!("{comma} showed:")));
        self.sentences.extend(items.into_iter().map(Sentence::item));
    }

    /// Follows "showed". `outcome` is the corrected p and the sign of the difference; `describe` words a level's values.
    fn finding(
        &self,
        comparison: &Comparison,
        pair: &Pair,
        outcome: Result<(f64, f64), Untestable>,
        describe: impl Fn(Sentence, &Summary) -> Sentence,
    ) -> Sentence {
        let level = |sentence: Sentence, side: usize| {
            let named = sentence.name(&self.factor(comparison.factor).levels[pair.levels[side]]);
            match &comparison.summaries[pair.levels[side]] {
                Some(summary) => describe(named.words(" ("), summary).words(")"),
                None => named,
            }
        };
        let (opening, joint) = match outcome {
            Ok((p, sign)) if p < ALPHA && sign > 0.0 => ("significantly higher values for ", " than for "),
            Ok((p, _)) if p < ALPHA => ("significantly lower values for ", " than for "),
            Ok(_) => ("no significant difference between ", " and "),
            Err(_) => ("no result for ", " against "),
        };
        let sentence = level(level(words(opening), 0).words(joint), 1);
        match outcome {
            Ok(_) => sentence.words(", "),
            Err(cause) => sentence.words(format!(": {cause}.")),
        }
    }

    fn amount(&self, sentence: Sentence, label: &str, value: f64) -> Sentence {
        let sentence = sentence.words(format!("{label} = {}", fixed(value, self.digits)));
        if self.unit.is_empty() { sentence } else { sentence.name(format!(" {}", self.unit)) }
    }

    fn t_test(&self, comparison: &Comparison, pair: &Pair) -> Sentence {
        let outcome = pair.means.map(|test| (test.p.corrected(self.correction), test.t));
        let sentence = self.finding(comparison, pair, outcome, |sentence, summary| {
            let spread = summary.sd.map(|sd| format!(", *SD* = {}", fixed(sd, self.digits)));
            self.amount(sentence, "*M*", summary.mean).words(spread.unwrap_or_default())
        });
        let Ok(test) = pair.means else { return sentence };
        let interval =
            |[low, high]: [f64; 2], digits| format!("95% CI [{}, {}]", fixed(low, digits), fixed(high, digits));
        let size = match test.size {
            means::Size::CohenDz(d) => format!("*d*~z~ = {}", fixed(d, 2)),
            means::Size::CohenD(d) => format!("*d* = {}", fixed(d, 2)),
        };
        let p = p(test.p.corrected(self.correction));
        let sentence = sentence.words(format!("*t*({}) = {}, {p}, ", short(test.df), fixed(test.t, 2)));
        let intervals = (interval(test.difference_ci, self.digits), interval(test.cohen_ci, 2));
        self.amount(sentence, "difference", test.difference)
            .words(format!(", {}, {size}, {}.", intervals.0, intervals.1))
    }

    fn rank_test(&self, comparison: &Comparison, pair: &Pair) -> Sentence {
        let outcome = pair.ranks.map(|test| (test.p.corrected(self.correction), test.direction));
        let sentence = self.finding(comparison, pair, outcome, |it, summary| self.amount(it, "*Mdn*", summary.median));
        let Ok(test) = pair.ranks else { return sentence };
        let (statistic, zeros) = match test.statistic {
            Statistic::Wilcoxon { w, zeros, .. } => (format!("*W* = {}", short(w)), zeros),
            Statistic::MannWhitney { u, .. } => (format!("*U* = {}", short(u)), 0),
        };
        let how = if test.p_exact.is_some() { "exact ".into() } else { format!("*z* = {}, ", fixed(test.z, 2)) };
        let dropped = match zeros {
            0 => String::new(),
            1 => " (one pair is equal, which the test drops and *r*~rb~ counts)".into(),
            _ => format!(" ({zeros} pairs are equal, which the test drops and *r*~rb~ counts)"),
        };
        let (p, size) = (p(test.p.corrected(self.correction)), fraction(test.rank_biserial));
        sentence.words(format!("{statistic}, {how}{p}, *r*~rb~ = {size}{dropped}."))
    }

    fn order(&mut self) {
        self.sentences.extend(self.results.order.as_ref().map(|order| match order {
            Err(cause) => words(format!("Order effects were not checked: {cause}.")),
            Ok(OrderEffect { test, means }) => {
                let means = Vec::from_iter(means.iter().map(|&mean| fixed(mean, self.digits))).join(", ");
                let found = format!("{} effect of a condition’s place in the order, {}", verdict(test.p), f_test(test));
                words(format!(
                    "With participant and condition allowed for, there was {found} (means by place: {means})."
                ))
            }
        }));
    }
}

fn capital(text: &str) -> String {
    text[..1].to_uppercase() + &text[1..]
}
