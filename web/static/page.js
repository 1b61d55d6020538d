// Conveniences. Every page works without them. Listeners are on the document, because live.js replaces content.

import "./live.js";
import { reveal } from "./reading.js";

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
  if (narrow && !fields.some((field) => (field.options ? field.value !== (field.name === "modality" ? "actual" : "") : field.value))) filters.querySelector("details").open = false;
  // A keyboard changes a list's value at each arrow key, so only a pointer's choice applies by itself.
  let pointing = false;
  filters.addEventListener("pointerdown", () => (pointing = true));
  filters.addEventListener("keydown", () => (pointing = false));
  filters.addEventListener("change", ({ target }) => pointing && target.matches("select") && filters.requestSubmit());
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input:not([type=checkbox]), textarea, select")) return;
  if (event.key === "/" && filters) {
    event.preventDefault();
    filters.elements.q.select();
    filters.elements.q.focus();
  } else if (event.key === "j" || event.key === "k") {
    const items = [...document.querySelectorAll("[data-row], .event")];
    const current = document.activeElement.closest("[data-row], .event") ?? document.querySelector(".event.chosen");
    const next = items[current ? items.indexOf(current) + (event.key === "j" ? 1 : -1) : 0];
    if (next?.matches(".event")) return reveal(next);
    (next?.querySelector("h3 a") ?? next)?.focus();
    next?.scrollIntoView({ block: "nearest" });
  }
});
