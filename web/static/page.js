// Conveniences. Every page works without them. Listeners are on the document, because live.js replaces content.

import "./live.js";
import { ask, showTrouble } from "./trouble.js";

const theme = document.getElementById("theme");
theme.hidden = false;
theme.addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
  localStorage.theme = dataset.theme;
});

const filters = document.getElementById("filters");
if (filters) {
  const narrow = matchMedia("(max-width: 860px)").matches;
  const fields = [...filters.querySelectorAll("details :is(select, input)")];
  if (narrow && !fields.some((field) => field.selectedIndex ?? field.value)) filters.querySelector("details").open = false;
  // A keyboard changes a list's value at each arrow key, so only a pointer's choice applies by itself.
  let pointing = false;
  filters.addEventListener("pointerdown", () => (pointing = true));
  filters.addEventListener("keydown", () => (pointing = false));
  filters.addEventListener("change", ({ target }) => pointing && target.matches("select") && filters.requestSubmit());
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, textarea, select")) return;
  if (event.key === "/" && filters) {
    event.preventDefault();
    filters.elements.q.select();
    filters.elements.q.focus();
  } else if (event.key === "j" || event.key === "k") {
    const items = [...document.querySelectorAll("[data-row], .event")];
    const at = items.findIndex((item) => item.contains(document.activeElement));
    const next = items[at < 0 ? 0 : at + (event.key === "j" ? 1 : -1)];
    (next?.querySelector("h3 a") ?? next)?.focus();
    if (next?.dataset.event) spansOf(next)[0]?.scrollIntoView({ block: "nearest" });
    next?.scrollIntoView({ block: "nearest" });
  }
});

function spansOf(card) {
  return [...document.querySelectorAll(`mark[data-events~="${card.dataset.event}"]`)];
}

// Pointing at an event, or focusing it, leaves only its own spans lit.
let lit = null;
function light({ target }) {
  const card = target.closest(".event") ?? document.activeElement.closest(".event");
  if (card === lit) return;
  lit = card;
  const own = new Set(card ? spansOf(card) : []);
  for (const span of document.querySelectorAll("mark")) span.classList.toggle("dimmed", Boolean(card) && !own.has(span));
}
document.addEventListener("mouseover", light);
document.addEventListener("focusin", light);

// A span may belong to several events; each click goes to the next.
let chosen;
document.addEventListener("click", ({ target }) => {
  if (!getSelection().isCollapsed) return;
  if (target.dataset.events) {
    const numbers = target.dataset.events.split(" ");
    chosen = numbers[(numbers.indexOf(chosen) + 1) % numbers.length];
    document.getElementById(`event-${chosen}`)?.focus();
  } else if (target.closest(".event") && !target.closest("form")) {
    spansOf(target.closest(".event"))[0]?.scrollIntoView({ block: "nearest" });
  }
});

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.matches("[data-marks]")) return;
  event.preventDefault();
  const body = new URLSearchParams(new FormData(form, event.submitter));
  try {
    await ask(form.action, { method: "POST", body });
  } catch (error) {
    return showTrouble(`${error.message} The mark was not saved.`);
  }
  showTrouble("");
  for (const button of form.querySelectorAll("[data-mark]")) {
    const pressed = button.dataset.mark === body.get("mark");
    button.setAttribute("aria-pressed", pressed);
    button.value = pressed ? "none" : button.dataset.mark;
  }
});
