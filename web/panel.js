// Draws a panel so that it fills the screen.

/** @import { Panel, Widget } from "./types.js" */
import { element as field } from "./field.js";

/** How much more the panel may be stretched one way than the other. */
const MAX_STRETCH = 1.35;
/** Below this, iOS zooms in on a field. */
const MIN_FIELD_PX = 16;
const MIN_TEXT_PX = 6;

const card = /** @type {HTMLElement} */ (document.getElementById("panel"));
const widgets = /** @type {HTMLElement} */ (document.getElementById("widgets"));
let viewport = { width: 0, height: 0 };

/** @param {Panel | null} panel */
export function draw(panel) {
  card.hidden = !panel;
  widgets.replaceChildren();
  if (!panel) return;
  // Some browsers take the keyboard out of the window's height.
  const { clientWidth: width, clientHeight: height } = document.documentElement;
  if (document.activeElement !== field || width !== viewport.width || height > viewport.height) {
    viewport = { width, height };
  }
  const full = [viewport.width / panel.size[0], (viewport.height - card.offsetTop) / panel.size[1]];
  const scale = Math.min(...full);
  // On its side, a phone has low and wide cells, and its words would be too small if they kept to their height.
  const isSideways = full[0] > 2 * full[1];
  const [x, y] = full.map((each) => (isSideways ? each : Math.min(each, scale * MAX_STRETCH)));
  Object.assign(card.style, { width: `${panel.size[0] * x}px`, height: `${panel.size[1] * y}px` });

  const firstField = panel.widgets.find(({ kind }) => kind.field);
  for (const widget of panel.widgets) {
    const { rect, tone, kind } = widget;
    const element = widget === firstField ? field : widgets.appendChild(create(widget, panel));
    const em = ((kind.text ?? kind.button ?? kind.field)?.em ?? 0) * (isSideways ? Math.sqrt(x * y) : scale);
    if (element === field) field.className = tone;
    Object.assign(element.style, {
      left: `${rect.min[0] * x}px`,
      top: `${rect.min[1] * y}px`,
      width: `${(rect.max[0] - rect.min[0]) * x}px`,
      height: `${(rect.max[1] - rect.min[1]) * y}px`,
      fontSize: `${kind.field ? Math.max(em, MIN_FIELD_PX) : em}px`,
    });
    shrink(element, em);
  }
}

/** @param {Widget} widget @param {Panel} panel */
function create({ rect, tone, kind: { text, button, bar } }, panel) {
  const element = document.createElement(button ? "button" : "div");
  element.className = tone;
  if (text ?? button) {
    element.appendChild(document.createElement("span")).textContent = text?.text ?? button?.label ?? "";
  }
  if (text) {
    Object.assign(element.style, { textAlign: text.align, fontWeight: text.bold ? "bold" : "normal" });
  } else if (button) {
    Object.assign(element, { value: button.id, disabled: tone === "quiet" });
    element.classList.toggle("selected", button.selected);
    element.setAttribute("aria-pressed", String(button.selected));
  } else if (bar) {
    // An underline would vanish on a button that is filled with its own colour.
    const isUnder = (/** @type {Widget} */ { rect: { min, max }, kind }) =>
      kind.button?.selected && [0, 1].every((axis) => min[axis] <= rect.min[axis] && rect.max[axis] <= max[axis]);
    element.classList.add("bar");
    element.classList.toggle("on-selected", panel.widgets.some(isUnder));
    element.appendChild(document.createElement("div")).style.width = `${Math.min(bar.fraction, 1) * 100}%`;
  }
  return element;
}

/**
 * Makes the text smaller until it fits, and breaks a word only once it is small.
 * @param {HTMLElement} element @param {number} em
 */
function shrink(element, em) {
  const label = element.querySelector("span");
  if (!label) return;
  for (let px = em; px >= MIN_TEXT_PX; px *= 0.92) {
    element.style.fontSize = `${px}px`;
    label.style.overflowWrap = px > em * 0.6 ? "normal" : "";
    if (label.offsetHeight <= element.clientHeight + 1 && label.scrollWidth <= label.clientWidth) return;
  }
}
