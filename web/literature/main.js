// Shows the reader or the outline editor, as the address says.

import { showClips } from "./clips.js";
import { attempt, forgetFailure, hideTip, part, stopRepeat } from "./dom.js";
import { showOutline } from "./outline.js";
import { addFile } from "./papers.js";
import { showReader } from "./reader.js";
import { showReferences } from "./references.js";
import { showJob, showSearches } from "./search.js";
import { news, state, watch } from "./state.js";

function show() {
  if (!state) return;
  const [view, id] = location.hash.slice(1).split("/");
  const isEditor = view === "outline";
  [part("#editor").hidden, part("#reader").hidden] = [!isEditor, isEditor];
  [part("#to-editor").ariaCurrent, part("#to-reader").ariaCurrent] = [`${isEditor}`, `${!isEditor}`];
  hideTip();
  if (isEditor) [showClips, showSearches, showOutline, showReferences].forEach((draw) => draw());
  else attempt(() => showReader(id));
}

news.addEventListener("state", show);
news.addEventListener("job", showJob);
addEventListener("hashchange", () => (forgetFailure(), show()));
addEventListener("click", stopRepeat, { capture: true });
addEventListener("keydown", stopRepeat, { capture: true });
addEventListener("keydown", (event) => event.key === "Escape" && hideTip());
addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  const file = event.dataTransfer?.files[0];
  if (!file) return;
  event.preventDefault();
  attempt(() => addFile(file));
});
watch();
