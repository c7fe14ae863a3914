// A PDF's pages as pictures, with its words laid over them to be highlighted.

/** @import { Layout } from "./types.js" */
import { clipItem } from "./clips.js";
import { attempt, button, counted, fill, find, make, messageOf, part, tell, withTip } from "./dom.js";
import { cardsOf, nameOf, openFile } from "./papers.js";
import { call, change, state } from "./state.js";

const pages = part("#pages");
const chooser = find("#documents", HTMLSelectElement);
/**
 * The document on show, and an element for each of its words.
 * @type {{ id: string, words: HTMLElement[] } | undefined}
 */
let shown;
/** The words where a highlight began and where it now ends. @type {[number, number] | undefined} */
let stroke;

/** Shows the document, or else the one that is on show, or else the newest. @param {string | undefined} wanted */
export async function showReader(wanted) {
  const id = wanted ?? (shown?.id || state.documents[0]?.[0] || "");
  fill(chooser, ...state.documents.map(([value, paper]) => make("option", { value }, nameOf(paper))));
  [chooser.value, chooser.hidden] = [id, !state.documents.length];
  if (id !== shown?.id) {
    const loading = (shown = { id, words: [] });
    const welcome = "Open a PDF, or drop one here. Then highlight a passage that cites work you want to explore.";
    const message = make("p", { className: "empty" }, id ? "Reading the PDF…" : welcome);
    fill(pages, message);
    fill(part("#reader-notices"));
    part("#citing").hidden = true;
    const layout = id && (await call(`documents/${id}`).catch((error) => void fill(message, messageOf(error))));
    if (layout && shown === loading) lay(layout, loading);
  }
  showClips();
}

/** @param {Layout} layout @param {{ id: string, words: HTMLElement[] }} document */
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
  const items = sentences.map(({ first, last, text }) =>
    make(
      "li",
      {},
      make("span", {}, text),
      button("Clip", () => save(first, last)),
    ),
  );
  fill(part("#citing ul"), ...items);
  part("#citing").hidden = false;
}

function showClips() {
  const own = state.clips.filter(([, clip]) => clip.from?.[0] === shown?.id);
  mark(
    "clipped",
    own.map(([, { from }]) => [from?.[1] ?? 0, from?.[2] ?? -1]),
  );
  const items = own.map(([id, clip]) => {
    const show = button("Show", () => shown?.words[clip.from?.[1] ?? 0]?.scrollIntoView({ block: "center" }));
    return clipItem(id, clip, null, show);
  });
  fill(
    part("#paper-clips"),
    ...items,
    !own.length && make("li", { className: "hint" }, "Drag over a passage to clip it."),
  );
}

/**
 * Gives a class to the words of some ranges, and to no others.
 * @param {string} name
 * @param {[number, number][]} ranges
 */
function mark(name, ranges) {
  pages.querySelectorAll(`.${name}`).forEach((word) => word.classList.remove(name));
  for (const ends of ranges) {
    shown?.words.slice(Math.min(...ends), Math.max(...ends) + 1).forEach((word) => word.classList.add(name));
  }
}

/** @param {number} first @param {number} last */
async function save(first, last) {
  const { references } = await change("clips", { document: shown?.id, first, last });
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
  mark("selected", [stroke]);
});
pages.addEventListener("pointerup", () => {
  const ends = stroke;
  if (ends && ends[0] !== ends[1]) attempt(() => save(Math.min(...ends), Math.max(...ends)));
});
pages.addEventListener("lostpointercapture", () => {
  stroke = undefined;
  mark("selected", []);
});
chooser.onchange = () => (location.hash = `read/${chooser.value}`);
part("#open-pdf").onclick = () => attempt(openFile);
