// The outline's references, ranked by use, each with a card for every excerpt that quotes or cites it.

import { button, counted, fill, hideTip, make, part, tinted, withTip } from "./dom.js";
import { editEntry } from "./entry.js";
import { allOf, isEdited, paperInOutline, reveal } from "./outline.js";
import { factsOf, nameOf, quotation, titleOf } from "./papers.js";
import { state } from "./state.js";

export function showReferences() {
  const uses = new Map(
    allOf(state.outline).flatMap((thread) => thread.children.map((node) => [node.id, { node, thread }])),
  );
  const items = state.references.map(({ paper, key, ids, threads, excerpts }) => {
    const cards = excerpts
      .flatMap((id) => uses.get(id) ?? [])
      .map(({ node, thread }) => {
        const card = button("", () => (hideTip(), reveal(node.id)), {
          className: "card",
          ariaLabel: `Excerpt in ${thread.text}`,
        });
        return withTip(tinted(card, thread.colour), () => [
          make("strong", {}, thread.text),
          make("p", {}, node.quote && !isEdited(node) ? quotation(node.quote, paperInOutline, ids) : node.text),
          make("p", { className: "facts" }, `From ${nameOf(paperInOutline(node.quote?.paper ?? ""))}`),
        ]);
      });
    const use = `${counted(excerpts.length, "excerpt")} in ${counted(threads.length, "thread")}`;
    return make(
      "li",
      {},
      titleOf(paper),
      " ",
      ...cards,
      button("Edit", () => editEntry(key, paper), { className: "add", ariaLabel: `Edit the entry ${key}` }),
      make("p", { className: "facts" }, [factsOf(paper), `@${key}`, use].filter(Boolean).join(" · ")),
    );
  });
  const hint = "The papers that your outline quotes or cites appear here, the most used first.";
  fill(part("#references"), ...items, !items.length && make("li", { className: "hint" }, hint));
}
