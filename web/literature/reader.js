// A PDF's pages as pictures, with its words laid over them to be highlighted.

/** @import { Layout } from "./types.js" */
import { clipItem, scrollToNew } from "./clips.js";
import { attempt, button, counted, fill, find, make, messageOf, part, tell, withTip } from "./dom.js";
import { cardsOf, nameOf, openFile } from "./papers.js";
import { call, change, state } from "./state.js";

const pages = part("#pages");
const chooser = find("#documents", HTMLSelectElement);
/**
 * The document on show, with an element for each of its words and what the server says of them.
 * @typedef {{ id: string, words: HTMLElement[], places: Layout["words"], hasFailed?: boolean }} Shown
 */
/** @type {Shown | undefined} */
let shown;
/** The words where a highlight began and where it now ends. @type {[number, number] | undefined} */
let stroke;

/**
 * Shows the document, or else the one that this tab last showed, or else the newest.
 * @param {string | undefined} wanted
 */
export async function showReader(wanted) {
  const known = state.documents.map(([id]) => id);
  const id = wanted ?? known.find((id) => id === sessionStorage.getItem("document")) ?? known[0] ?? "";
  if (known.includes(id)) sessionStorage.setItem("document", id);
  fill(chooser, ...state.documents.map(([value, paper]) => make("option", { value }, nameOf(paper))));
  [chooser.value, chooser.hidden] = [id, !state.documents.length];
  if (id !== shown?.id || shown.hasFailed) {
    /** @type {Shown} */
    const loading = (shown = { id, words: [], places: [] });
    const welcome = "Open a PDF, or drop one here. Then highlight a passage that cites work you want to explore.";
    const message = make("p", { className: "empty" }, id ? "Reading the PDF…" : welcome);
    fill(pages, message);
    fill(part("#reader-notices"));
    part("#citing").hidden = true;
    const layout = id && (await call(`documents/${id}`).catch((error) => void fill(message, messageOf(error))));
    loading.hasFailed = layout === undefined;
    if (layout && shown === loading) lay(layout, loading);
  }
  showClips();
}

/** @param {Layout} layout @param {Shown} document */
function lay({ sizes, words, references, notices, sentences }, document) {
  const sheets = sizes.map(([width, height], at) => {
    const picture = make("img", {
      loading: "lazy",
      src: `api/documents/${document.id}/${at + 1}`,
      alt: "",
      draggable: false,
    });
    const sheet = make("div", { className: "sheet", ariaLabel: `Page ${at + 1}` }, picture);
    sheet.style.aspectRatio = `${width} / ${height}`;
    return sheet;
  });
  document.places = words;
  document.words = words.map(([page, [left, top, width, height], text, cites], at) => {
    const [word, [across, down]] = [
      make("span", { className: cites.length ? "citation" : "" }, `${text} `),
      sizes[page - 1],
    ];
    const [x, y] = [
      (/** @type {number} */ x) => `${(100 * x) / across}%`,
      (/** @type {number} */ y) => `${(100 * y) / down}%`,
    ];
    Object.assign(word.style, { left: x(left), top: y(top), width: x(width + 0.25 * height), height: y(height) });
    word.dataset.word = String(at);
    sheets[page - 1].append(
      cites.length ? withTip(word, () => cardsOf(cites.map((cited) => references[cited]))) : word,
    );
    return word;
  });
  fill(pages, ...sheets).scrollTop = 0;
  fill(part("#reader-notices"), ...notices.map((notice) => make("p", { className: "notice" }, notice)));
  fill(
    part("#citing summary"),
    `${counted(sentences.length, "sentence")} citing ${counted(references.length, "reference")}`,
  );
  const items = sentences.map((text, sentence) =>
    make(
      "li",
      {},
      make("span", {}, text),
      button("Clip", () => save({ sentence })),
    ),
  );
  fill(part("#citing ul"), ...items);
  part("#citing").hidden = false;
}

function showClips() {
  const own = state.clips.filter(([, clip]) => clip.from?.[0] === shown?.id);
  const stretches = own.flatMap(([, { from, stretches }]) => stretches ?? (from ? [[from[1], from[2]]] : []));
  mark("clipped", (at) => stretches.some(([first, last]) => first <= at && at <= last));
  const items = own.map(([id, clip]) => {
    const show = button("Show", () => shown?.words[clip.from?.[1] ?? 0]?.scrollIntoView({ block: "center" }));
    return clipItem(id, clip, null, show);
  });
  fill(
    part("#paper-clips"),
    ...items,
    !own.length && make("li", { className: "hint" }, "Drag over a passage to clip it."),
  );
  scrollToNew(part("#paper-clips"), own);
}

/** Gives a class to some words, and to no others. @param {string} name @param {(at: number) => boolean} has */
function mark(name, has) {
  shown?.words.forEach((word, at) => word.classList.toggle(name, has(at)));
}

/** Whether a drag covers a word, by the rule of the server's `Reading::dragged`. @param {[number, number]} ends */
function coveredBy(ends) {
  const places = shown?.places ?? [];
  const [turns, asides] = [ends.map((at) => places[at][4]), [0, ...ends.map((at) => places[at][5])]];
  const [first, last] = [Math.min(...turns), Math.max(...turns)];
  return (/** @type {number} */ at) => {
    const [, , , , turn, aside] = places[at];
    return first <= turn && turn <= last && asides.includes(aside);
  };
}

/** @param {{ first: number, last: number } | { sentence: number }} words */
async function save(words) {
  const { references, unchanged } = await change("clips", { document: shown?.id, ...words });
  if (unchanged) return tell("You have this clip already.");
  tell(references ? `Clip saved, with ${counted(references, "reference")}.` : "Clip saved. It cites no reference.");
}

/** The word that is nearest to the pointer, on the page that it is over. @param {PointerEvent} event */
function wordAt({ clientX, clientY }) {
  const under = document.elementFromPoint(clientX, clientY);
  let best = { distance: 40, word: under instanceof HTMLElement ? under.dataset.word : undefined };
  for (const word of best.word ? [] : (under?.closest(".sheet")?.querySelectorAll("span") ?? [])) {
    const { left, right, top, bottom } = word.getBoundingClientRect();
    const distance = Math.max(0, left - clientX, clientX - right) + 4 * Math.max(0, top - clientY, clientY - bottom);
    if (distance < best.distance) best = { distance, word: word.dataset.word };
  }
  return best.word === undefined ? undefined : Number(best.word);
}

pages.addEventListener("pointerdown", (event) => {
  const word = event.button === 0 ? wordAt(event) : undefined;
  if (word === undefined) return;
  stroke = [word, word];
  pages.setPointerCapture(event.pointerId);
});
pages.addEventListener("pointermove", (event) => {
  if (!stroke) return;
  stroke[1] = wordAt(event) ?? stroke[1];
  mark("selected", coveredBy(stroke));
});
pages.addEventListener("pointerup", () => {
  const ends = stroke;
  if (ends && ends[0] !== ends[1]) attempt(() => save({ first: ends[0], last: ends[1] }));
});
pages.addEventListener("lostpointercapture", () => {
  stroke = undefined;
  mark("selected", () => false);
});
chooser.onchange = () => (location.hash = `read/${chooser.value}`);
part("#open-pdf").onclick = () => attempt(openFile);
