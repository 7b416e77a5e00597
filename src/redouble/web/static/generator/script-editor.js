// A script's text box, with line numbers, and with faults marked in place.
//
// The text box is transparent. A copy of its text lies behind it, and bears the marks.

import { box, classes, el, show } from "../lib/dom.js";

/** @import { Mark } from "redouble-api" */
/** @typedef {Mark & { kind: "error" | "warning" }} Fault */

/**
 * @param {string} text
 * @param {number} number
 * @param {Fault[]} faults
 */
function markedLine(text, number, faults) {
  const here = faults.filter((fault) => fault.line <= number && number <= fault.end_line);
  if (!here.length) return box("line", text);
  // Columns count whole characters. The space is for a fault at the very end.
  const characters = [...`${text} `];
  const kinds = characters.map(() => "");
  for (const { line, column, end_line, end_column, kind } of here.toReversed()) {
    const start = line < number ? 0 : column - 1;
    kinds.fill(kind, start, end_line > number ? undefined : Math.max(end_column - 1, start + 1));
  }
  const starts = kinds.flatMap((kind, place) => (kind === kinds[place - 1] ? [] : [place]));
  const runs = starts.map((start, n) => {
    const run = characters.slice(start, starts[n + 1]).join("");
    return kinds[start] ? el("mark", { class: kinds[start] }, run) : run;
  });
  return box(classes("line", "faulty", here[0]?.kind), runs);
}

/** @param {(text: string) => void} onEdit */
export function scriptEditor(onEdit) {
  const copy = el("div", { class: "copy", "aria-hidden": true });
  const input = el("textarea", {
    "aria-label": "Script",
    wrap: "off",
    spellcheck: "false",
    autocapitalize: "off",
    autocorrect: "off",
  });

  /** @param {Fault[]} faults Errors first. */
  function mark(faults) {
    const lines = input.value.split("\n").map((line, n) => markedLine(line, n + 1, faults));
    // Too many for one call's arguments, in a long script.
    const sheet = box("sheet");
    for (const line of lines) sheet.append(line);
    show(copy, sheet);
    input.ariaInvalid = String(faults.some((fault) => fault.kind === "error"));
    follow();
  }

  function follow() {
    copy.scrollTo(input.scrollLeft, input.scrollTop);
  }

  input.addEventListener("scroll", follow);
  input.addEventListener("input", () => {
    mark([]);
    onEdit(input.value);
  });
  return {
    node: box("editor", copy, input),
    mark,
    text: () => input.value,
    /** @param {string} text */
    write(text) {
      if (input.value !== text) input.value = text;
      mark([]);
    },
    /** @param {Mark} place */
    goTo({ line, column }) {
      const lines = input.value.split("\n").slice(0, line);
      const last = [...(lines.pop() ?? "")].slice(0, column - 1).join("");
      const position = [...lines, last].join("\n").length;
      input.focus();
      input.setSelectionRange(position, position);
      input.scrollTop = (line - 4) * Number.parseFloat(getComputedStyle(input).lineHeight);
    },
  };
}
