// Reviewing without leaving the page, and by keyboard. Every form works without this, except selecting words.

import { forgetReceipt, showForm, submit } from "./deciding.js";
import { selectWords } from "./picker.js";
import { chosenCard } from "./reading.js";

const DOUBLE_PRESS_MS = 300;

if (new URL(location).searchParams.has("decided")) forgetReceipt(location);

// By the second press the button may be another event's, on the next page, or have become its opposite.
function isDoublePress({ key }) {
  const [lastKey, pressedAt] = JSON.parse(sessionStorage.lastPress ?? "[]");
  sessionStorage.lastPress = JSON.stringify([key, Date.now()]);
  return key === lastKey && Math.abs(Date.now() - pressedAt) < DOUBLE_PRESS_MS;
}

document.addEventListener("input", ({ target }) => {
  if (target.name !== "event_type") return;
  const { drops } = target.selectedOptions[0].dataset;
  Object.assign(document.getElementById("drops"), { hidden: !drops, textContent: `Saving as ${target.value} removes ${drops}.` });
});

document.addEventListener("submit", (event) => {
  const { target: form, submitter: button } = event;
  if (form.matches(".signature")) {
    event.preventDefault();
    return document.activeElement.blur();
  }
  if (form.getAttribute("action") !== "/review/decide") return;
  event.preventDefault();
  const decision = JSON.parse(button.value);
  if (button.dataset.mark) {
    // The buttons show each press at once, so that the next press means what it seems to.
    decision.mark = button.ariaPressed === "true" && !decision.back ? null : button.dataset.mark;
    for (const own of button.parentElement.querySelectorAll("[data-mark]")) own.ariaPressed = String(own.dataset.mark === decision.mark);
  }
  submit(form, decision);
});

document.addEventListener("change", ({ target }) => target.id === "reviewer" && submit(target.form));

// Pressing a button must not take away a selection that is meant for it.
document.addEventListener("mousedown", (event) => event.target.closest("#find-words") && event.preventDefault());

document.addEventListener("click", (event) => {
  const link = event.target.closest("[data-edit]");
  if (link && event.detail > 1) return event.preventDefault();
  if (event.target.closest("#find-words")) selectWords();
  else if (link) showForm(link.href, "cancel" in link.dataset);
  else return;
  event.preventDefault();
});

// A key works the control that shows it: that of the row or event at hand, or else the page's own.
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (event.key === "Escape") return event.target.closest("#edit")?.querySelector("[data-cancel]").click();
  if (event.target.matches("input:not([type=checkbox]), textarea, select")) return;
  const controls = [...document.querySelectorAll("[data-key]")].filter((control) => control.dataset.key === event.key);
  const atHand = event.target.closest("[data-row]") ?? chosenCard();
  const control = controls.find((own) => atHand?.contains(own)) ?? controls.find((own) => !own.closest("[data-row], .event"));
  const isDouble = isDoublePress(event);
  if (!control) return;
  event.preventDefault();
  if (isDouble && control.name === "decision") return;
  if (control.matches("input:not([type=checkbox])")) control.focus();
  else control.click();
});
