// A text beside its events. The chosen event has only its own spans and roles lit.

export const chosenCard = () => document.querySelector(".event.chosen");

export function choose(card) {
  const standing = [...document.querySelectorAll(".event:not(.removed)")];
  const lit = new Set((card ? [card] : standing).map((own) => own.dataset.event));
  for (const other of document.querySelectorAll(".event")) other.classList.toggle("chosen", other === card);
  for (const span of document.querySelectorAll("#text [data-events]")) {
    const events = span.dataset.events.split(" ").filter(Boolean);
    span.classList.toggle("dimmed", Boolean(card || events.length) && !events.some((number) => lit.has(number)));
  }
}

function showTrigger(card) {
  const trigger = document.querySelector(`#text mark[data-start="${card.dataset.start}"]`);
  const { top, bottom } = trigger?.getBoundingClientRect() ?? {};
  if (top < 60 || bottom > innerHeight - 100) trigger.scrollIntoView({ block: "center" });
}

// The trigger comes into view first, and the card then scrolls only its own column.
export function reveal(card) {
  card.focus({ preventScroll: true });
  choose(card);
  const column = card.parentElement;
  if (getComputedStyle(column).position !== "sticky") return card.scrollIntoView({ block: "nearest" });
  showTrigger(card);
  const [own, frame] = [card.getBoundingClientRect(), column.getBoundingClientRect()];
  const [top, bottom] = [Math.max(frame.top, 12), Math.min(frame.bottom, innerHeight - 12)];
  if (own.top < top) column.scrollTop -= top - own.top;
  else if (own.bottom > bottom) column.scrollTop += Math.min(own.bottom - bottom, own.top - top);
  const hidden = card.getBoundingClientRect().bottom - innerHeight + 12;
  const room = (document.querySelector(`#text mark[data-start="${card.dataset.start}"]`)?.getBoundingClientRect().top ?? 0) - 40;
  if (hidden > 0) scrollBy(0, Math.max(0, Math.min(hidden, room)));
}

document.addEventListener("focusin", ({ target }) => {
  const card = target.closest(".event");
  if (card && card !== chosenCard()) choose(card);
});

document.addEventListener("keydown", ({ key, target, defaultPrevented }) => {
  if (key !== "Escape" || defaultPrevented || !chosenCard() || target.closest("form, #picker")) return;
  document.activeElement.blur();
  choose(null);
});

document.addEventListener("click", ({ target }) => {
  if (target.matches("a[href^='#step-']")) document.getElementById("trace").open = true;
  if (!getSelection().isCollapsed) return;
  if (target.dataset.events) {
    // A span may belong to several events; each click goes to the next.
    const numbers = target.dataset.events.split(" ");
    const card = document.getElementById(`event-${numbers[(numbers.indexOf(chosenCard()?.dataset.event) + 1) % numbers.length]}`);
    const height = target.closest("mark").getBoundingClientRect().top;
    card?.focus();
    if (card && getComputedStyle(card.parentElement).position === "sticky") scrollBy(0, target.closest("mark").getBoundingClientRect().top - height);
  } else if (target.closest(".event") && !target.closest("a, button, form")) {
    reveal(target.closest(".event"));
  }
});

if (chosenCard() && performance.getEntriesByType("navigation")[0]?.type !== "back_forward") {
  const cited = document.getElementById("cited");
  reveal(chosenCard());
  cited?.scrollIntoView({ block: "center" });
}
