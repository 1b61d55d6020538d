// Reviewing without leaving the page, and by keyboard. Every form works without this, except selecting words.

import { showForm, submit } from "./deciding.js";
import { selectWords } from "./picker.js";
import { chosenCard } from "./reading.js";

// A reload or Back should not announce a decision again.
const address = new URL(location);
if (address.searchParams.has("decided")) {
  address.searchParams.delete("decided");
  history.replaceState(null, "", address);
}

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
  if (event.target.closest("#find-words")) selectWords();
  else if (link) showForm(link.href);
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
  if (!control) return;
  event.preventDefault();
  if (control.matches("input:not([type=checkbox])")) control.focus();
  else control.click();
});
