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
    throw new Refusal({ message: `that is ${cards.length} cards, and a hand has 13` });
  }
  return cards;
}

/** @param {(cards: string[]) => void} onHand */
export function handEntry(onHand) {
  const input = el("input", { placeholder: EXAMPLE, autocomplete: "off", spellcheck: "false" });
  const fault = box("");
  /** @param {() => string[] | Promise<string[]>} find */
  async function take(find) {
    try {
      const cards = await find();
      show(fault);
      onHand(cards);
    } catch (error) {
      showFailure(fault, error);
    }
  }
  async function randomHand() {
    const { boards } = await post("/api/deal", { script: "", count: 1 });
    return handsOf(boards[0]?.deal ?? "").S;
  }
  input.addEventListener("change", () => input.value.trim() && take(() => typedCards(input.value)));
  const row = box(
    "row ends",
    field("Or type the hand, and press Enter", input, "field grows"),
    button("Random hand", () => take(randomHand)),
  );
  return {
    node: box("hand-entry", row, fault),
    /** @param {string[]} cards */
    mirror(cards) {
      input.value = cards.length ? handText(cards) : "";
      show(fault);
    },
  };
}
