// Forms that agree with the data, and that keep what was typed.

// Back may bring a page out of the browser's memory: with stale data and choices, or after signing out.
addEventListener("pageshow", ({ persisted }) => {
  const typed = [...document.querySelectorAll("textarea")].some((area) => area.value !== area.defaultValue);
  if (persisted && !typed) location.reload();
});

// A refused form is the answer to a post. As a plain address, it lets Back and a reload work without posting again.
const ownPage = document.querySelector("form[data-page]")?.dataset.page;
if (ownPage) history.replaceState(null, "", ownPage + location.search);

// The second click of a double click would post again, or meet another button in the first one's place.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")?.form?.method === "post") event.preventDefault();
});

// So would a second press while the answer is on its way. One that was given up can be made again.
const RESEND_MS = 5000;
let postedAt = -Infinity;
addEventListener("submit", (event) => {
  if (event.defaultPrevented || event.target.method !== "post") return;
  if (performance.now() - postedAt < RESEND_MS) event.preventDefault();
  else postedAt = performance.now();
});
addEventListener("pageshow", () => (postedAt = -Infinity));

// A text that the server would refuse is not sent, so it stays in its box. `maxlength` would cut it without a word.
document.addEventListener("input", ({ target }) => {
  if (!target.dataset.limit) return;
  const [length, limit] = [[...target.value].length, Number(target.dataset.limit)];
  const problem = `This has ${length.toLocaleString("en")} characters, and the limit here is ${limit.toLocaleString("en")}.`;
  target.setCustomValidity(length > limit ? problem : "");
});
