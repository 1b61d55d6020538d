// What was typed or ticked outlives the page's redrawing. Only the changes are carried over, onto the fresh form, so
// that saving it again undoes nobody else's work.

const drafts = new Map(); // by event id, the changed fields of each form that is out of sight

function isChanged(field) {
  if (field.type === "checkbox") return field.checked !== field.defaultChecked;
  if (field.options) return field.selectedIndex > 0 ? !field.selectedOptions[0].defaultSelected : Boolean(field.querySelector("option ~ [selected]"));
  return field.matches("input") && field.value !== field.defaultValue;
}

const changedIn = (form) => [...(form?.elements ?? [])].filter(isChanged);
const fieldsOf = (row) => [...row.querySelectorAll("input:not([type=hidden]), select")];

export const editedEvent = () => document.forms.edit?.dataset.id;
export const hasDraft = () => drafts.size > 0 || changedIn(document.forms.edit).length > 0;

// Call it before the page is replaced, and what it returns afterwards. The form `finished` starts afresh.
export function keepTyping(finished) {
  const forms = [...document.querySelectorAll("form[action='/review/decide']")].filter((form) => form.id !== finished);
  const typed = new Map(forms.map((form) => [form.id, changedIn(form)]));
  if (typed.get("edit")?.length) drafts.set(editedEvent(), typed.get("edit"));
  return () => {
    typed.set("edit", drafts.get(editedEvent()) ?? []);
    drafts.delete(editedEvent());
    for (const [formId, fields] of typed) if (document.forms[formId]) restore(document.forms[formId], fields);
  };
}

function restore(form, fields) {
  const rows = new Set(fields.map((field) => field.closest("[data-role]")).filter(Boolean));
  for (const row of rows) restoreRow(form, row);
  for (const old of fields.filter((field) => !field.closest("[data-role]"))) {
    const fresh = [...form.elements].find((own) => own.name === old.name && (own.type !== "checkbox" || own.value === old.value));
    if (fresh) Object.assign(fresh, { value: old.value, checked: old.checked }).dispatchEvent(new Event("input", { bubbles: true }));
  }
}

// One value of a role. Someone else may have removed or replaced it meanwhile, or given the role others.
function restoreRow(form, old) {
  const { role, words, start, many } = old.dataset;
  const rows = [...form.querySelectorAll("[data-role]")].filter((row) => row.dataset.role === role);
  const alike = rows.filter((row) => row.dataset.words === words && !fieldsOf(row).some(isChanged));
  const same = alike.find((row) => row.dataset.start === start) ?? alike[0];
  const wasEmptied = words && !fieldsOf(old)[0].value.trim();
  if (!rows.length || (!same && wasEmptied)) return;
  const row = same ?? (many ? blankRowAfter(rows.at(-1)) : rows[0]);
  fieldsOf(old).forEach((field, index) => (!same || isChanged(field)) && (fieldsOf(row)[index].value = field.value));
}

function blankRowAfter(last) {
  if (!last.dataset.words && !fieldsOf(last).some(isChanged)) return last;
  const row = last.cloneNode(true);
  Object.assign(row.dataset, { words: "", start: "" });
  for (const input of row.querySelectorAll("input")) Object.assign(input, { defaultValue: "", value: "", placeholder: "" });
  for (const option of row.querySelectorAll("option")) option.defaultSelected = false;
  last.after(row);
  return row;
}
