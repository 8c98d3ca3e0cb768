/** A form's fields as the API takes them. Dates and times are typed in the reader's own zone. */

/** @param {HTMLInputElement} input @param {number} moment */
export function showMoment(input, moment) {
  const shown = moment - Number("lastDay" in input.dataset);
  const local = new Date(shown - new Date(shown).getTimezoneOffset() * 60_000).toISOString();
  input.value = input.defaultValue = local.slice(0, input.type === "date" ? 10 : 16);
  input.dataset.at = String(moment);
}

/** @param {HTMLInputElement} input */
function momentIn(input) {
  // One that was not touched keeps its seconds, and its midnight in another organiser's zone.
  if (input.dataset.at && input.value === input.defaultValue) return Number(input.dataset.at);
  const when = new Date(input.type === "date" ? `${input.value}T00:00` : input.value);
  if ("lastDay" in input.dataset) when.setDate(when.getDate() + 1);
  return when.getTime();
}

/** @param {HTMLFormElement} form */
export function valuesOf(form) {
  /** @type {Record<string, unknown>} */
  const values = {};
  for (const field of /** @type {HTMLInputElement[]} */ ([...form.elements])) {
    const { name, type, value } = field;
    if (!name || (type === "radio" && !field.checked)) continue;
    if (type === "checkbox") values[name] = field.checked && !field.disabled;
    else if (!field.disabled) values[name] = type.startsWith("date") ? momentIn(field) : value || null;
  }
  return values;
}
