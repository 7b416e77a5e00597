// Form controls, each tied to one key of an object.

import { Refusal } from "../lib/api.js";
import { el } from "../lib/dom.js";

/** @import { Attribute, Child } from "../lib/dom.js" */
/** @typedef {[value: string, label: string][]} Choices */

/** @type {Choices} */
export const SEAT_CHOICES = [
  ["N", "North"],
  ["E", "East"],
  ["S", "South"],
  ["W", "West"],
];
/** @type {Choices} */
export const VULNERABILITY_CHOICES = [
  ["None", "None"],
  ["NS", "North-South"],
  ["EW", "East-West"],
  ["All", "Both"],
];
export const NUMERIC = { inputmode: "numeric" };

let lastId = 0;

/**
 * @param {Child} label
 * @param {HTMLElement} control
 */
export function field(label, control, classes = "field") {
  control.id = `field-${++lastId}`;
  return el("div", { class: classes }, el("label", { for: control.id }, label), control);
}

/**
 * Controls that write to `state`, and then call `onChange`.
 * @template {string} Key
 * @param {Record<Key, unknown>} state
 * @param {() => void} onChange
 */
export function controlsFor(state, onChange) {
  /** @type {(key: Key, value: unknown) => void} */
  const set = (key, value) => {
    state[key] = value;
    onChange();
  };
  return {
    /** @type {(key: Key, attributes?: Record<string, Attribute>) => HTMLInputElement} */
    text(key, attributes = {}) {
      const plain = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
      const input = el("input", { ...plain, value: String(state[key]), ...attributes });
      input.addEventListener("input", () => set(key, input.value));
      return input;
    },
    /** @type {(key: Key, choices: Choices) => HTMLSelectElement} */
    select(key, choices) {
      const options = choices.map(([value, label]) => el("option", { value }, label));
      const select = el("select", {}, options);
      select.addEventListener("change", () => set(key, select.value));
      select.value = String(state[key]);
      return select;
    },
    /** @type {(key: Key, label: string) => HTMLElement} */
    checkbox(key, label) {
      const input = el("input", { type: "checkbox", checked: Boolean(state[key]) });
      input.addEventListener("change", () => set(key, input.checked));
      return el("label", { class: "check" }, input, label);
    },
    /** @type {(key: Key, label: string, choices: Choices) => HTMLElement} */
    switcher(key, label, choices) {
      const name = `switch-${++lastId}`;
      const radios = choices.map(([value, text]) => {
        const onchange = () => set(key, value);
        const radio = el("input", { type: "radio", name, checked: state[key] === value, onchange });
        return el("label", {}, radio, el("span", {}, text));
      });
      return el("div", { class: "switch", role: "radiogroup", "aria-label": label }, radios);
    },
  };
}

/**
 * Null if it is blank.
 * @param {string} text
 * @param {string} what
 */
export function wholeNumber(text, what, { least = 0, most = Number.MAX_SAFE_INTEGER } = {}) {
  const digits = text.trim();
  if (!digits) return null;
  if (!/^(\d+|\d{1,3}([, ]\d{3})+)$/.test(digits)) {
    throw new Refusal({ message: `${what} must be a whole number, and '${digits}' is not` });
  }
  const number = Number(digits.replace(/\D/g, ""));
  if (number < least) throw new Refusal({ message: `${what} must be at least ${least}` });
  if (number > most) throw new Refusal({ message: `${what} must be at most ${most}` });
  return number;
}

/** @param {string} text */
export function seedOf(text) {
  if (/^(-?\d{1,100})?$/.test(text.trim())) return text.trim() || null;
  throw new Refusal({ message: "the seed must be a whole number, or blank" });
}
