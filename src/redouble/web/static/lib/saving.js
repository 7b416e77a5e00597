// Forms that outlast a reload, and travel in links.
//
// Both hold JSON: `version`, and whatever differs from the blank form. So within a version, a blank
// form's keys and values may be added to, and never changed.

import { notify } from "../parts/notices.js";
import { Refusal } from "./api.js";
import { base64Of, fromBase64 } from "./files.js";

const VERSION = 1;

/**
 * `rules` has, by key, the pattern that its text must match, or the blank item of its list.
 * @template T
 * @typedef {{ blank: T, rules: Record<string, RegExp | object> }} Form
 */

/** @type {(value: unknown) => value is Record<string, unknown>} */
const isRecord = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/**
 * @param {unknown} blank
 * @param {unknown} value
 * @returns {unknown}
 */
function changes(blank, value) {
  if (!isRecord(blank) || !isRecord(value)) return value;
  const changed = Object.keys(blank).filter(
    (key) => JSON.stringify(blank[key]) !== JSON.stringify(value[key]),
  );
  return Object.fromEntries(changed.map((key) => [key, changes(blank[key], value[key])]));
}

/**
 * Throws on anything that does not fit: to drop it would quietly change the deals.
 * @param {unknown} blank
 * @param {unknown} value
 * @param {Form<unknown>["rules"]} rules
 * @returns {unknown}
 */
function filledIn(blank, value, rules, name = "") {
  const rule = rules[name];
  if (value === undefined) return structuredClone(blank);
  if (Array.isArray(blank) && Array.isArray(value)) {
    return value.map((item) => filledIn(rule instanceof RegExp ? "" : rule, item, rules, name));
  }
  if (isRecord(blank) && isRecord(value)) {
    const keys = Object.keys(blank);
    const unknown = Object.keys(value).find((key) => !keys.includes(key));
    if (unknown !== undefined) throw new TypeError(`this release has no '${unknown.slice(0, 40)}'`);
    return Object.fromEntries(keys.map((k) => [k, filledIn(blank[k], value[k], rules, k)]));
  }
  const fits = typeof value === typeof blank && typeof value !== "object";
  if (fits && (!(rule instanceof RegExp) || rule.test(String(value)))) return value;
  throw new TypeError(`its '${name}' is damaged`);
}

/**
 * @template T
 * @param {Form<T>} form
 * @param {T} state
 */
function written(form, state) {
  return JSON.stringify(Object.assign({ version: VERSION }, changes(form.blank, state)));
}

/**
 * @template T
 * @param {Form<T>} form
 * @param {string} text
 */
function read(form, text) {
  const { version, ...rest } = JSON.parse(text);
  if (version !== VERSION) throw new TypeError("it is from a later release of Redouble");
  return /** @type {T} */ (filledIn(form.blank, rest, form.rules));
}

/** @param {unknown} error */
function causeOf(error) {
  return error instanceof TypeError ? error.message : "it is damaged or cut short";
}

/**
 * @template T
 * @param {Form<T>} form
 * @param {T} state
 */
export function linkText(form, state) {
  const base64 = base64Of(new TextEncoder().encode(written(form, state)));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * @template T
 * @param {Form<T>} form
 * @param {string} text
 */
export function fromLink(form, text) {
  try {
    const bytes = fromBase64(text.replaceAll("-", "+").replaceAll("_", "/"));
    return read(form, new TextDecoder().decode(bytes));
  } catch (error) {
    throw new Refusal({ message: `this link cannot be opened: ${causeOf(error)}` });
  }
}

/**
 * The form as this tab last left it, and the function that saves it again. A new tab starts from
 * the last that was edited in any, unless the form is `tabOnly`.
 * @template {object} T
 * @param {string} name
 * @param {Form<T>} form
 */
export function remembered(name, form, { tabOnly = false } = {}) {
  const key = `redouble.${name}`;
  let state = structuredClone(form.blank);
  let hasWarned = false;
  const text = unlessBlocked(() => sessionStorage.getItem(key) ?? localStorage.getItem(key));
  try {
    if (text) state = read(form, text);
  } catch (error) {
    unlessBlocked(() => localStorage.setItem(`${key}.unread`, text ?? ""));
    notify(`What was saved for the ${name} is set aside, because ${causeOf(error)}.`);
  }
  /** @type {string | null} */
  let unedited = written(form, state);

  function save() {
    const now = written(form, state);
    if (now !== unedited) unedited = null;
    const outcome = unlessBlocked(() => {
      sessionStorage.setItem(key, now);
      if (!tabOnly && unedited === null) localStorage.setItem(key, now);
    });
    if (outcome === null && !hasWarned)
      notify("This browser could not save your work for a reload.");
    hasWarned = outcome === null;
  }

  /**
   * Somebody else's form stays in this tab until it is edited.
   * @param {T} theirs
   */
  function borrow(theirs) {
    unedited = written(form, theirs);
    return theirs;
  }

  return { state, save, borrow };
}

/**
 * Storage may be switched off, or full.
 * @template T
 * @param {() => T} use
 */
function unlessBlocked(use) {
  try {
    return use();
  } catch {
    return null;
  }
}
