// The place to type. It is one element for the page's whole life, so focus, caret and composition outlast redrawing.

/** @import { Draft, Send } from "./types.js" */

/** As in crates/io/phone/src/inbox.rs. */
const MAX_CHARS = 2000;

export const element = /** @type {HTMLTextAreaElement} */ (document.getElementById("field"));
element.maxLength = MAX_CHARS;
/** @type {number | undefined} */
let id;

/**
 * Shows the panel's field, or none. Its text is taken over only when its id changes.
 * @param {{ id: number, text: string } | undefined} field
 * @param {(Draft | null | undefined)[]} drafts Typing that the panel does not know of yet, newest first.
 */
export function show(field, drafts) {
  if (field && field.id !== id) {
    element.value = (drafts.find((draft) => draft?.field === field.id) ?? field).text.replace(/[\r\n]+/g, " ");
  }
  id = field?.id;
  element.hidden = !field;
}

/** Another attempt's field may have the same id as this one. */
export function forget() {
  id = undefined;
}

/** @param {Send} send */
export function listen(send) {
  /** @param {"typed" | "entered"} kind */
  const report = (kind) => {
    // Composition can overrun `maxLength`, and half an emoji is not text to the server.
    const text = element.value.replace(/\n/g, "").slice(0, MAX_CHARS).replace(/\p{Surrogate}/gu, "\ufffd");
    if (id !== undefined) send({ [kind]: { field: id, text } }, Date.now());
    if (kind === "entered") element.value = "";
  };
  // Android's keyboards name no key, so Return is known by the line break that it would insert.
  element.addEventListener("beforeinput", (event) => {
    if (event.cancelable && ["insertLineBreak", "insertParagraph"].includes(event.inputType)) {
      event.preventDefault();
      report("entered");
    }
  });
  // Some commit it as text instead, with the last word.
  element.addEventListener("input", (event) => {
    const { inputType, data } = /** @type {InputEvent} */ (event);
    if (!element.value.includes("\n")) {
      report("typed");
    } else if (inputType.startsWith("insertFrom") || /\n./.test(data ?? "")) {
      const caret = element.selectionEnd;
      element.value = element.value.replace(/\n/g, " ");
      element.setSelectionRange(caret, caret);
      report("typed");
    } else {
      report("entered");
    }
  });
}
