// Errors, warnings, and passing remarks.

import { isAbort, Refusal } from "../lib/api.js";
import { box, button, el, show } from "../lib/dom.js";
import { capitalised } from "../lib/words.js";

const NOTICE_MILLISECONDS = 20_000;
const MOST_UNFOLDED = 3;

/**
 * A message may start with a file's name, whose case is not ours to change.
 * @param {string} message
 */
function sentence(message) {
  const text = /^\S*[._]\w/.test(message) ? message : capitalised(message);
  return /[.?!]$|\n/.test(text) ? text : `${text}.`;
}

/**
 * @param {{ message: string, hint?: string, marks?: { line: number }[] }} problem
 * @param {"error" | "warning"} kind
 */
export function problemBox({ message, hint = "", marks = [] }, kind = "error") {
  const place = marks[0] ? `, line ${marks[0].line}` : "";
  return el(
    "div",
    { class: `problem ${kind}`, role: kind === "error" ? "alert" : null },
    el("strong", {}, `${kind === "error" ? "Problem" : "Note"}${place}: `),
    sentence(message),
    hint && box("hint", hint),
  );
}

/** @param {import("redouble-api").Problem[]} warnings */
export function warningList(warnings) {
  const boxes = warnings.map((each) => problemBox(each, "warning"));
  const more = boxes.splice(MOST_UNFOLDED);
  const summary = el("summary", {}, `${more.length} more`);
  return more.length ? [...boxes, el("details", {}, summary, more)] : boxes;
}

/**
 * For a `catch`. A request that was aborted is no fault, and shows nothing.
 * @param {HTMLElement} container
 * @param {unknown} error
 */
export function showFailure(container, error) {
  if (isAbort(error)) return;
  if (!(error instanceof Refusal)) reportError(error);
  const unexpected = { message: `this page has failed (${error}). Please reload it` };
  show(container, problemBox(error instanceof Refusal ? error : unexpected));
}

/** @param {import("../lib/dom.js").Child} content */
export function notify(content, { stays = false } = {}) {
  const close = () => notice.remove();
  const notice = box(
    "notice",
    box("row", content),
    button("×", close, { "aria-label": "Dismiss" }),
  );
  if (!stays) setTimeout(close, NOTICE_MILLISECONDS);
  document.getElementById("notices")?.replaceChildren(notice);
}

/**
 * Gives a function that overwrites entries of a form, and offers to put them back.
 * @template {object} T
 * @param {T} state
 * @param {() => void} redraw
 */
export function replacer(state, redraw) {
  /** @type {(changes: Partial<T>, notice: string, options?: { stays?: boolean, offer?: string }) => void} */
  const replace = (changes, notice, { stays = false, offer = "Undo" } = {}) => {
    const before = structuredClone(state);
    const after = { ...state, ...structuredClone(changes) };
    // As after a double click, whose Undo would bring nothing back.
    if (JSON.stringify(before) === JSON.stringify(after)) return;
    Object.assign(state, after);
    redraw();
    const opposite = offer === "Undo" ? "Redo" : "Undo";
    const putBack = () => replace(before, `${offer}ne.`, { offer: opposite });
    notify([notice, button(offer, putBack)], { stays });
  };
  return replace;
}

/**
 * For an action with no place of its own for errors.
 * @param {() => unknown} action
 */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    const place = box("");
    showFailure(place, error);
    if (place.firstChild) notify(place);
  }
}
