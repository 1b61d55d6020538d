// Sending decisions, one after another so that the last press wins, and showing the page that results.

import { choose, chosenCard, reveal } from "./reading.js";
import { showTrouble } from "./trouble.js";

let turn = Promise.resolve();
let waiting = 0;
let seen = null; // as of the last decision sent, until the page shows it

const seenOn = (page) => page.querySelector("[name=seen]")?.value;

async function load(address, options) {
  const response = await fetch(address, { ...options, signal: AbortSignal.timeout(60_000) }).catch(() => {
    throw new Error("Eventwire is not answering. Reload to see whether this was saved.");
  });
  const url = new URL(response.url);
  if (url.pathname === "/sign-in") throw new Error("You are signed out, so nothing was saved. Reload to sign in.");
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  return { status: response.status, url, page };
}

// The reader's place, the chosen event and the focus stay as they were.
function replaceMain(page, added = false) {
  const focused = document.activeElement;
  const row = focused.closest("[data-row]")?.dataset.row;
  const cardId = added ? page.querySelector(".event.chosen")?.dataset.id : chosenCard()?.dataset.id;
  const scrolled = [scrollY, document.querySelector(".events")?.scrollTop];
  const traceOpen = document.getElementById("trace")?.open;
  document.querySelector("main").replaceWith(document.adoptNode(page.querySelector("main")));
  document.title = page.title;
  document.getElementById("trace")?.toggleAttribute("open", Boolean(traceOpen));
  document.dispatchEvent(new Event("replaced"));
  const card = [...document.querySelectorAll(".event")].find((own) => own.dataset.id === cardId);
  choose(card);
  scrollTo(scrollX, scrolled[0]);
  document.querySelector(".events")?.scrollTo(0, scrolled[1]);
  const sameRow = [...document.querySelectorAll("[data-row]")].find((own) => own.dataset.row === row);
  const same = focused.id && !focused.matches(".event") && document.getElementById(focused.id);
  (same || card || sameRow?.querySelector("h3 a") || sameRow)?.focus({ preventScroll: true });
  if (added && card) reveal(card);
}

// After a refusal the page shows what is true now, and keeps what was typed into an event's form.
async function refused({ status, page }) {
  const message = page.getElementById("message")?.textContent ?? `Eventwire answered with error ${status}.`;
  const form = document.getElementById("edit");
  if (status === 409 || !form) {
    const typed = [...document.querySelectorAll("#alias input:not([type=hidden])")].map((field) => field.value);
    const eventId = form?.closest(".event").dataset.id;
    const now = await load(location.href);
    if (now.status === 200) replaceMain(now.page);
    seen = null;
    document.querySelectorAll("#alias input:not([type=hidden])").forEach((field, index) => (field.value = typed[index] ?? ""));
    const card = form && [...document.querySelectorAll(".event")].find((own) => own.dataset.id === eventId);
    if (card) {
      for (const name of ["seen", "version"]) form.elements[name].value = document.forms.decide.elements[name].value;
      card.append(form);
      form.querySelector("button").focus();
    }
  }
  if (status === 428) document.getElementById("reviewer")?.focus();
  showTrouble(message);
}

async function send(address, body) {
  if (seen && body.has("seen")) body.set("seen", seen);
  const answer = await load(address, { method: "POST", body, keepalive: true });
  if (answer.status !== 200) return refused(answer);
  showTrouble("");
  if (body.has("decision")) seen = seenOn(answer.page);
  if (waiting > 1 || !seen) return;
  const { back, kind } = JSON.parse(body.get("decision") ?? "{}");
  const shown = new URL(answer.url);
  shown.searchParams.delete("decided");
  if (back || shown.pathname !== location.pathname) {
    waiting = 0;
    return location.assign(answer.url);
  }
  history.replaceState(null, "", shown);
  replaceMain(answer.page, kind === "add");
  seen = null;
}

function inTurn(work) {
  waiting += 1;
  document.body.ariaBusy = "true";
  turn = turn
    .then(work)
    .catch((error) => showTrouble(error.message))
    .finally(() => {
      waiting = Math.max(0, waiting - 1);
      if (!waiting) document.body.ariaBusy = null;
    });
}

export function submit(form, decision) {
  const body = new URLSearchParams(new FormData(form));
  if (decision) body.set("decision", JSON.stringify(decision));
  inTurn(() => send(form.getAttribute("action"), body));
}

// Opens or closes an event's form.
export function showForm(address) {
  inTurn(async () => {
    const answer = await load(address);
    if (answer.status !== 200) return refused(answer);
    replaceMain(answer.page);
    seen = null;
    const form = document.getElementById("edit");
    if (form) reveal(form.closest(".event"));
    form?.elements.event_type.focus({ preventScroll: true });
  });
}

// A press that has not left yet would be lost.
addEventListener("beforeunload", (event) => waiting > 1 && event.preventDefault());
