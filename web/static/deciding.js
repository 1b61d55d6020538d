// Sending decisions, one after another so that the last press wins, and showing the page that results.

import { choose, chosenCard, reveal } from "./reading.js";
import { showTrouble } from "./trouble.js";
import { editedEvent, hasDraft, keepTyping } from "./typing.js";

let turn = Promise.resolve();
let waiting = []; // the decision, or else the address, of each request that is not answered yet
let unshown = null; // the page after the last decision, while further presses wait
let leaving = false;

const cardOf = (eventId) => [...document.querySelectorAll(".event")].find((own) => own.dataset.id === eventId);

async function load(address, options) {
  const response = await fetch(address, { ...options, signal: AbortSignal.timeout(60_000) }).catch(() => {
    throw new Error("Eventwire is not answering. Reload to see whether this was saved.");
  });
  const url = new URL(response.url);
  if (url.pathname === "/sign-in") throw new Error("You are signed out, so nothing was saved. Reload to sign in.");
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  return { status: response.status, url, page };
}

// The same page, with the form that is open now.
function withOpenForm(address) {
  const url = new URL(address, location);
  url.searchParams.delete("edit");
  if (editedEvent()) url.searchParams.set("edit", editedEvent());
  return url.pathname + url.search;
}

// A reload or Back should not announce a decision again.
export function forgetReceipt(address) {
  const url = new URL(address);
  for (const name of ["decided", "undo_to", "edit"]) url.searchParams.delete(name);
  history.replaceState(null, "", url);
}

// The reader's place, the chosen event, the focus and what was typed stay as they were.
function replaceMain(page, { added, finished } = {}) {
  const focused = document.activeElement;
  const row = focused.closest("[data-row]")?.dataset.row;
  const cardId = added ? page.querySelector(".event.chosen")?.dataset.id : chosenCard()?.dataset.id;
  const scrolled = [scrollY, document.querySelector(".events")?.scrollTop];
  const traceOpen = document.getElementById("trace")?.open;
  const restoreTyping = keepTyping(finished);
  document.querySelector("main").replaceWith(document.adoptNode(page.querySelector("main")));
  unshown = null;
  restoreTyping();
  document.title = page.title;
  document.getElementById("trace")?.toggleAttribute("open", Boolean(traceOpen));
  const card = cardOf(cardId);
  choose(card);
  scrollTo(scrollX, scrolled[0]);
  document.querySelector(".events")?.scrollTo(0, scrolled[1]);
  const sameRow = [...document.querySelectorAll("[data-row]")].find((own) => own.dataset.row === row);
  const sameField = focused.form?.id === "edit" && [...(document.forms.edit?.elements ?? [])].find((own) => own.name === focused.name);
  const same = sameField || (focused.id && !focused.matches(".event") && document.getElementById(focused.id));
  (same || card || sameRow?.querySelector("h3 a") || sameRow)?.focus({ preventScroll: true });
  if (added && card) reveal(card);
  document.dispatchEvent(new Event("replaced"));
}

// After a refusal the page shows what is true now.
async function refuse({ status, page }) {
  let now = await load(withOpenForm(location.href));
  // A revision of the article gives the event that is being edited another id.
  const edited = cardOf(editedEvent());
  const successor = [...now.page.querySelectorAll(".event")].find((own) => edited && own.dataset.name === edited.dataset.name);
  if (successor && !now.page.forms.edit) {
    document.forms.edit.dataset.id = successor.dataset.id;
    now = await load(withOpenForm(location.href));
  }
  if (now.status === 200) replaceMain(now.page);
  if (status === 428) document.getElementById("reviewer")?.focus();
  throw new Error(page.getElementById("message")?.textContent ?? `Eventwire answered with error ${status}.`);
}

async function send(form, body, decision) {
  const saves = form.id === "edit";
  if (decision && !saves) {
    // A form's fields are as old as its `seen`, so only a button's press may build on the one before.
    if (unshown) body.set("seen", unshown.page.querySelector("[name=seen]").value);
    body.set("back", withOpenForm(body.get("back")));
  }
  if (decision && hasDraft()) delete decision.back;
  if (decision) body.set("decision", JSON.stringify(decision));
  const answer = await load(form.getAttribute("action"), { method: "POST", body, keepalive: true });
  if (answer.status !== 200) return refuse(answer);
  showTrouble("");
  if (!decision) return;
  unshown = { ...answer, goesOn: decision.back, added: decision.kind === "add", finished: saves || !unshown ? form.id : unshown.finished };
}

function show(answer) {
  leaving = Boolean(answer.goesOn) || answer.url.pathname !== location.pathname;
  if (leaving) return location.assign(answer.url);
  forgetReceipt(answer.url);
  replaceMain(answer.page, answer);
}

// Resolves to whether it was done. The presses behind one that fails are dropped: they were made on a page that showed it done.
function inTurn(name, work) {
  const queue = waiting;
  queue.push(name);
  document.body.ariaBusy = "true";
  turn = turn.then(async () => {
    if (queue !== waiting) return false;
    try {
      await work();
      queue.shift();
      return true;
    } catch (error) {
      waiting = [];
      for (const button of document.querySelectorAll("[data-mark]")) button.ariaPressed = String(button.dataset.mark === button.parentElement.dataset.marked);
      showTrouble(error.message);
      return false;
    } finally {
      if (!waiting.length && unshown) show(unshown);
      if (!waiting.length && !leaving) document.body.ariaBusy = null;
    }
  });
  return turn;
}

export async function submit(form, decision) {
  const name = JSON.stringify(decision ?? form.action);
  const isRepeated = decision && name === waiting.at(-1);
  const undoesAnEarlierOne = form.id === "receipt" && waiting.length;
  if (leaving || isRepeated || undoesAnEarlierOne) return true;
  const body = new URLSearchParams(new FormData(form));
  return inTurn(name, () => send(form, body, decision));
}

// Opens an event's form, or closes it and discards what was typed.
export function showForm(address, discards) {
  inTurn(address, async () => {
    const answer = await load(address);
    if (answer.status !== 200) return refuse(answer);
    replaceMain(answer.page, { finished: discards ? "edit" : unshown?.finished });
    const form = document.forms.edit;
    if (form) reveal(form.closest(".event"));
    form?.elements.event_type.focus({ preventScroll: true });
  });
}

// A press that has not left yet would be lost, and so would what is typed.
addEventListener("beforeunload", (event) => !leaving && (waiting.length > 1 || hasDraft()) && event.preventDefault());
