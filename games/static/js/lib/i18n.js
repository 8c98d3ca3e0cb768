/** Django's JavaScript catalogue, which base.html loads before any module. */

/** @type {any} */
const django = Reflect.get(globalThis, "django");

/** @param {string} text @param {Record<string, string | number>} values */
const fill = (text, values) => text.replace(/%\((\w+)\)s/g, (_, name) => String(values[name]));

/** Translate, then fill in each `%(name)s`.
 * @param {string} text @param {Record<string, string | number>} [values] */
export const gettext = (text, values = {}) => fill(django?.gettext(text) ?? text, values);

/** As `gettext`, with `%(count)s` choosing the plural.
 * @param {string} one @param {string} many @param {number} count @param {Record<string, string | number>} [values] */
export const ngettext = (one, many, count, values = {}) =>
  fill(django?.ngettext(one, many, count) ?? (count === 1 ? one : many), { count, ...values });
