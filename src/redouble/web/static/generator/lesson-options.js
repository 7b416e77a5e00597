// How the deals are put on boards.

import { box, button, el, show } from "../lib/dom.js";
import {
  controlsFor,
  field,
  NUMERIC,
  SEAT_CHOICES,
  VULNERABILITY_CHOICES,
} from "../parts/fields.js";
import { BLANK_QUOTA, runsOwnScript, state } from "./form.js";

/** @type {import("../parts/fields.js").Choices} */
const ROTATIONS = [
  ["none", "No"],
  ["rotate", "Round the table, with the dealer"],
  ["alternate", "Between two partners"],
];

/**
 * @param {() => void} onChange
 * @param {() => void} onMix When a kind is added or removed.
 */
export function lessonOptions(onChange, onMix) {
  const { text, select } = controlsFor(state, onChange);
  const inScript = runsOwnScript();
  const ofSetup = [
    field("Title", text("title", { maxlength: 200 }), "field grows"),
    field("Dealer", select("dealer", [["", "By board number"], ...SEAT_CHOICES])),
    field(
      "Vulnerable",
      select("vulnerability", [["", "By board number"], ...VULNERABILITY_CHOICES]),
    ),
    field("First board", text("firstBoard", { ...NUMERIC, size: 5 })),
  ];
  const help = inScript
    ? "The script's title, dealer, vulnerable and startboard lines set the rest."
    : "To turn the hands, name as dealer the seat that is to speak first.";
  return el(
    "section",
    { class: "panel", "aria-label": "Lesson options" },
    el("h2", {}, "Lesson options"),
    box(
      "row ends",
      !inScript && ofSetup,
      field("Turn the hands", select("rotation", ROTATIONS)),
      field("Seed", text("seed", { placeholder: "New each time", size: 13 }), "field unprinted"),
    ),
    el("p", { class: "quiet" }, `${help} The same seed deals the same boards again.`),
    mix(onChange, onMix),
  );
}

/** @type {(onChange: () => void, onMix: () => void) => HTMLElement} */
function mix(onChange, onMix) {
  const node = box("mix");
  /** @param {() => void} change */
  const alter = (change) => {
    change();
    draw();
    onMix();
  };
  function draw() {
    const rows = state.quotas.map((quota, n) => {
      const { text } = controlsFor(quota, onChange);
      const example = { placeholder: '"Long hearts" hearts(north) >= 5', class: "code" };
      return box(
        "row ends",
        field(`Boards of kind ${n + 1}`, text("share", { ...NUMERIC, size: 5 })),
        field(`Condition of kind ${n + 1}`, text("condition", example), "field grows"),
        button("Remove", () => alter(() => state.quotas.splice(n, 1)), { "data-key": `out ${n}` }),
      );
    });
    const add = () => alter(() => state.quotas.push({ ...BLANK_QUOTA }));
    const label = rows.length ? "Add another kind" : "Mix several kinds of deal";
    show(node, rows, button(label, add, { class: "button small", "data-key": "add" }));
  }
  draw();
  return node;
}
