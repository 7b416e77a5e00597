// One seat of the generator: its cards, its summary card and its ranges.

import { HAND_SIZE, points, SEAT_NAMES } from "../lib/bridge.js";
import { box, button, el, show } from "../lib/dom.js";
import { suited } from "../lib/words.js";
import { heldCards } from "../parts/cards.js";
import { controlsFor, NUMERIC } from "../parts/fields.js";
import { inForce, RANGE_NAMES, state } from "./form.js";

/** @import { Seat } from "../lib/bridge.js" */

const LABELS = {
  spades: "♠",
  hearts: "♥",
  diamonds: "♦",
  clubs: "♣",
  hcp: "HCP",
  distribution: "Dist",
};

/** @param {{ min: string, max: string }} range */
function rangeText(range) {
  const [min, max] = [range.min.trim(), range.max.trim()];
  if (!max) return Number(min) === 0 ? "any" : `${min}+`;
  return (min || "0") === max ? max : `${min || 0}–${max}`;
}

/** @param {Seat} seat */
function summaryCard(seat) {
  const { cards, wildcards, ranges } = inForce(seat);
  const lines = Object.entries(LABELS).map(([name, label], place) => {
    const ranged = ranges.find((each) => each === name);
    const range = ranged ? state.seats[seat][ranged] : { min: "", max: "" };
    // What the cards already give is a least, too.
    const inSuit = [...cards, ...wildcards].filter((card) => card[0] === "SHDC"[place]).length;
    const held = name === "hcp" ? points(cards) : inSuit;
    const raises = held > Number(range.min) && (!range.max || held <= Number(range.max));
    const isWhole = cards.length === HAND_SIZE && name !== "distribution";
    const text = isWhole
      ? String(held)
      : rangeText(raises ? { min: String(held), max: range.max } : range);
    return el(
      "div",
      { class: text === "any" ? "quiet" : "set" },
      el("span", {}, suited(label)),
      " ",
      text,
    );
  });
  const label = `${SEAT_NAMES[seat]}'s summary`;
  return el("div", { class: "summary", role: "group", "aria-label": label }, lines);
}

/**
 * @param {Seat} seat
 * @param {{ onChoose: () => void, onCards: () => void, onRanges: () => void }} listeners
 */
export function seatPanel(seat, { onChoose, onCards, onRanges }) {
  const name = SEAT_NAMES[seat];
  const [held, summary] = [box("held-place"), box("summary-place")];
  const status = el("span", { class: "status", "aria-hidden": true });
  const chooser = button([el("b", {}, name), status], onChoose, { class: "chooser" });
  const onType = () => {
    show(summary, summaryCard(seat));
    onRanges();
  };
  const ranges = inForce(seat).ranges.map((range) => {
    const { text } = controlsFor(state.seats[seat][range], onType);
    const what = `${name}'s ${RANGE_NAMES[range]}`;
    return el(
      "div",
      { class: "range", title: what },
      el("span", { "aria-hidden": true }, suited(LABELS[range])),
      text("min", { ...NUMERIC, placeholder: "min", "aria-label": `${what}, at least` }),
      text("max", { ...NUMERIC, placeholder: "max", "aria-label": `${what}, at most` }),
    );
  });
  const node = el(
    "div",
    { class: `seat seat-${seat.toLowerCase()}`, oninput: onChoose, onpointerdown: onChoose },
    chooser,
    held,
    summary,
    box("ranges", ranges),
  );
  return {
    node,
    /** @param {boolean} isChosen */
    mark(isChosen) {
      const { cards, wildcards } = inForce(seat);
      const count = `${cards.length + wildcards.length} of 13`;
      node.classList.toggle("chosen", isChosen);
      chooser.ariaPressed = String(isChosen);
      status.textContent = isChosen ? `◀ gets the cards · ${count}` : count;
    },
    drawCards() {
      show(held, heldCards(`${name}'s`, inForce(seat), onCards));
      show(summary, summaryCard(seat));
    },
  };
}
