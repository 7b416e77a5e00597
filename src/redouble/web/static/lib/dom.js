// Builds elements. Text is only ever added as text, never read as HTML.

/**
 * @typedef {Node | string | number | false | null | undefined} Leaf
 * @typedef {Leaf | Leaf[]} Child
 * @typedef {string | number | boolean | null | undefined | ((event: Event) => unknown)} Attribute
 */

/**
 * An attribute such as `onclick` is a listener.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, Attribute>} attributes
 * @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice(2), value);
    else if (value === null || value === undefined) continue;
    else if (typeof value !== "boolean" || name.startsWith("aria-")) {
      node.setAttribute(name, String(value));
    } else node.toggleAttribute(name, value);
  }
  node.append(...nodes(children));
  return node;
}

/** @param {Child[]} children */
function nodes(children) {
  return children
    .flat()
    .filter((child) => child || child === 0)
    .map((child) => (child instanceof Node ? child : String(child)));
}

/**
 * @param {string} classes
 * @param {Child[]} children
 */
export function box(classes, ...children) {
  return el("div", { class: classes }, ...children);
}

/**
 * @param {Child} label
 * @param {() => unknown} onclick
 * @param {Record<string, Attribute>} attributes
 */
export function button(label, onclick, attributes = {}) {
  return el("button", { type: "button", class: "button", onclick, ...attributes }, label);
}

/** @param {(string | false | null | undefined)[]} names */
export function classes(...names) {
  return names.filter(Boolean).join(" ");
}

/**
 * Replaces the content. The focus stays on the element with the same `data-key`.
 * @param {HTMLElement} container
 * @param {Child[]} children
 */
export function show(container, ...children) {
  const focused = document.activeElement;
  const key = container.contains(focused) && focused?.getAttribute("data-key");
  container.replaceChildren(...nodes(children));
  for (const group of container.querySelectorAll("[data-roving]")) {
    makeOneStop(group, group.querySelector("button:enabled"));
  }
  if (!key) return;
  const same = container.querySelector(`[data-key="${CSS.escape(key)}"]:enabled`);
  const next = same ?? container.querySelector("button:enabled");
  if (next instanceof HTMLElement) next.focus({ preventScroll: true });
}

/**
 * A `data-roving` group is one stop for Tab, and the arrow keys move inside it.
 * @param {Element} group
 * @param {EventTarget | null} stop
 */
function makeOneStop(group, stop) {
  for (const each of group.querySelectorAll("button")) each.tabIndex = each === stop ? 0 : -1;
}

/** @param {Event} event */
function rovingGroup({ target }) {
  return target instanceof HTMLButtonElement ? target.closest("[data-roving]") : null;
}

/**
 * @param {HTMLButtonElement[]} buttons
 * @param {HTMLButtonElement} from
 * @param {number} down 1 or -1
 */
function nearestInNextRow(buttons, from, down) {
  const here = from.getBoundingClientRect();
  return buttons
    .map((each) => ({ each, at: each.getBoundingClientRect() }))
    .filter(({ at }) => (at.top - here.top) * down > here.height / 2)
    .map(({ each, at }) => ({
      each,
      far: Math.hypot(at.left - here.left, 99 * (at.top - here.top)),
    }))
    .sort((a, b) => a.far - b.far)[0]?.each;
}

addEventListener("focusin", (event) => {
  const group = rovingGroup(event);
  if (group) makeOneStop(group, event.target);
});

addEventListener("keydown", (event) => {
  const [group, from] = [rovingGroup(event), event.target];
  if (!group || !(from instanceof HTMLButtonElement) || event.altKey || event.metaKey) return;
  const buttons = [...group.querySelectorAll("button")].filter((each) => !each.disabled);
  const place = buttons.indexOf(from);
  const moves = new Map([
    ["ArrowLeft", () => buttons[place - 1]],
    ["ArrowRight", () => buttons[place + 1]],
    ["ArrowUp", () => nearestInNextRow(buttons, from, -1)],
    ["ArrowDown", () => nearestInNextRow(buttons, from, 1)],
    ["Home", () => buttons[0]],
    ["End", () => buttons.at(-1)],
  ]);
  if (!moves.has(event.key)) return;
  event.preventDefault();
  moves.get(event.key)?.()?.focus();
});
