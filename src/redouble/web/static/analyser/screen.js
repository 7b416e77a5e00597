// The probability analyser: beside South's hand, how often has North these cards?

import { latestOnly, post, Refusal } from "../lib/api.js";
import { HAND_SIZE, handText } from "../lib/bridge.js";
import { box, button, el, show } from "../lib/dom.js";
import { remembered } from "../lib/saving.js";
import { counted } from "../lib/words.js";
import { activity } from "../parts/activity.js";
import { CARD, deck, heldCards, WILDCARD, wildcardDeck } from "../parts/cards.js";
import { controlsFor, field, NUMERIC, seedOf, wholeNumber } from "../parts/fields.js";
import { handEntry } from "../parts/hand-entry.js";
import { notify, replacer, showFailure } from "../parts/notices.js";
import { exactAnswer, simulatedAnswer } from "./answers.js";

/** @import { Odds, Simulated } from "redouble-api" */

const none = () => /** @type {string[]} */ ([]);
const FORM = {
  blank: {
    south: { cards: none() },
    north: { cards: none(), wildcards: none() },
    runs: "1,000,000",
    seed: "",
  },
  rules: { cards: CARD, wildcards: WILDCARD },
};

export function analyserScreen() {
  const { state, save } = remembered("analyser", FORM);
  const [northPlace, decks, southPlace] = [box("seat"), box("centre"), box("seat")];
  const exactPlace = el("div", { role: "status", "aria-label": "Exact answer" });
  const simulatedPlace = el("div", { role: "group", "aria-label": "Simulated answer" });
  const [work, nextCount] = [activity("run"), latestOnly()];
  const simulateButton = button("Simulate", simulate, { class: "button primary" });
  const entry = handEntry((cards) => {
    state.south.cards = cards;
    state.north.cards = state.north.cards.filter((card) => !cards.includes(card));
    changed();
  });
  /** @type {Odds | null} */
  let exact = null;

  const missing = () => HAND_SIZE - state.south.cards.length;
  const northSize = () => state.north.cards.length + state.north.wildcards.length;
  const question = () => ({ south: handText(state.south.cards), north: state.north });

  /** @param {string} card */
  function ownerOf(card) {
    if (state.south.cards.includes(card)) return "S";
    return state.north.cards.includes(card) ? "N" : undefined;
  }

  /** @type {(card: string, pile: "cards" | "wildcards") => void} */
  function pick(card, pile) {
    const owner = ownerOf(card);
    const { cards } = owner === "S" ? state.south : state.north;
    if (owner) cards.splice(cards.indexOf(card), 1);
    else if (missing()) state.south.cards.push(card);
    else if (northSize() < HAND_SIZE) state.north[pile].push(card);
    else return notify("North has 13 cards. Return one first.");
    changed();
  }

  function changed() {
    save();
    const prompt = missing()
      ? `Step 1. Pick South's hand: ${counted(missing(), "card")} to go.`
      : "Step 2. Pick cards and wildcards for North. The rest may be anything.";
    show(
      decks,
      el("p", { class: "prompt" }, prompt),
      deck(ownerOf, (card) => pick(card, "cards")),
      !missing() && wildcardDeck((card) => pick(card, "wildcards")),
    );
    drawSeat(northPlace, "North", state.north, !missing());
    drawSeat(southPlace, "South", state.south, missing() > 0);
    entry.mirror(state.south.cards);
    work.stop();
    show(simulatedPlace);
    count(nextCount());
  }

  /** @type {(place: HTMLElement, name: string, hand: Parameters<typeof heldCards>[1], isChosen: boolean) => void} */
  function drawSeat(place, name, hand, isChosen) {
    const size = `${hand.cards.length + (hand.wildcards?.length ?? 0)} of 13`;
    const status = el("span", { class: "status" }, isChosen ? `◀ gets the cards · ${size}` : size);
    place.classList.toggle("chosen", isChosen);
    show(place, box("chooser", el("b", {}, name), status), heldCards(`${name}'s`, hand, changed));
  }

  /** @param {AbortSignal} signal */
  async function count(signal) {
    exact = null;
    simulateButton.disabled = missing() > 0 || !northSize();
    const waiting = simulateButton.disabled
      ? "Pick South's 13 cards, and some for North."
      : "Counting…";
    show(exactPlace, el("p", { class: "quiet" }, waiting));
    if (simulateButton.disabled) return;
    try {
      exact = await post("/api/analyse", question(), { signal });
      show(exactPlace, exactAnswer(exact));
    } catch (error) {
      showFailure(exactPlace, error);
    }
  }

  async function simulate() {
    /** @type {Simulated | null} */
    let soFar = null;
    show(simulatedPlace);
    const ending = await work.run("Dealing", async (signal, advance) => {
      entry.check();
      const runs = wholeNumber(state.runs, "the number of runs", { least: 1 });
      if (runs === null) throw new Refusal({ message: "say how many runs to make" });
      const asked = { ...question(), runs, seed: seedOf(state.seed) };
      const result = await post("/api/simulate", asked, {
        signal,
        onProgress(news) {
          advance(news);
          soFar = news.partial;
          if (soFar) show(simulatedPlace, simulatedAnswer(soFar, exact, " so far"));
        },
      });
      show(simulatedPlace, simulatedAnswer(result, exact, ""));
    });
    if (soFar && (ending === "cancelled" || ending === "failed")) {
      show(simulatedPlace, simulatedAnswer(soFar, exact, ", stopped early"));
    }
  }

  const { south, north } = FORM.blank;
  const clear = () => replacer(state, changed)({ south, north }, "Cleared.");
  const { text } = controlsFor(state, save);
  const settings = box(
    "row ends",
    field("Runs", text("runs", { ...NUMERIC, size: 11 })),
    field("Seed", text("seed", { placeholder: "Any", size: 5 })),
    simulateButton,
  );
  changed();
  const node = box(
    "beside",
    box(
      "stack",
      box("pairing felt", northPlace, decks, southPlace),
      box("row ends", box("grows", entry.node), button("Clear", clear)),
    ),
    box(
      "aside",
      box("panel", el("h2", {}, "Exact chance that North has it"), exactPlace),
      box("panel", el("h2", {}, "Simulation"), settings, work.node, simulatedPlace),
    ),
  );
  return { node };
}
