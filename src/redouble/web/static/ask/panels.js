// The three parts of a question: the hand, the auction, and what is asked.

import { latestOnly, pause, post } from "../lib/api.js";
import { HAND_SIZE, legalCalls, points } from "../lib/bridge.js";
import { box, button, el, show } from "../lib/dom.js";
import { auctionGrid, biddingBox, meaningList } from "../parts/auction.js";
import { deck, heldCards } from "../parts/cards.js";
import {
  controlsFor,
  field,
  NUMERIC,
  SEAT_CHOICES,
  VULNERABILITY_CHOICES,
} from "../parts/fields.js";
import { handEntry } from "../parts/hand-entry.js";
import { notify, showFailure } from "../parts/notices.js";
import { chosenSystems } from "../parts/system-chooser.js";

/** @typedef {(state: import("./form.js").State, onChange: () => void) => HTMLElement} Panel */

const SETTLING_MILLISECONDS = 300;

/**
 * @param {import("./form.js").State} state
 * @param {() => void} onChange
 */
export function handPanel(state, onChange) {
  const [decks, hand] = [box("centre"), box("seat chosen")];
  const entry = handEntry((cards) => {
    state.cards = cards;
    changed();
  });

  /** @param {string} card */
  function pick(card) {
    const { cards } = state;
    if (cards.includes(card)) cards.splice(cards.indexOf(card), 1);
    else if (cards.length < HAND_SIZE) cards.push(card);
    else return notify("Your hand has 13 cards. Return one first.");
    changed();
  }

  function draw() {
    const { cards } = state;
    const status = el("span", { class: "status" }, `${cards.length} of 13 · ${points(cards)} HCP`);
    show(
      decks,
      el("p", { class: "prompt" }, "Pick your 13 cards."),
      deck((card) => (cards.includes(card) ? "you" : undefined), pick),
    );
    show(hand, box("chooser", el("b", {}, "Your hand"), status), heldCards("Your", state, changed));
    entry.mirror(cards);
  }

  function changed() {
    draw();
    onChange();
  }

  draw();
  return { node: box("stack", box("pairing felt", decks, hand), entry.node), check: entry.check };
}

/** @type {Panel} */
export function auctionPanel(state, onChange) {
  const [bidding, grid, meanings, nextSignal] = [box("stack"), box(""), box(""), latestOnly()];

  /** @param {string[]} calls */
  function set(calls) {
    state.auction = calls;
    changed();
  }

  /** @param {AbortSignal} signal */
  async function explain(signal) {
    const { auction, dealer, vulnerability } = state;
    show(meanings, meaningList(dealer, auction, []));
    if (!auction.length) return;
    await pause(SETTLING_MILLISECONDS, signal);
    const bidding = { auction, dealer, vulnerability, ...chosenSystems() };
    const { calls } = await post("/api/explain", bidding, { signal });
    show(meanings, meaningList(dealer, auction, calls));
  }

  function draw() {
    const { auction } = state;
    const legal = legalCalls(auction);
    const passedOut = [...auction];
    while (legalCalls(passedOut).length) passedOut.push("P");
    /** @type {(label: string, calls: string[]) => HTMLElement} */
    const step = (label, calls) =>
      button(label, () => set(calls), {
        class: "button small",
        disabled: calls.length === auction.length,
        "data-key": label,
      });
    show(
      bidding,
      biddingBox(legal, (call) => set([...auction, call])),
      box(
        "row",
        step("All pass", passedOut),
        step("Undo call", auction.slice(0, -1)),
        step("No calls", []),
      ),
    );
    show(
      grid,
      auctionGrid(
        state,
        auction.map((call) => ({ call })),
        legal.length > 0,
      ),
    );
    explain(nextSignal()).catch((error) => showFailure(meanings, error));
  }

  function changed() {
    draw();
    onChange();
  }

  const { select } = controlsFor(state, changed);
  const terms = box(
    "row",
    field("Dealer", select("dealer", SEAT_CHOICES), "field grows"),
    field("Vulnerable", select("vulnerability", VULNERABILITY_CHOICES), "field grows"),
  );
  draw();
  return box("panel", terms, bidding, box("", grid, meanings));
}

/** @type {Panel} */
export function settingsPanel(state, onChange) {
  const { text, select } = controlsFor(state, onChange);
  /** @type {import("../parts/fields.js").Choices} */
  const both = [
    ["imps", "IMPs"],
    ["matchpoints", "Matchpoints"],
  ];
  const options = el("textarea", { rows: 2, spellcheck: "false", class: "code" }, state.options);
  options.placeholder = "pass, 2NT, play 3NT\ninvite: 3NT if hcp(partner) >= 16 else 2NT";
  options.addEventListener("input", () => {
    state.options = options.value;
    onChange();
  });
  const isLead = state.question === "lead";
  const scoring = isLead
    ? select("leadScoring", [...both, ["defeats", "Beating it"], ["tricks", "Tricks"]])
    : select("contractScoring", [...both, ["total", "Total points"]]);
  const where = text("where", { placeholder: "hearts(partner) >= 3", class: "code" });
  const reading = select("reading", [
    ["", "With room for any system"],
    ["named", "By the system above"],
    ["exact", "Exactly by its book"],
  ]);
  return box(
    "stack",
    !isLead &&
      field(
        "Calls or contracts to compare, with commas between. A strategy has its own line",
        options,
      ),
    box(
      "row ends",
      field("Scoring", scoring),
      isLead
        ? field(
            "Contract, if no auction",
            text("contract", {
              placeholder: "3NT by South",
              size: 16,
              disabled: state.auction.length > 0,
            }),
          )
        : field(
            "Your seat",
            select("seat", [["", "Next to call"], ["opening", "Dealer, to open"], ...SEAT_CHOICES]),
          ),
      field("Most deals", text("samples", { ...NUMERIC, size: 7 })),
      field("Seed", text("seed", { placeholder: "Any", size: 6 })),
      field("Also known (optional)", where, "field grows"),
    ),
    box(
      "row ends",
      field("Read the calls", reading),
      field(
        "Explanations (optional)",
        text("explain", { placeholder: "1NT=12-14; 2C=5+ hearts" }),
        "field grows",
      ),
      !isLead &&
        field(
          "In place of the cards (optional)",
          text("anyHand", { placeholder: "any flat 9" }),
          "field grows",
        ),
    ),
  );
}
