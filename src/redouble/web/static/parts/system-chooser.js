// The two sides' convention cards. Every screen that bids or reads an auction shares them.

import { get, latestOnly, post } from "../lib/api.js";
import { box, button, el, show } from "../lib/dom.js";
import { remembered } from "../lib/saving.js";
import { callText, spelt } from "../lib/words.js";
import { controlsFor, field } from "./fields.js";
import { showFailure } from "./notices.js";

/** @import { Convention, ConventionCard, Offer } from "redouble-api" */

// Each is a card on one line. `eastWest` is blank if they play the same.
const FORM = { blank: { system: "standard", eastWest: "" }, rules: {} };

/** @type {ReturnType<typeof remembered<typeof FORM.blank>> | undefined} */
let kept;
/** @type {(() => void)[]} */
const listeners = [];

function cards() {
  kept ??= remembered("systems", FORM);
  return kept;
}

/** As a request names them. */
export function chosenSystems() {
  const { system, eastWest } = cards().state;
  return { system, east_west: eastWest || null };
}

/** @param {{ system: string, east_west: string | null }} systems */
export function systemsText({ system, east_west }) {
  return east_west && east_west !== system ? `N-S ${system}; E-W ${east_west}` : system;
}

/** @param {() => void} onChange Also called for a change on another screen. */
export function systemChooser(onChange = () => {}) {
  const { state, save } = cards();
  const editing = { side: /** @type {"system" | "eastWest"} */ ("system") };
  const [chosen, form, fault] = [el("b", { class: "breaks" }), box("stack"), box("")];
  const sides = controlsFor(editing, () => load()).switcher("side", "Side", [
    ["system", "North-South"],
    ["eastWest", "East-West"],
  ]);
  const same = button("East-West play the same", () => store("eastWest", ""));
  const shared = el(
    "span",
    { class: "quiet" },
    "East-West play the same, until you change theirs.",
  );
  const node = el(
    "details",
    { class: "panel system-chooser", ontoggle: () => load() },
    el("summary", {}, "Bidding system: ", chosen),
    box("stack", box("row", sides, button("Back to standard", reset), same, shared), fault, form),
  );
  const nextSignal = latestOnly();
  /** @type {Offer | undefined} */
  let offer;
  let [shownName, changing] = ["", Promise.resolve()];
  const current = () => state[editing.side] || state.system;

  /** @type {(side: typeof editing.side, name: string) => void} */
  function store(side, name) {
    state[side] = name;
    save();
    for (const listener of listeners) listener();
  }

  function reset() {
    state.eastWest = "";
    store("system", FORM.blank.system);
  }

  /**
   * The server knows what else a change switches. Quick clicks wait their turn, so none is lost.
   * @param {string} change
   * @param {string} [system] In place of the card so far.
   */
  function apply(change, system) {
    const { side } = editing;
    changing = changing.then(async () => {
      try {
        const asked = { system: system ?? (state[side] || state.system), change };
        const card = await post("/api/card", asked);
        if (side === editing.side) draw(card);
        store(side, card.name);
      } catch (error) {
        shownName = "";
        await load();
        showFailure(fault, error);
      }
    });
  }

  async function load() {
    chosen.textContent = systemsText(chosenSystems());
    [same.hidden, shared.hidden] = [!state.eastWest, Boolean(state.eastWest)];
    const signal = nextSignal();
    if (!node.open || current() === shownName) return;
    try {
      offer ??= await get("/api/conventions", { signal });
      draw(await post("/api/card", { system: current() }, { signal }));
    } catch (error) {
      showFailure(fault, error);
    }
  }

  /** @param {ConventionCard} card */
  function draw(card) {
    if (!offer) return;
    shownName = card.name;
    const choice = { system: card.system, notrump: card.notrump.join("-") };
    const system = controlsFor(choice, () => apply("", choice.system)).select(
      "system",
      Object.entries(offer.systems),
    );
    const notrump = controlsFor(choice, () => apply(`notrump ${choice.notrump}`)).select(
      "notrump",
      offer.notrump_ranges.map((ends) => [ends.join("-"), ends.join("–")]),
    );
    [system.dataset.key, notrump.dataset.key] = ["system", "notrump"];
    const openings = Object.entries(card.openings).map(([call, meaning]) =>
      el("li", {}, el("b", {}, callText(call)), el("span", {}, spelt(meaning))),
    );
    const switches = offer.conventions
      .toSorted((a, b) => a.title.localeCompare(b.title))
      .map((each) => conventionSwitch(each, card));
    show(fault);
    show(
      form,
      box("row", field("System", system, "field grows"), field("1NT opening", notrump)),
      el("div", { class: "conventions", role: "group", "aria-label": "Conventions" }, switches),
      el("h3", {}, "Openings"),
      el("ul", { class: "openings", "aria-label": "Openings" }, openings),
    );
  }

  /** @type {(convention: Convention, card: ConventionCard) => HTMLElement} */
  function conventionSwitch({ name, title, summary, not_for }, card) {
    const refusal = not_for[card.system];
    const input = el("input", {
      type: "checkbox",
      checked: card.conventions.some((each) => each.name === name),
      disabled: Boolean(refusal),
      "data-key": name,
    });
    input.addEventListener("change", () => apply(input.checked ? name : `no ${name}`));
    const note = box("quiet", spelt(refusal ? `Not for this system: ${refusal}` : summary));
    return box("", el("label", { class: "check" }, input, title), note);
  }

  listeners.push(load, onChange);
  load();
  return node;
}
