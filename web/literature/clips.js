// The list of clips, and which of them the next search starts from.

/** @import { Clip } from "./types.js" */
import { attempt, button, chooseFile, counted, fill, forgetFailure, make, part, tell, withTip } from "./dom.js";
import { addButton, draggable } from "./drag.js";
import { ask, askForText } from "./editing.js";
import { cardsOf, nameOf, openingOf, placeOf, quotation } from "./papers.js";
import { call, change, job, state } from "./state.js";

/** The ids of the ticked clips. @type {Set<number>} */
const ticked = new Set();
/** The highest id that this page has seen. @type {number | undefined} */
let newest;

export const tickedClips = () => state.clips.map(([id]) => id).filter((id) => ticked.has(id));

/** @param {number} id */
const restoreButton = (id) => button("Bring it back", () => change(`clips/${id}/hidden`, false));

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
    tell("Clip discarded.", false, restoreButton(id));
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
    const tick = make("input", {
      type: "checkbox",
      checked: ticked.has(id),
      ariaLabel: "Search from this clip",
      onchange: () => toggle(id),
    });
    const cargo = { type: "import_clip", clip: id };
    return draggable(clipItem(id, clip, tick, addButton(cargo, "this clip")), cargo);
  });
  const hint = "No clips yet. Highlight a passage in the reader, write one, or take one from your notes.";
  fill(part("#clips"), ...items, !items.length && make("li", { className: "hint" }, hint));
  showTicked();
  showDiscarded();
  scrollToNew(part("#clips"), state.clips);
}

/** The clips that each list held when it was last drawn. @type {Map<HTMLElement, number[]>} */
const listed = new Map();

/** Brings the last clip that is new to a list into sight. @param {HTMLElement} list @param {[number, Clip][]} clips */
export function scrollToNew(list, clips) {
  const ids = clips.map(([id]) => id);
  const fresh = ids.filter((id) => !listed.get(list)?.includes(id)).pop();
  listed.set(list, ids);
  if (fresh !== undefined) list.children[ids.indexOf(fresh)].scrollIntoView({ block: "nearest" });
}

/** @param {number} id */
function toggle(id) {
  if (!ticked.delete(id)) ticked.add(id);
  forgetFailure();
  showTicked();
}

/** The ticked clips as they were last shown. @type {string | undefined} */
let shownTicks;

/** Names them beside the button that searches, since the list may hide some. */
function showTicked() {
  const chips = state.clips
    .filter(([id]) => ticked.has(id))
    .map(([id, { excerpt }]) =>
      button(`${openingOf(excerpt)} ×`, () => (toggle(id), showClips()), {
        className: "chip",
        ariaLabel: `Do not search from ${openingOf(excerpt)}`,
      }),
    );
  const lead = chips.length ? `Search from ${counted(chips.length, "clip")}: ` : "Tick the clips to search from.";
  fill(part("#ticked"), lead, ...chips);
  // The last search's failure was about other clips.
  const ticks = tickedClips().join();
  if (job.failure && ticks !== (shownTicks ?? ticks)) attempt(() => change("dismiss", null));
  shownTicks = ticks;
}

function showDiscarded() {
  const items = state.discarded.map(([id, { excerpt }]) =>
    make("li", {}, make("span", {}, excerpt.text), restoreButton(id)),
  );
  part("#discarded").hidden = !items.length;
  fill(part("#discarded summary"), counted(items.length, "discarded clip"));
  fill(part("#discarded ul"), ...items);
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
