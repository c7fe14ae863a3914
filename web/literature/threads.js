// A search's threads, their excerpts by paper, and why each paper is there.

/** @import { Excerpt, Findings, Paper, Thread } from "./types.js" */
import { button, counted, fill, make, part, tinted, withTip } from "./dom.js";
import { addButton, draggable } from "./drag.js";
import { cardsOf, factsOf, nameOf, openingOf, placeOf, quotation, titleOf } from "./papers.js";
import { state } from "./state.js";

/** @param {Thread} thread @returns {Thread[]} */
const allOf = (thread) => [thread, ...thread.children.flatMap(allOf)];

/** What to call a search's clip, by its place there. @param {number} search @param {number} at */
function clipName(search, at) {
  const own = state.searches.find(({ id }) => id === search)?.clips[at];
  const clip = state.clips.find(([id]) => id === own)?.[1];
  return clip ? openingOf(clip.excerpt) : "a discarded clip";
}

/** @param {number} search @param {Findings} found */
export function showFindings(search, found) {
  const papers = new Map(
    [...Object.values(found.cited), ...found.seeds, ...found.papers].map((paper) => [paper.id, paper]),
  );
  const lookup = (/** @type {string} */ id) => papers.get(id);
  const threads = found.threads.flatMap(allOf);
  /** @type {Map<Thread, HTMLDetailsElement>} */
  const boxes = new Map();

  /** @param {Thread} thread */
  function link(thread) {
    const open = () => {
      threads
        .filter((outer) => allOf(outer).includes(thread))
        .forEach((outer) => boxes.get(outer)?.toggleAttribute("open", true));
      boxes.get(thread)?.querySelector("summary")?.focus();
    };
    return tinted(button(thread.label, open, { className: "chip" }), thread.colour);
  }

  /** The threads that quote a paper, apart from one. @param {Paper} paper @param {Thread} [own] */
  function homes({ id }, own) {
    const others = threads.filter((thread) => thread !== own && thread.excerpts.some(({ paper }) => paper === id));
    return others.length > 0 && make("p", { className: "facts" }, own ? "Also in " : "In ", ...others.map(link));
  }

  /** @param {string[]} why */
  const reasons = (why) => make("ul", { className: "why" }, ...why.map((reason) => make("li", {}, reason)));

  /** @param {Excerpt} excerpt @param {number[]} thread @param {number} at */
  function excerptItem(excerpt, thread, at) {
    const cargo = { type: "import", search, thread, excerpts: [at] };
    const count = make(
      "span",
      { className: "citation", tabIndex: 0 },
      `cites ${counted(excerpt.cites.length, "paper")}`,
    );
    const cited = excerpt.cites.length > 0 && withTip(count, () => cardsOf(excerpt.cites.map(lookup)));
    const facts = [
      placeOf(excerpt) || "Citation context",
      `similarity ${excerpt.similarity.toFixed(2)}`,
      excerpt.clip !== undefined && `closest to ${clipName(search, excerpt.clip)}`,
      excerpt.fit !== undefined && `fit to thread ${excerpt.fit.toFixed(2)}`,
    ];
    const words = make(
      "div",
      {},
      quotation(excerpt, lookup),
      make("p", { className: "facts" }, facts.filter(Boolean).join(" · "), cited && " · ", cited),
    );
    return draggable(make("li", { className: "excerpt" }, words, addButton(cargo, "this excerpt")), cargo);
  }

  /** @param {Thread} thread @param {number[]} places */
  function groups(thread, places) {
    return [...new Set(thread.excerpts.map(({ paper }) => paper))].flatMap((id) => {
      const rank = found.papers.findIndex((paper) => paper.id === id);
      const [paper, own] = [
        found.papers[rank],
        thread.excerpts.flatMap((excerpt, at) => (excerpt.paper === id ? [at] : [])),
      ];
      const why = make(
        "details",
        {},
        make(
          "summary",
          { className: "facts" },
          [factsOf(paper), `Ranked ${rank + 1}: why?`].filter(Boolean).join(" · "),
        ),
        reasons(paper.why),
      );
      const list = make("ul", {}, ...own.map((at) => excerptItem(thread.excerpts[at], places, at)));
      const group = make("div", { className: "paper" }, titleOf(paper), why, homes(paper, thread), list);
      return draggable(group, { type: "import", search, thread: places, excerpts: own });
    });
  }

  /** @param {Thread} thread @param {number[]} places @returns {HTMLElement} */
  function box(thread, places) {
    const [cargo, excerpts] = [
      { type: "import", search, thread: places },
      allOf(thread).flatMap((inner) => inner.excerpts),
    ];
    const size = `${counted(excerpts.length, "excerpt")}, ${counted(new Set(excerpts.map(({ paper }) => paper)).size, "paper")}`;
    const label = make(
      "strong",
      { title: thread.by_model ? "Labelled by a language model" : "A key phrase" },
      thread.label,
    );
    const summary = make(
      "summary",
      {},
      label,
      make("span", { className: "facts" }, size),
      addButton(cargo, `“${thread.label}”`),
    );
    const inner = thread.children.map((child, at) => box(child, [...places, at]));
    const details = make(
      "details",
      { className: "thread" },
      draggable(summary, cargo),
      ...groups(thread, places),
      ...inner,
    );
    boxes.set(thread, details);
    return tinted(details, thread.colour);
  }

  /** @param {Paper} paper */
  const add = (paper) => addButton({ type: "import_paper", search, paper: paper.id }, `“${nameOf(paper)}”`);
  const best = found.papers.map((paper) => {
    const facts = make("p", { className: "facts" }, factsOf(paper));
    return make("li", {}, add(paper), titleOf(paper), facts, reasons(paper.why), homes(paper));
  });
  const fold = (/** @type {string} */ title, /** @type {Node[]} */ items) =>
    make("details", { className: "list" }, make("summary", {}, title), make("ol", {}, ...items));
  fill(
    part("#findings"),
    ...found.notices.map((notice) => make("p", { className: "notice" }, notice)),
    ...found.threads.map((thread, at) => box(thread, [at])),
    fold(
      `The best ${best.length} of ${counted(found.candidates, "paper")}${found.partial ? ", from a partial graph" : ""}`,
      best,
    ),
    fold(
      counted(found.seeds.length, "seed"),
      found.seeds.map((seed) => make("li", {}, add(seed), titleOf(seed))),
    ),
  );
}
