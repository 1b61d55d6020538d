// Turning words of the article into a role's value or a new event. They are selected with the pointer, or typed.

import { submit } from "./deciding.js";
import { choose, chosenCard } from "./reading.js";

const MAX_PLACES = 500;
const text = () => document.querySelector("#text[data-types]");
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

const picker = make("div", { id: "picker", className: "card", hidden: true, role: "dialog", ariaLabel: "Use words of the article" });
const caption = make("p", { className: "muted", role: "status" });
const field = make("input", { role: "combobox", ariaExpanded: "true", autocomplete: "off", dir: "auto" });
const list = make("ul", { id: "uses", role: "listbox", ariaLabel: "Uses" });
field.setAttribute("aria-controls", list.id);
picker.append(caption, field, list);
document.body.append(picker);

let typing = false; // the words themselves, and not yet their use
let places = [];
let uses = [];
let at = 0;
let words = null; // a Range
let taken = null; // the same as text and place, which outlast a redrawing of the page

function textBefore(range) {
  const before = new Range();
  before.setStart(text(), 0);
  before.setEnd(range.startContainer, range.startOffset);
  return before.toString();
}

// The server counts code points.
const startOf = (range) => Number(text().dataset.offset) + [...textBefore(range)].length;

function rangeAt(start, end) {
  const range = new Range();
  const nodes = document.createTreeWalker(text(), NodeFilter.SHOW_TEXT);
  for (let node, passed = 0; (node = nodes.nextNode()); passed += node.length) {
    if (start >= passed && start < passed + node.length) range.setStart(node, start - passed);
    if (end <= passed + node.length) {
      range.setEnd(node, end - passed);
      break;
    }
  }
  return range;
}

function point(range) {
  words = range;
  if (!range) return CSS.highlights?.delete("words");
  CSS.highlights?.set("words", new Highlight(range));
  const { top, bottom } = range.getBoundingClientRect();
  if (typing && (top < 60 || bottom > innerHeight - 120)) scrollBy(0, top - innerHeight / 3);
}

function place() {
  const under = (words ?? chosenTrigger() ?? text()).getBoundingClientRect();
  const left = Math.max(8, Math.min(under.left, innerWidth - picker.offsetWidth - 24));
  const below = words || chosenTrigger() ? under.bottom + 8 : under.top + 8;
  const fits = below + picker.offsetHeight < innerHeight || under.top < picker.offsetHeight + 16;
  const top = Math.max(8, Math.min(fits ? below : under.top - picker.offsetHeight - 8, innerHeight - picker.offsetHeight - 8));
  Object.assign(picker.style, { left: `${left + scrollX}px`, top: `${top + scrollY}px` });
}

function chosenTrigger() {
  return chosenCard() && text().querySelector(`mark[data-start="${chosenCard().dataset.start}"]`);
}

function open(label) {
  Object.assign(field, { value: "", placeholder: label, ariaLabel: label });
  picker.hidden = false;
  at = 0;
}

function close() {
  if (picker.hidden) return;
  const hadFocus = picker.contains(document.activeElement);
  picker.hidden = true;
  point(null);
  if (hadFocus) chosenCard()?.focus({ preventScroll: true });
}

function findWords() {
  typing = true;
  open("Type words of the article");
  search();
  field.focus({ preventScroll: true });
}

// Starts at the place nearest the chosen event's trigger, or else nearest the top of the view.
function search() {
  const escaped = field.value.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const pattern = escaped.replace(/\s+/g, "\\s+").replace(/['‘’]/g, "['‘’]").replace(/["“”]/g, '["“”]');
  const all = pattern ? [...text().textContent.matchAll(new RegExp(pattern, "gi"))] : [];
  const opensWord = all.filter(({ index, input }) => !/[\p{L}\p{N}]/u.test(input[index - 1] ?? ""));
  places = (opensWord.length ? opensWord : all).slice(0, MAX_PLACES);
  const near = Number(chosenCard()?.dataset.start ?? 0) - Number(text().dataset.offset);
  at = places.reduce((best, { index }, number) => (Math.abs(index - near) < Math.abs(places[best].index - near) ? number : best), 0);
  showPlace();
}

function showPlace() {
  const found = places[at];
  point(found && rangeAt(found.index, found.index + found[0].length));
  const nothing = field.value.trim() ? "These words are not in the article." : "Enter takes them, and Esc closes this.";
  caption.textContent = found ? `Place ${at + 1} of ${places.length}. ↑ ↓ go to the others, → takes one more word.` : nothing;
  list.replaceChildren();
  place();
}

function takeNextWord() {
  const { index, input, 0: found } = places[at];
  field.value = input.slice(index).match(new RegExp(`^[^]{${found.length}}[^\\p{L}\\p{N}]*[\\p{L}\\p{N}]*`, "u"))[0].replace(/\s+/g, " ");
  search();
  at = Math.max(0, places.findIndex((other) => other.index === index));
  showPlace();
}

