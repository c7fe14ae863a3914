// Starts a search, shows its progress, and chooses which search's threads are on show.

import { tickedClips } from "./clips.js";
import { attempt, counted, fill, find, make, messageOf, part } from "./dom.js";
import { call, change, job, state } from "./state.js";
import { showFindings } from "./threads.js";

const MAX_THREADS = 20;

const [count, ranker, searches] = ["#count", "#ranker", "#searches"].map((selector) =>
  find(selector, HTMLSelectElement),
);
count.append(...Array.from({ length: MAX_THREADS }, (_, at) => make("option", {}, `${at + 1}`)));
/** The id of the newest search that this page has seen. */
let newest = 0;

export function showJob() {
  const { progress, failure } = job;
  [part("#job").hidden, find("#find", HTMLButtonElement).disabled] = [!progress, Boolean(progress)];
  if (part("#failure").textContent !== messageOf(failure ?? ""))
    fill(part("#failure"), messageOf(failure ?? "")).hidden = !failure;
  if (!progress) return;
  const bar = find("#job progress", HTMLProgressElement);
  if (progress.total) bar.value = progress.done / progress.total;
  else bar.removeAttribute("value");
  fill(part("#job span"), progress.doing, progress.total > 0 && `: ${progress.done} of ${progress.total}`);
}

export function showSearches() {
  if ((state.searches[0]?.id ?? 0) === newest) return;
  newest = state.searches[0].id;
  const options = state.searches.map(({ id, made, text }) =>
    make("option", { value: `${id}` }, `Search ${id}, ${counted(made, "thread")}: ${text}`),
  );
  fill(searches, ...options);
  attempt(showChosen);
}

async function showChosen() {
  const id = searches.value;
  const findings = await call(`searches/${id}`);
  if (id === searches.value) showFindings(Number(id), findings);
  part("#results").hidden = false;
}

function start() {
  const clips = tickedClips();
  if (!clips.length) throw new Error("Tick at least one clip to search from.");
  return change("searches", { clips, threads: Number(count.value) || null, ranker: ranker.value });
}

part("#find").onclick = () => attempt(start);
part("#stop").onclick = () => attempt(() => change("stop", null));
searches.onchange = () => attempt(showChosen);
