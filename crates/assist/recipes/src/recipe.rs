//! A recipe as its author wrote it, whatever its format: ingredients, and prose.

use std::ops::Range;

#[derive(Debug, Default)]
pub struct Recipe {
    pub title: Option<String>,
    pub ingredients: Vec<Ingredient>,
    pub paragraphs: Vec<Paragraph>,
    /// The cooking time of the whole, if it is stated.
    pub cook_s: Option<f64>,
    /// What is worth keeping but is no instruction.
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Ingredient {
    /// Any qualifier comes after a comma: `cheese, cheddar`.
    pub name: String,
    pub amount: Option<String>,
    /// What is to be done to it first, such as `finely chopped`.
    pub preparation: Option<String>,
}

#[derive(Debug, Default)]
pub struct Paragraph {
    /// The heading that stands before it.
    pub heading: Option<String>,
    /// On one line.
    pub text: String,
    /// What the author marked in it, by bytes of `text`.
    pub tags: Vec<(Range<usize>, Tag)>,
}

#[derive(Debug, Clone)]
pub enum Tag {
    /// Its place in the recipe's list, and how much of it is used here.
    Ingredient(usize, Option<String>),
    Tool(String),
}
