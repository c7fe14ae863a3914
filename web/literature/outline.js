// The outline as a tree, with its menu and its keys.

/** @import { OutlineNode, Place } from "./types.js" */
import { attempt, button, counted, fill, find, make, part, tinted } from "./dom.js";
import { cursor, draggable, dropTarget } from "./drag.js";
import { askForText } from "./editing.js";
import { nameOf, placeOf, quotation, titleOf } from "./papers.js";
import { change, expectedRevision, state } from "./state.js";

/** @typedef {{ node: OutlineNode, parent?: OutlineNode, row: HTMLElement }} Shown */

const tree = part("#outline");
const menu = part("#menu");
/** The rows on show, from the top. @type {Map<number, Shown>} */
const rows = new Map();
/** @type {Set<number>} */
const folded = new Set();

/** @param {string} id */
export const paperInOutline = (id) => state.references.find(({ ids }) => ids.includes(id))?.paper;
/** @param {OutlineNode} node @returns {OutlineNode[]} */
export const allOf = (node) => [node, ...node.children.flatMap(allOf)];
/** @param {OutlineNode} node */
export const isEdited = ({ quote, text }) => quote?.text.split(/\s+/).join(" ") !== text.split(/\s+/).join(" ");

export function showOutline() {
  const hadFocus = tree.contains(document.activeElement);
  const above = [...rows.keys()].slice(0, [...rows.keys()].indexOf(cursor.node) + 1).reverse();
  const { scrollTop } = tree;
  rows.clear();
  fill(tree, item(state.outline, undefined)).scrollTop = scrollTop;
  select(above.find((id) => rows.has(id)) ?? 0, false);
  // The selected row may be far from what the user is looking at.
  if (hadFocus) rows.get(cursor.node)?.row.focus({ preventScroll: true });
  for (const step of /** @type {const} */ (["undo", "redo"])) {
    Object.assign(find(`#${step}`, HTMLButtonElement), {
      disabled: !state[step],
      title: state[step] ? `${step} ${state[step]}` : "",
    });
  }
}

/** @param {number} id */
export function reveal(id) {
  allOf(state.outline)
    .filter((node) => node.id !== id && allOf(node).some((it) => it.id === id))
    .forEach((it) => folded.delete(it.id));
  showOutline();
  select(id, true);
}

/** @param {number} id @param {boolean} takesFocus */
function select(id, takesFocus) {
  const shown = rows.get(id);
  if (!shown) return;
  for (const { row } of rows.values())
    Object.assign(row, { tabIndex: row === shown.row ? 0 : -1, ariaSelected: `${row === shown.row}` });
  [cursor.node, cursor.place] = [id, shown.node.quote ? { parent: shown.parent?.id ?? 0 } : { parent: id }];
  if (!takesFocus) return;
  shown.row.focus({ preventScroll: true });
  shown.row.scrollIntoView({ block: "nearest" });
}

/**
 * The place just ahead of a node, or so many `steps` further on.
 * @param {Shown | undefined} shown
 * @param {number} steps
 * @returns {Place | undefined}
 */
function beside(shown, steps) {
  const at = (shown?.parent?.children.indexOf(shown.node) ?? 0) + steps;
  return shown?.parent && at >= 0 ? { parent: shown.parent.id, before: shown.parent.children[at]?.id } : undefined;
}

/** @param {OutlineNode} node @param {OutlineNode | undefined} parent @returns {HTMLElement} */
function item(node, parent) {
  const row = make("div", { role: "treeitem", className: node.quote ? "row excerpt" : "row thread" });
  const [shown, isOpen] = [{ node, parent, row }, !folded.has(node.id)];
  rows.set(node.id, shown);
  const fold = button(isOpen ? "▾" : "▸", () => toggle(node.id), {
    className: "plain",
    tabIndex: -1,
    ariaLabel: isOpen ? "Fold" : "Unfold",
  });
  const more = button("⋯", () => openMenu(shown, more.getBoundingClientRect()), {
    className: "plain",
    tabIndex: -1,
    ariaLabel: "Menu",
  });
  fold.style.visibility = node.children.length ? "" : "hidden";
  const hidden = !isOpen && make("span", { className: "facts" }, counted(allOf(node).length - 1, "item"));
  fill(row, !node.quote && fold, content(node), hidden, more);
  if (node.children.length) row.ariaExpanded = `${isOpen}`;
  row.onfocus = () => select(node.id, false);
  row.ondblclick = (event) => !(event.target instanceof HTMLButtonElement) && edit(node);
  row.oncontextmenu = (event) => {
    event.preventDefault();
    openMenu(shown, { left: event.clientX, bottom: event.clientY });
  };
  row.onkeydown = (event) => event.target === row && press(event, shown);
  const isFollowed = isOpen && node.children.length > 0;
  dropTarget(row, {
    before: beside(shown, 0),
    inside: node.quote ? undefined : { parent: node.id },
    after: isFollowed ? undefined : beside(shown, 1),
  });
  if (parent) draggable(row, { type: "move", node: node.id });
  const children = isFollowed && make("ul", { role: "group" }, ...node.children.map((child) => item(child, node)));
  return tinted(make("li", { role: "none" }, row, children), node.colour);
}

/** @param {OutlineNode} node */
function content(node) {
  if (!node.quote) return make("div", {}, node.text);
  const [paper, place] = [paperInOutline(node.quote.paper), placeOf(node.quote)];
  const edited = isEdited(node) && make("span", { className: "tag", title: node.quote.text }, "edited");
  const source = make(
    "p",
    { className: "facts" },
    edited,
    paper ? titleOf(paper) : node.quote.paper ? nameOf(paper) : "Note",
    place && ` · ${place}`,
  );
  return make("div", {}, edited ? node.text : quotation(node.quote, paperInOutline), source);
}

