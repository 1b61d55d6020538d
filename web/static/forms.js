// Forms that agree with the data, and that keep what was typed.

// Back may bring a page out of the browser's memory: with stale data and choices, or after signing out.
addEventListener("pageshow", ({ persisted }) => {
  const typed = [...document.querySelectorAll("textarea")].some((area) => area.value !== area.defaultValue);
  if (persisted && !typed) location.reload();
});

// A text that the server would refuse is not sent, so it stays in its box. `maxlength` would cut it without a word.
document.addEventListener("input", ({ target }) => {
  if (!target.dataset.limit) return;
  const [length, limit] = [[...target.value].length, Number(target.dataset.limit)];
  const problem = `This has ${length.toLocaleString("en")} characters, and the limit here is ${limit.toLocaleString("en")}.`;
  target.setCustomValidity(length > limit ? problem : "");
});
