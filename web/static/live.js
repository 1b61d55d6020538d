// Keeps the element #live up to date for as long as it has data-every (seconds).
// It polls: a browser allows six connections to a host, and six tabs with a stream each would block every page.

import { ask, showState, showTrouble } from "./trouble.js";

const HIDDEN_SECONDS = 15;
const title = document.title;
const arrivals = document.getElementById("arrivals");
const live = () => document.getElementById("live");
const rows = (region) => [...region.querySelectorAll("[data-row]")];
const identity = (control) => control.id || control.getAttribute("href") || control.tagName;
const heightOf = (row) => row.getBoundingClientRect().top;

let shown = live()?.outerHTML;
let version = live()?.dataset.version;
let held = null;
let timer;

function newRows(region) {
  const known = new Set(rows(live()).map((row) => row.dataset.row));
  return rows(region).filter((row) => !known.has(row.dataset.row));
}

// The row that must not move: under the pointer, in focus, or else the first in view of a scrolled or touched page.
function rowBeingRead() {
  const pointed = live().querySelector("[data-row]:hover") ?? live().querySelector("[data-row]:focus-within");
  const mayBeReading = scrollY > 0 || live().matches(":hover") || matchMedia("(any-pointer: coarse)").matches;
  return pointed ?? (mayBeReading ? rows(live()).find((row) => row.getBoundingClientRect().bottom > 0) : undefined);
}

function replace(old, region) {
  const focused = old.contains(document.activeElement) && identity(document.activeElement);
  old.replaceWith(region);
  const controls = [...region.querySelectorAll("a, button, summary")];
  if (focused) controls.find((control) => identity(control) === focused)?.focus({ preventScroll: true });
}

// Returns false, with nothing changed, if scrolling cannot keep `anchor` where it is.
function show(region, anchor) {
  const old = live();
  const copy = document.importNode(region, true);
  const [height, scrolled] = [anchor && heightOf(anchor), scrollY];
  for (const row of newRows(copy)) row.classList.add("fresh");
  for (const open of old.querySelectorAll("details[open][id]")) copy.querySelector(`#${open.id}`)?.setAttribute("open", "");
  replace(old, copy);
  if (anchor) {
    const same = rows(copy).find((row) => row.dataset.row === anchor.dataset.row);
    if (same) scrollBy(0, heightOf(same) - height);
    if (!same || Math.abs(heightOf(same) - height) > 1) {
      replace(copy, old);
      scrollTo(scrollX, scrolled);
      return false;
    }
  }
  shown = region.outerHTML;
  hold(null);
  return true;
}

function hold(region) {
  held = region;
  let count = region ? newRows(region).length : 0;
  // When a whole page is new there may be more behind it.
  if (count && count === rows(region).length) count = Math.max(count, region.dataset.total - live().dataset.total || 0);
  document.title = count ? `(${count}) ${title}` : title;
  if (arrivals) {
    arrivals.hidden = !region;
    arrivals.textContent = count ? `Show ${count} new` : "Show changes";
  }
  showState(region ? "Paused" : "Live");
}

// Nothing moves under a reader, and a hidden tab counts what came meanwhile.
function offer(region) {
  const selection = getSelection();
  const selecting = region.dataset.every && !selection.isCollapsed && selection.containsNode(live(), true);
  const anchor = arrivals && rowBeingRead();
  const wouldInterrupt = arrivals && (document.hidden || anchor) && newRows(region).length;
  if (region.outerHTML === shown) hold(null);
  else if (selecting || wouldInterrupt || !show(region, anchor)) hold(region);
}

async function refresh() {
  try {
    const response = await ask(location.href, { headers: version ? { "X-Known-Version": version } : {} });
    if (response.status !== 204) {
      held = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("live");
      version = held.dataset.version;
    }
    showTrouble("");
    if (held) offer(held);
    else showState("Live");
  } catch (error) {
    showTrouble(`${error.message} This page may be out of date.`);
    showState("Offline");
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
  const first = live().querySelector(".fresh");
  first?.querySelector("a")?.focus({ preventScroll: true });
  first?.scrollIntoView({ block: "center" });
});
document.addEventListener("visibilitychange", schedule);
schedule();
