// Keeps the element #live up to date for as long as it has data-every (seconds).
// It polls: a browser allows six connections to a host, and six tabs with a stream each would block every page.

import { ask, showTrouble } from "./trouble.js";

const HIDDEN_SECONDS = 15;
const title = document.title;
const arrivals = document.getElementById("arrivals");
const live = () => document.getElementById("live");
const rows = (region) => [...region.querySelectorAll("[data-row]")];
const identity = (control) => control.id || control.getAttribute("href") || control.tagName;

let shown = live()?.outerHTML;
let version = live()?.dataset.version;
let held = null;
let timer;

function newRows(region) {
  const known = new Set(rows(live()).map((row) => row.dataset.row));
  return rows(region).filter((row) => !known.has(row.dataset.row));
}

function show(region) {
  const old = live();
  const focused = old.contains(document.activeElement) && identity(document.activeElement);
  shown = region.outerHTML;
  for (const row of newRows(region)) row.classList.add("fresh");
  for (const open of old.querySelectorAll("details[open][id]")) region.querySelector(`#${open.id}`)?.setAttribute("open", "");
  old.replaceWith(region);
  const controls = [...region.querySelectorAll("a, button, summary")];
  if (focused) controls.find((control) => identity(control) === focused)?.focus({ preventScroll: true });
  announce(null);
}

function announce(region) {
  held = region;
  const added = region ? region.dataset.total - live().dataset.total : 0;
  const count = region ? Math.max(added || 0, newRows(region).length) : 0;
  document.title = count ? `(${count}) ${title}` : title;
  if (arrivals) {
    arrivals.hidden = !count;
    arrivals.textContent = `Show ${count} new`;
  }
}

// Nothing moves under a reader who has scrolled or selected, and a hidden tab counts what came meanwhile.
function offer(region) {
  const selection = getSelection();
  const selecting = !selection.isCollapsed && live().contains(selection.anchorNode);
  const reading = arrivals && (document.hidden || scrollY > 80) && newRows(region).length;
  if (region.outerHTML === shown) announce(null);
  else if (reading || (selecting && region.dataset.every)) announce(region);
  else show(region);
}

async function refresh() {
  try {
    const response = await ask(location.href, { headers: version ? { "X-Known-Version": version } : {} });
    if (response.status !== 204) {
      held = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("live");
      version = held.dataset.version;
    }
    if (held) offer(held);
    showTrouble("");
  } catch (error) {
    showTrouble(`${error.message} This page may be out of date.`);
  }
  schedule();
}

function schedule() {
  const every = Number(live()?.dataset.every);
  clearTimeout(timer);
  if (every) timer = setTimeout(refresh, 1000 * (document.hidden ? HIDDEN_SECONDS : every));
}

arrivals?.addEventListener("click", () => {
  show(held);
  scrollTo(0, 0);
});
document.addEventListener("visibilitychange", schedule);
schedule();
