// Quicker ways to a whole hand than thirteen clicks.

import { post, Refusal } from "../lib/api.js";
import { cardsOf, HAND_SIZE, handsOf, handText, PACK } from "../lib/bridge.js";
import { box, button, el, show } from "../lib/dom.js";
import { cardName } from "../lib/words.js";
import { field } from "./fields.js";
import { showFailure } from "./notices.js";

const EXAMPLE = "AKQ2.J93.T84.Q76";

/** @param {string} text */
function typedCards(text) {
  const plain = text
    .toUpperCase()
    .replaceAll("10", "T")
    .replaceAll(/[\ufe0e\ufe0f]/gu, "")
    .trim();
  const labelled = /^[S♠]:?(.*)[H♥]:?(.*)[D♦]:?(.*)[C♣]:?(.*)$/.exec(plain)?.slice(1);
  const suits = labelled ?? plain.split(plain.includes(".") ? "." : /[\s,]+/);
  const cards = cardsOf(suits.map((ranks) => ranks.replace(/[-–—\s,.]/g, "")).join("."));
  if (suits.length !== 4 || cards.some((card) => !PACK.includes(card))) {
    throw new Refusal({ message: `type four suits from spades to clubs, such as ${EXAMPLE}` });
  }
  const twice = cards.find((card, place) => cards.indexOf(card) !== place);
  if (twice) throw new Refusal({ message: `the ${cardName(twice)} is there twice` });
  if (cards.length !== HAND_SIZE) {
    throw new Refusal({ message: `the typed hand has ${cards.length} cards, and a hand has 13` });
  }
  return cards;
}

async function randomHand() {
  const { boards } = await post("/api/deal", { script: "", count: 1 });
  return handsOf(boards[0]?.deal ?? "").S;
}

/** @param {(cards: string[]) => void} onHand */
export function handEntry(onHand) {
  const input = el("input", { placeholder: EXAMPLE, autocomplete: "off", spellcheck: "false" });
  const fault = box("");
  let [isTyping, isFaulty] = [false, false];

  /** Throws if what is typed is not the hand in force. */
  function check() {
    if (isFaulty) typedCards(input.value);
  }

  // At once: a redraw on leaving the box would swallow the click that left it.
  input.addEventListener("input", () => {
    let cards;
    try {
      cards = typedCards(input.value);
    } catch {
      isFaulty = input.value.trim() !== "";
      return;
    }
    isTyping = true;
    onHand(cards);
    isTyping = false;
  });
  input.addEventListener("change", () => {
    try {
      check();
    } catch (error) {
      showFailure(fault, error);
    }
  });
  const deal = () => randomHand().then(onHand, (error) => showFailure(fault, error));
  const row = box(
    "row ends",
    field("Or type the hand", input, "field grows"),
    button("Random hand", deal),
  );
  return {
    node: box("hand-entry", row, fault),
    check,
    /** @param {string[]} cards */
    mirror(cards) {
      if (!isTyping) input.value = cards.length ? handText(cards) : "";
      isFaulty = false;
      show(fault);
    },
  };
}
