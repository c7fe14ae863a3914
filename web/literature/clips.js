// The list of clips, and which of them the next search starts from.

/** @import { Clip } from "./types.js" */
import { attempt, button, chooseFile, counted, fill, make, part, tell, withTip } from "./dom.js";
import { addButton, draggable } from "./drag.js";
import { ask, askForText } from "./editing.js";
import { cardsOf, nameOf, placeOf, quotation } from "./papers.js";
import { call, change, state } from "./state.js";

/** The ids of the ticked clips. @type {Set<number>} */
const ticked = new Set();
/** The highest id that this page has seen. @type {number | undefined} */
let newest;

export const tickedClips = () => state.clips.map(([id]) => id).filter((id) => ticked.has(id));

/** @param {number} id @param {Clip} clip @param {Node | null} tick @param {Node} action */
export function clipItem(id, { excerpt }, tick, action) {
  const lookup = (/** @type {string} */ paper) => state.papers[paper];
  const source = excerpt.paper
    ? [tick && nameOf(lookup(excerpt.paper)), placeOf(excerpt)].filter(Boolean).join(" · ")
    : "Note";
  const count = make("span", { className: "citation", tabIndex: 0 }, counted(excerpt.cites.length, "reference"));
  const cited = excerpt.cites.length ? withTip(count, () => cardsOf(excerpt.cites.map(lookup))) : "no references";
  const discard = async () => {
    await change(`clips/${id}/hidden`, true);
    tell(
      "Clip discarded.",
      false,
      button("Bring it back", () => change(`clips/${id}/hidden`, false)),
    );
  };
  const words = make("div", {}, quotation(excerpt, lookup), make("p", { className: "facts" }, source, " · ", cited));
  return make(
    "li",
    {},
    tick,
    words,
    action,
    button("×", discard, { ariaLabel: "Discard this clip", title: "Discard this clip" }),
  );
}

export function showClips() {
  // At first those of the last search are ticked, and afterwards each new one.
  const last = state.searches[0]?.clips ?? [];
  if (newest === undefined) last.forEach((id) => ticked.add(id));
  newest ??= Math.max(0, ...last);
  const items = state.clips.map(([id, clip]) => {
    if (id > (newest ?? 0)) ticked.add((newest = id));
    const onchange = () => ticked.delete(id) || ticked.add(id);
    const tick = make("input", {
      type: "checkbox",
      checked: ticked.has(id),
      ariaLabel: "Search from this clip",
      onchange,
    });
    const cargo = { type: "import_clip", clip: id };
    return draggable(clipItem(id, clip, tick, addButton(cargo, "this clip")), cargo);
  });
  const hint = "No clips yet. Highlight a passage in the reader, write one, or take one from your notes.";
  fill(part("#clips"), ...items, !items.length && make("li", { className: "hint" }, hint));
}

async function importNotes() {
  const file = await chooseFile("#notes-file");
  const notes = /** @type {string[]} */ (await call(`notes?${new URLSearchParams({ name: file.name })}`, file));
  const ticks = notes.map(() => make("input", { type: "checkbox" }));
  const list = make("div", { className: "choices" }, ...notes.map((note, at) => make("label", {}, ticks[at], note)));
  ask("Which notes become clips?", list, async () => {
    for (const [at, tick] of ticks.entries()) {
      if (tick.checked) await change("clips", { text: notes[at] });
      // If a later one fails, this one is not added twice.
      tick.checked = false;
    }
  });
}

part("#open-notes").onclick = () => attempt(importNotes);
part("#write-clip").onclick = () => askForText("Write a clip", "", (text) => change("clips", { text }));
