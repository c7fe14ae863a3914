// Shows papers and quotations, and opens a paper in the reader.

/** @import { Excerpt, Lookup, Paper } from "./types.js" */
import { attempt, button, chooseFile, counted, make, messageOf, tell, withTip } from "./dom.js";
import { call, refresh } from "./state.js";

const MAX_ABSTRACT_CHARS = 500;
const MAX_PAPERS_IN_TIP = 6;
const OPENING_WORDS = 6;

/** @param {Paper | undefined} paper */
export const nameOf = (paper) => paper?.title || paper?.text || paper?.id || "Unknown paper";

/** @param {Paper} paper */
export function factsOf({ authors, year, venue, citations }) {
  const names = authors.slice(0, 3).join("; ") + (authors.length > 3 ? " et al." : "");
  return [names, year, venue, citations !== null && counted(citations, "citation")].filter(Boolean).join(" · ");
}

/** @param {(Paper | undefined)[]} papers */
export function cardsOf(papers) {
  const known = papers.flatMap((paper) => paper ?? []);
  if (!known.length) return [make("p", {}, "The source does not say which paper this is.")];
  const cards = known.slice(0, MAX_PAPERS_IN_TIP).map((paper) => {
    const room = Math.floor(MAX_ABSTRACT_CHARS / known.length);
    const summary = paper.abstract.length > room ? `${paper.abstract.slice(0, room)}…` : paper.abstract;
    const facts = make("p", { className: "facts" }, paper.text ?? factsOf(paper));
    return make("div", {}, make("strong", {}, paper.title), facts, summary && make("p", {}, summary));
  });
  return known.length > cards.length ? [...cards, make("p", {}, `And ${known.length - cards.length} more.`)] : cards;
}

/**
 * Each citation has a tooltip, and those of the `highlighted` ids are yellow.
 * @param {Excerpt} excerpt
 * @param {Lookup} lookup
 * @param {string[]} highlighted
 */
export function quotation({ text, marks }, lookup, highlighted = []) {
  const [letters, quoted] = [Array.from(text), make("span", { className: "quotation" })];
  let done = 0;
  for (const { start, end, cites } of marks.filter((mark, at) => mark.start >= (marks[at - 1]?.end ?? 0))) {
    const tag = cites.some((id) => highlighted.includes(id)) ? "mark" : "span";
    const citation = make(tag, { className: "citation", tabIndex: 0 }, letters.slice(start, end).join(""));
    quoted.append(
      letters.slice(done, start).join(""),
      withTip(citation, () => cardsOf(cites.map(lookup))),
    );
    done = end;
  }
  quoted.append(letters.slice(done).join(""));
  return quoted;
}

/** Its first few words, in quotation marks. @param {Excerpt} excerpt */
export function openingOf({ text }) {
  const words = text.split(" ");
  return `“${words.slice(0, OPENING_WORDS).join(" ")}${words.length > OPENING_WORDS ? "…" : ""}”`;
}

/** @param {Excerpt} excerpt */
export const placeOf = ({ section, page }) => [section, page && `page ${page}`].filter(Boolean).join(" · ");

/** Has the user choose a PDF, perhaps as that of a paper. @param {Paper} [paper] */
export async function openFile(paper) {
  const file = await chooseFile("#pdf-file");
  await addFile(file, paper).catch((error) => {
    if (!paper) throw error;
    tell(
      messageOf(error),
      true,
      button("Choose another…", () => openFile(paper)),
      button("Open it as a paper of its own", () => addFile(file)),
    );
  });
}

/** @param {File} file @param {Paper} [paper] */
export async function addFile(file, paper) {
  tell(`Reading ${file.name}…`);
  await read(call(`documents?${new URLSearchParams({ name: file.name, ...(paper && { paper: paper.id }) })}`, file));
}

/** @param {Promise<string>} document */
async function read(document) {
  const id = await document;
  await refresh();
  location.hash = `read/${id}`;
  tell("Highlight a passage to clip it.");
}

/** A button that opens it in the reader. @param {Paper} paper */
export function titleOf(paper) {
  const open = async () => {
    tell("Looking for the PDF…");
    await read(call("open", paper.id)).catch((error) => {
      const own = paper.doi
        ? `https://doi.org/${encodeURI(paper.doi).replace(/[#?]/g, encodeURIComponent)}`
        : paper.url;
      const search = `https://www.semanticscholar.org/search?q=${encodeURIComponent(nameOf(paper))}`;
      const href = own && /^https?:\/\//.test(own) ? own : search;
      const link = make(
        "a",
        { href, target: "_blank", rel: "noreferrer" },
        href === own ? "Its page" : "Search for it",
      );
      tell(
        messageOf(error),
        true,
        link,
        button("Open the file…", () => openFile(paper)),
      );
    });
  };
  return withTip(
    button(nameOf(paper), () => attempt(open), { className: "title" }),
    () => cardsOf([paper]),
  );
}
