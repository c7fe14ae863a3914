// Asks for text in a dialog, which stays open with that text until it is saved or given up.

import { button, fill, find, make, messageOf } from "./dom.js";

const dialog = find("#dialog", HTMLDialogElement);

/**
 * Settles when the dialog has closed.
 * @param {string} title
 * @param {HTMLElement} content
 * @param {() => Promise<unknown>} save
 */
export function ask(title, content, save) {
  const failure = make("p", { className: "notice bad", role: "alert", hidden: true });
  const confirm = make("button", { className: "primary" }, "Save");
  const onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    if (confirm.disabled) return;
    confirm.disabled = true;
    try {
      await save();
      dialog.close();
    } catch (error) {
      fill(failure, messageOf(error)).hidden = false;
    }
    confirm.disabled = false;
  };
  const oninput = () => (failure.hidden = true);
  const buttons = make(
    "div",
    { className: "bar" },
    confirm,
    button("Cancel", () => dialog.close()),
  );
  fill(
    dialog,
    make("form", { onsubmit, oninput }, make("h2", { id: "dialog-title" }, title), content, failure, buttons),
  ).showModal();
  return new Promise((closed) => (dialog.onclose = closed));
}

/** @param {string} title @param {string} value @param {(text: string) => Promise<unknown>} save */
export function askForText(title, value, save) {
  const field = make("textarea", { value, rows: 4, ariaLabel: title });
  field.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    field.form?.requestSubmit();
  };
  const closed = ask(title, field, () => save(field.value));
  field.select();
  return closed;
}

addEventListener("beforeunload", (event) => dialog.open && event.preventDefault());
