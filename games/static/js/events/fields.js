/** A form's fields as the API takes them. Times are typed in the reader's own zone. */

/** @param {HTMLInputElement} input @param {number} moment */
export function showMoment(input, moment) {
  input.value = new Date(moment - new Date(moment).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** @param {HTMLFormElement} form */
export function valuesOf(form) {
  /** @type {Record<string, unknown>} */
  const values = {};
  for (const field of /** @type {HTMLInputElement[]} */ ([...form.elements])) {
    const { name, type, value } = field;
    if (!name || (type === "radio" && !field.checked)) continue;
    if (type === "checkbox") values[name] = field.checked && !field.disabled;
    else if (!field.disabled) values[name] = type === "datetime-local" ? new Date(value).getTime() : value || null;
  }
  return values;
}
