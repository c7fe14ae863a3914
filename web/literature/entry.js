// Lets the user correct what is exported of a reference.

/** @import { Paper } from "./types.js" */
import { make } from "./dom.js";
import { ask } from "./editing.js";
import { change } from "./state.js";

/**
 * Only the fields that were changed are sent, so a search can still fill the others.
 * @param {string} key
 * @param {Paper} paper
 */
export function editEntry(key, paper) {
  const line = (/** @type {string | number | null | undefined} */ value) =>
    make("input", { defaultValue: `${value ?? ""}` });
  /** @type {[name: string, label: string, field: HTMLInputElement | HTMLTextAreaElement][]} */
  const fields = [
    ["title", "Title", line(paper.title)],
    ["authors", "Authors, one on each line", make("textarea", { rows: 4 }, paper.authors.join("\n"))],
    ["year", "Year", line(paper.year)],
    ["venue", "Journal or conference", line(paper.venue)],
    ["volume", "Volume", line(paper.volume)],
    ["issue", "Number", line(paper.issue)],
    ["pages", "Pages", line(paper.pages)],
    ["doi", "DOI", line(paper.doi)],
  ];
  const form = make(
    "div",
    { className: "entry" },
    make("p", { className: "facts" }, `Its key stays ${key}.`, paper.text && ` It was printed as: ${paper.text}`),
    ...fields.map(([name, label, field]) => make("label", { className: `entry-${name}` }, label, field)),
  );
  return ask("Edit the entry", form, () => {
    const changed = fields
      .filter(([, , { value, defaultValue }]) => value !== defaultValue)
      .map(([name, , { value }]) => [name, name === "authors" ? value.split("\n") : value]);
    return change(`references/${encodeURIComponent(key)}`, Object.fromEntries(changed));
  });
}
