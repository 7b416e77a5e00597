// Chooses the boards and the seat for a game.

import { order } from "../generator/form.js";
import { get, Refusal } from "../lib/api.js";
import { box, button, el, show } from "../lib/dom.js";
import { fileButton, fileOf } from "../lib/files.js";
import { controlsFor, field, NUMERIC, SEAT_CHOICES, seedOf, wholeNumber } from "../parts/fields.js";
import { attempt } from "../parts/notices.js";
import { chosenSystems, systemChooser } from "../parts/system-chooser.js";

/** @import { NewGame, Upload } from "redouble-api" */

export const PREFERENCES = {
  blank: {
    seat: /** @type {import("../lib/bridge.js").Seat} */ ("S"),
    scoring: /** @type {"imps" | "matchpoints"} */ ("imps"),
    count: "8",
    pace: "steady",
  },
  rules: { seat: /^[NESW]$/, scoring: /^(imps|matchpoints)$/ },
};

/**
 * @param {typeof PREFERENCES.blank} preferences
 * @param {() => void} save
 * @param {(order: () => NewGame) => void} onStart
 */
export function lobby(preferences, save, onStart) {
  const choice = { source: "random", seed: "" };
  /** @type {Map<string, string>} */
  const lessons = new Map();
  /** @type {Upload | null} */
  let file = null;
  const [own, common] = [controlsFor(choice, drawDetails), controlsFor(preferences, save)];
  const sources = own.select("source", [
    ["random", "Random deals"],
    ["generator", "The generator's set-up"],
    ["file", "A file"],
  ]);
  const details = box("row ends");

  /** @param {Upload} chosen */
  function useFile(chosen) {
    file = chosen;
    choice.source = sources.value = "file";
    drawDetails();
  }

  function drawDetails() {
    const chooser = fileButton("Choose a file…", (chosen) =>
      attempt(async () => useFile(await fileOf(chosen))),
    );
    const dealing = [
      field("How many", common.text("count", { ...NUMERIC, size: 6 })),
      field(
        "Seed",
        controlsFor(choice, save).text("seed", { placeholder: "New each time", size: 13 }),
      ),
    ];
    if (choice.source === "file")
      show(details, chooser, el("b", { class: "file-name" }, file?.name));
    else show(details, choice.source !== "generator" && dealing);
  }

  /** @returns {NewGame} */
  function newGame() {
    const table = { seat: preferences.seat, scoring: preferences.scoring, ...chosenSystems() };
    if (choice.source === "generator") return { ...order(), ...table };
    if (choice.source === "file") {
      if (!file) throw new Refusal({ message: "choose a file of boards first" });
      return { file, ...table };
    }
    const count = wholeNumber(preferences.count, "the number of boards", { least: 1 });
    return {
      script: lessons.get(choice.source) ?? "",
      count,
      seed: seedOf(choice.seed),
      ...table,
    };
  }

  attempt(async () => {
    const scripts = (await get("/api/examples")).filter(({ text }) => /^title /m.test(text));
    for (const { name, text } of scripts) lessons.set(name, text);
    const options = scripts.map(({ name, title }) => el("option", { value: name }, title));
    sources.append(el("optgroup", { label: "Lessons, for South" }, options));
  });
  drawDetails();
  const scoring = common.select("scoring", [
    ["imps", "IMPs"],
    ["matchpoints", "Matchpoints"],
  ]);
  const node = box(
    "panel lobby",
    el("h2", {}, "Bid and play with three robots"),
    el("p", {}, "They bid by the system below, and see only their own cards. So do you."),
    box(
      "row ends",
      field("Boards", sources, "field grows"),
      field("Your seat", common.select("seat", SEAT_CHOICES)),
      field("Robots play for", scoring),
    ),
    details,
    systemChooser(),
    button("Start", () => onStart(newGame), { class: "button primary" }),
  );
  return { node, useFile };
}