/** @param {number} id */
function toggle(id) {
  if (!folded.delete(id)) folded.add(id);
  showOutline();
}

/** @param {OutlineNode} node */
async function edit({ id, text: first }) {
  let was = first;
  await askForText("Edit", first, (text) =>
    change("outline", { type: "edit", node: id, was, text }).finally(() => {
      // The user has now been shown what another tab wrote.
      was = allOf(state.outline).find((node) => node.id === id)?.text ?? was;
    }),
  );
  select(id, true);
}

/** @param {OutlineNode} node */
async function insert({ id }) {
  let next = id;
  await askForText("New thread", "", async (text) => {
    next = (await change("outline", { type: "create", place: { parent: id }, text })).node;
  });
  reveal(next);
}

/** What can be done to a node as it is now shown, each with its key. @param {Shown} shown */
function commands({ node, parent }) {
  const revision = expectedRevision();
  const remove = (/** @type {boolean} */ withChildren) => () =>
    change("outline", () => {
      // After a quick earlier press the row is gone, and this one means the row that is selected in its place.
      const isGone = !allOf(state.outline).some(({ id }) => id === node.id);
      const own = rows.get(isGone ? cursor.node : node.id);
      if (!own?.parent) return undefined;
      const type = own.node.children.length && !withChildren ? "merge" : "remove";
      return { type, node: own.node.id, revision: revision() };
    });
  const all = [
    { name: "Insert a new child", key: "n", act: () => insert(node), applies: !node.quote },
    { name: "Edit", key: "enter", act: () => edit(node), applies: true },
    { name: "Remove this", key: "delete", act: remove(false), applies: parent },
    {
      name: "Remove this and all its children",
      key: "shift+delete",
      act: remove(true),
      applies: parent && !node.quote,
    },
  ];
  return all.filter(({ applies }) => applies);
}

/** @param {Shown} shown @param {{ left: number, bottom: number }} at */
function openMenu(shown, { left, bottom }) {
  select(shown.node.id, true);
  const items = [...commands(shown), { name: "Cancel", act: () => {} }].map(({ name, act }) => {
    return button(name, () => (closeMenu(), act()), { role: "menuitem" });
  });
  fill(menu, ...items).hidden = false;
  menu.style.left = `${Math.min(left, innerWidth - menu.offsetWidth - 8)}px`;
  menu.style.top = `${Math.min(bottom, innerHeight - menu.offsetHeight - 8)}px`;
  items[0].focus();
  menu.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: items.length - 1 }[event.key];
    if (step) items[(items.findIndex((it) => it === document.activeElement) + step) % items.length].focus();
    else if (event.key === "Escape" || event.key === "Tab") closeMenu();
    else return;
    event.preventDefault();
  };
}

function closeMenu() {
  menu.hidden = true;
  select(cursor.node, true);
}

/** @param {KeyboardEvent} event @param {Shown} shown */
function press(event, shown) {
  const [{ node, row }, ids] = [shown, [...rows.keys()]];
  // The place is worked out when the move's turn has come, so that a held key moves on.
  const move = (/** @type {(shown?: Shown) => Place | undefined} */ to) => async () => {
    if (!to(shown)) return;
    await change("outline", () => ({
      type: "move",
      node: node.id,
      place: to(rows.get(node.id)) ?? beside(rows.get(node.id), 0),
    }));
    reveal(node.id);
  };
  const threadAbove = (/** @type {Shown | undefined} */ own) => {
    const above = own?.parent?.children
      .slice(0, own.parent.children.indexOf(own.node))
      .filter((it) => !it.quote)
      .pop();
    return above && { parent: above.id };
  };
  /** @type {Record<string, () => unknown>} */
  const keys = {
    arrowup: () => select(ids[ids.indexOf(node.id) - 1], true),
    arrowdown: () => select(ids[ids.indexOf(node.id) + 1], true),
    arrowleft: () =>
      node.children.length && !folded.has(node.id) ? toggle(node.id) : select(shown.parent?.id ?? 0, true),
    arrowright: () => folded.has(node.id) && toggle(node.id),
    "shift+arrowup": move((own) => beside(own, -1)),
    "shift+arrowdown": move((own) => (beside(own, 1)?.before === undefined ? undefined : beside(own, 2))),
    "shift+arrowleft": move((own) => own?.parent && beside(rows.get(own.parent.id), 1)),
    "shift+arrowright": move(threadAbove),
    "shift+f10": () => openMenu(shown, row.getBoundingClientRect()),
    ...Object.fromEntries(commands(shown).map(({ key, act }) => [key, act])),
  };
  const key = event.key.toLowerCase().replace("backspace", "delete");
  const act = keys[`${event.shiftKey ? "shift+" : ""}${key}`];
  if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  // A held Delete would eat the outline upwards.
  if (key !== "delete" || !event.repeat) attempt(act);
}

/** @param {"undo" | "redo"} type */
const step = (type) => state[type] && attempt(() => change("outline", () => ({ type, revision: state.revision })));

part("#undo").onclick = () => step("undo");
part("#redo").onclick = () => step("redo");
dropTarget(tree, { inside: { parent: 0 } });
addEventListener("pointerdown", (event) => {
  if (!(event.target instanceof Node && menu.contains(event.target))) menu.hidden = true;
});
addEventListener("keydown", (event) => {
  const key = event.ctrlKey || event.metaKey ? event.key.toLowerCase() : "";
  if ((key !== "z" && key !== "y") || part("#editor").hidden || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  step(key === "y" || event.shiftKey ? "redo" : "undo");
});
