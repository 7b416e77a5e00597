// The script tab: the set-up as a script, or a script of the user's own.

import { get, post } from "../lib/api.js";
import { box, button, el, show } from "../lib/dom.js";
import { fileButton, save, textOf } from "../lib/files.js";
import { attempt, notify } from "../parts/notices.js";
import { setup, state } from "./form.js";
import { scriptEditor } from "./script-editor.js";

/** @import { Problem } from "redouble-api" */

/**
 * @param {(isFirst: boolean) => void} onEdit
 * @param {() => void} redraw
 * @param {(changes: Partial<typeof state>, notice: string) => void} replace
 */
export function scriptTab(onEdit, redraw, replace) {
  const [whose, places] = [box("row"), box("row")];
  const editor = scriptEditor((text) => {
    const isFirst = !state.hasOwnScript;
    const older = isFirst && state.script;
    Object.assign(state, { hasOwnScript: true, script: text });
    if (older) {
      const back = button("Get it back", () => open(older, "your earlier script"));
      notify(["This takes the place of your earlier script.", back], { stays: true });
    }
    show(places);
    if (isFirst) sayWhose();
    onEdit(isFirst);
  });
  const examples = el("div", {
    class: "row",
    role: "group",
    "aria-label": "Examples",
    hidden: true,
  });
  const opener = button("Examples", () => attempt(toggleExamples), {
    "aria-expanded": false,
    "data-key": "examples",
  });

  /** @type {(text: string, name: string) => void} */
  function open(text, name) {
    const script = text.replace(/\r\n?/g, "\n");
    replace({ hasOwnScript: true, script, scriptCount: "", quotas: [] }, `Opened ${name}.`);
  }

  /** @param {File} file */
  function openFile(file) {
    attempt(async () => open(await textOf(file), file.name));
  }

  function sayWhose() {
    const isOwn = state.hasOwnScript;
    const text = isOwn
      ? "This script is your own, and the Cards tab has no effect on it."
      : "This is the set-up of the Cards tab, as a Dealer script. Edit it to make it your own.";
    const label = isOwn ? "Show the set-up's script" : "Back to my script";
    const swap = () => {
      state.hasOwnScript = !isOwn;
      redraw();
    };
    const other = button(label, swap, { class: "button small", "data-key": "whose" });
    show(whose, el("p", { class: "quiet" }, text), (isOwn || state.script !== "") && other);
  }

  async function toggleExamples() {
    const scripts = (await get("/api/examples")).filter(({ kind }) => kind === "script");
    const choices = scripts.map(({ title, text }) =>
      button(title, () => open(text, title), { class: "button small", "data-key": "examples" }),
    );
    show(examples, choices);
    examples.hidden = !examples.hidden;
    opener.ariaExpanded = String(!examples.hidden);
  }

  editor.node.addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    openFile(file);
  });
  editor.write(state.hasOwnScript ? state.script : "");
  sayWhose();
  const tools = box(
    "row",
    opener,
    fileButton("Open a script…", openFile),
    button("Save the script", () => save("script.dl", editor.text())),
  );
  return {
    node: box("panel", tools, examples, whose, editor.node, places),
    text: editor.text,
    /** @param {AbortSignal} signal */
    async writeSetup(signal) {
      if (state.hasOwnScript) return;
      const { script } = await post("/api/script", setup(), { signal });
      const isPartial = state.quotas.length > 0 || state.rotation !== "none";
      const note = "# A script cannot hold the lesson's mix, or the turning of the hands.\n";
      editor.write((isPartial ? note : "") + script);
    },
    /** @type {(error: Problem | null, warnings: Problem[]) => void} */
    mark(error, warnings) {
      const faults = [
        ...(error?.marks ?? []).map((mark) => ({ ...mark, kind: /** @type {const} */ ("error") })),
        ...warnings
          .flatMap((warning) => warning.marks)
          .map((mark) => ({ ...mark, kind: /** @type {const} */ ("warning") })),
      ];
      editor.mark(faults);
      const byLine = faults.filter(({ line }, n) => faults.findIndex((f) => f.line === line) === n);
      const jumps = byLine.map((fault) =>
        button(`Go to line ${fault.line}`, () => editor.goTo(fault), { class: "button small" }),
      );
      show(places, jumps.slice(0, 8));
    },
  };
}