function offerUses(range) {
  typing = false;
  const selected = range.toString();
  taken = { selected, index: textBefore(range).length };
  const span = { text: selected.trim(), start: startOf(range) + selected.length - selected.trimStart().length };
  const distance = (card) => Math.abs(card.dataset.start - span.start);
  const nearest = [...document.querySelectorAll(".event[data-roles]:not(.removed)")].sort((one, other) => distance(one) - distance(other))[0];
  const card = chosenCard()?.dataset.roles ? chosenCard() : nearest;
  const correct = (change) => ({ kind: "correct", event: card.dataset.id, ...change });
  uses = [];
  for (const { name, label, values, more } of JSON.parse(card?.dataset.roles ?? "[]")) {
    for (const value of values.length ? values : [null]) {
      const [shown, filling] = [value ? `${label}: ${value}` : label, { [name]: [{ ...span, value }] }];
      uses.push({ card, label: shown, decision: correct({ arguments: filling }), adding: more && correct({ add: filling }) });
    }
  }
  if (card) uses.push({ card, label: "trigger", decision: correct({ trigger: span }) });
  for (const type of JSON.parse(text().dataset.types)) {
    uses.push({ label: type, decision: { kind: "add", event_type: type, trigger: span } });
  }
  open("Role or event type");
  caption.textContent = `Use “${span.text.length > 60 ? `${span.text.slice(0, 59)}…` : span.text}” as`;
  point(range);
  showUses();
  place();
  field.focus({ preventScroll: true });
}

// Those that start with what was typed come first.
function matching() {
  const typed = field.value.trim().toLowerCase();
  const found = uses.filter(({ label }) => label.toLowerCase().includes(typed));
  return found.sort((one, other) => other.label.toLowerCase().startsWith(typed) - one.label.toLowerCase().startsWith(typed));
}

function showUses() {
  const rows = [];
  let group;
  matching().forEach((use, number) => {
    const heading = use.card?.dataset.name ?? "A new event";
    if (heading !== group) rows.push(make("li", { className: "group", role: "presentation", textContent: (group = heading) }));
    const row = make("li", { id: `use-${number}`, role: "option", ariaSelected: String(number === at), textContent: use.label });
    row.onclick = ({ target }) => apply(use, target !== row);
    if (use.adding) row.append(make("span", { className: "more", ariaHidden: "true", title: "Keep its other values (Shift+Enter)" }));
    rows.push(row);
  });
  list.replaceChildren(...rows);
  field.setAttribute("aria-activedescendant", `use-${at}`);
  const current = document.getElementById(`use-${at}`);
  if (current) list.scrollTop = Math.max(0, current.offsetTop - list.offsetTop - list.clientHeight / 2);
}

async function apply({ card, decision, adding }, keepOthers) {
  const [applied, typed] = [taken, field.value];
  if (card) choose(card);
  close();
  const isDone = await submit(document.forms.decide, (keepOthers && adding) || decision);
  if (!isDone && picker.hidden) offerAgain(applied, typed);
}

// The article may have been revised, so the words are looked for near their old place.
function offerAgain({ selected, index }, typed) {
  const whole = text()?.textContent ?? "";
  const found = [whole.lastIndexOf(selected, index), whole.indexOf(selected, index)].filter((start) => start >= 0);
  const [start] = found.sort((one, other) => Math.abs(one - index) - Math.abs(other - index));
  if (start === undefined) return close();
  offerUses(rangeAt(start, start + selected.length));
  field.value = typed;
  showUses();
}

function keepOpen() {
  if (picker.hidden || !text()) return close();
  if (!typing) return offerAgain(taken, field.value);
  search();
  field.focus({ preventScroll: true });
}

field.addEventListener("input", () => {
  at = 0;
  if (typing) search();
  else showUses();
});

field.addEventListener("keydown", (event) => {
  const count = typing ? places.length : matching().length;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.isComposing) return;
  if (event.key === "Escape" || event.key === "Tab") close();
  else if (!count) return;
  else if (step) {
    at = (at + step + count) % count;
    if (typing) showPlace();
    else showUses();
  } else if (event.key === "Enter" && typing) offerUses(words);
  else if (event.key === "Enter") apply(matching()[at], event.shiftKey);
  else if (event.key === "ArrowRight" && typing && field.selectionStart === field.value.length) takeNextWord();
  else return;
  event.preventDefault();
});

// The menu has taken the focus, and with it the selection that a reader may have wanted to copy.
field.addEventListener("copy", (event) => {
  if (typing || field.value) return;
  event.clipboardData.setData("text/plain", words.toString());
  event.preventDefault();
});

function useSelection() {
  const selection = getSelection();
  const range = selection.rangeCount ? selection.getRangeAt(0) : null;
  const usable = range && text()?.contains(range.commonAncestorContainer) && range.toString().trim() && range.toString().length <= 2000;
  if (usable) offerUses(range.cloneRange());
  return usable;
}

export const selectWords = () => useSelection() || findWords();

document.addEventListener("pointerdown", ({ target }) => picker.contains(target) || close());
document.addEventListener("mouseup", ({ target, button }) => button || picker.contains(target) || setTimeout(useSelection));
document.addEventListener("replaced", keepOpen);
