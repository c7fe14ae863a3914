// Brings things into the outline, by dragging or by a button.

/** @import { Cargo, Place } from "./types.js" */
import { attempt, button, hideTip, tell } from "./dom.js";
import { change } from "./state.js";

const KIND = "application/x-sightline";

/** The outline's selected node, and where a button adds to. */
export const cursor = { node: 0, place: /** @type {Place} */ ({ parent: 0 }) };

/** @template {HTMLElement} Kind @param {Kind} element @param {Cargo} cargo */
export function draggable(element, cargo) {
  element.draggable = true;
  element.ondragstart = (event) => {
    event.stopPropagation();
    event.dataTransfer?.setData(KIND, JSON.stringify(cargo));
    hideTip();
  };
  return element;
}

/** @param {Cargo} cargo @param {string} what */
export function addButton(cargo, what) {
  const add = async () => {
    await change("outline", { ...cargo, place: cursor.place });
    tell(`Added ${what} to the outline.`);
  };
  return button("Add", add, { ariaLabel: `Add ${what} to the outline`, className: "add" });
}

/**
 * `places` are where a drop at the top, in the middle and at the foot leads.
 * @param {HTMLElement} element
 * @param {Record<string, Place | undefined>} places
 */
export function dropTarget(element, places) {
  const zone = (/** @type {DragEvent} */ event) => {
    const { top, height } = element.getBoundingClientRect();
    const [share, edge] = [(event.clientY - top) / height, places.inside ? 0.25 : 0.5];
    return share < edge && places.before ? "before" : share >= 1 - edge && places.after ? "after" : "inside";
  };
  element.ondragover = (event) => {
    if (!event.dataTransfer?.types.includes(KIND)) return;
    event.preventDefault();
    event.stopPropagation();
    element.dataset.drop = zone(event);
  };
  element.ondragleave = () => delete element.dataset.drop;
  element.ondrop = (event) => {
    const [cargo, place] = [event.dataTransfer?.getData(KIND), places[zone(event)]];
    delete element.dataset.drop;
    if (!cargo) return;
    event.preventDefault();
    event.stopPropagation();
    attempt(() => change("outline", { ...JSON.parse(cargo), place }));
  };
}
