// Steps through one board's play, or any other, with every card's double-dummy value.

import { latestOnly, post } from "../lib/api.js";
import {
  HAND_SIZE,
  handsOf,
  positionAfter,
  roleOf,
  SEAT_NAMES,
  seatAfter,
  sideOf,
  strainOf,
} from "../lib/bridge.js";
import { box, button, classes, el, show } from "../lib/dom.js";
import { counted, outcomeText, SUIT_NAMES, spelt } from "../lib/words.js";
import { cardTable, trickList, trickOnTable } from "../parts/card-table.js";
import { showFailure } from "../parts/notices.js";

/** @import { Board } from "redouble-api" */
/** @import { Played, Seat } from "../lib/bridge.js" */

/**
 * What is being played. An ending has no `contract`.
 * @typedef {{ declarer: Seat, strain: string, contract: string | null }} Terms
 */

/**
 * @param {Board} board
 * @returns {Terms | null}
 */
export function recordedTerms({ contract, declarer }) {
  return contract && declarer ? { declarer, strain: strainOf(contract), contract } : null;
}

/**
 * @param {Board} board
 * @param {Seat} seat
 * @param {Terms | null} terms
 */
function captions(board, seat, terms) {
  return [
    board.tags[SEAT_NAMES[seat]] ?? "",
    seat in board.hcp ? `${board.hcp[seat]} HCP` : "not known",
    roleOf(seat, terms?.declarer),
  ];
}

/**
 * With no contract to play, or with unknown hands.
 * @param {Board} board
 */
export function stillTable(board) {
  const hands = handsOf(board.deal);
  /** @type {import("../parts/card-table.js").Scene} */
  const scene = {
    bottom: "S",
    hand: (seat) => (hands[seat].length ? hands[seat] : HAND_SIZE),
    captions: (seat) => captions(board, seat, recordedTerms(board)),
    vulnerability: board.vulnerability,
    turn: null,
    legal: [],
    onCard() {},
  };
  return cardTable(scene, null);
}

/**
 * @param {Played[]} line
 * @param {string} strain
 * @param {number} [reached]
 */
function playPanel(line, strain, reached) {
  return (
    line.length > 0 && box("panel", el("h2", {}, "The play"), trickList(line, strain, reached))
  );
}

/**
 * All at once, for a board that cannot be stepped through.
 * @param {Board} board
 */
export function recordedPlay(board) {
  const terms = recordedTerms(board);
  if (!terms) return null;
  const { played } = positionAfter(board.deal, terms.strain, seatAfter(terms.declarer), board.play);
  return playPanel(played, terms.strain);
}

/**
 * @param {Board} board
 * @param {Terms} terms
 */
export function replay(board, terms) {
  const { declarer, strain, contract } = terms;
  const [leader, size] = [seatAfter(declarer), handsOf(board.deal).N.length];
  const own = recordedTerms(board);
  const record = own?.declarer === declarer && own.strain === strain ? board.play : [];
  const [table, controls, tricks] = [box(""), box("row"), box("")];
  const status = el("div", { class: "outlook", role: "status" });
  const nextSignal = latestOnly();
  /** @type {Map<string, Record<string, number>>} */
  const valuesByPlay = new Map();
  /** @type {string[]} */
  let cards = [];

  /** @param {string[]} played */
  const after = (played) => positionAfter(board.deal, strain, leader, played);
  /** How many of the cards are the record's. */
  const agreed = () => [...cards, ""].findIndex((card, place) => card !== record[place]);

  /** @param {string[]} played */
  function goTo(played) {
    cards = played;
    const { hands, turn, legal, played: course } = after(cards);
    /** @type {import("../parts/card-table.js").Scene} */
    const scene = {
      bottom: "S",
      hand: (seat) => hands[seat],
      captions: (seat) => captions(board, seat, terms),
      vulnerability: board.vulnerability,
      turn: legal.length ? turn : null,
      legal,
      onCard: (card) => goTo([...cards, card]),
    };
    show(table, cardTable(scene, trickOnTable(course, strain, "S")));
    const line = agreed() === cards.length ? after(record).played : course;
    show(tricks, playPanel(line, strain, cards.length));
    drawControls();
    evaluate(nextSignal());
  }

  function drawControls() {
    const isOnRecord = agreed() === cards.length;
    const hasMore = isOnRecord && cards.length < record.length;
    // Not `disabled`, which would move the focus to another step.
    /** @type {(label: string, played: string[], isLive: boolean) => HTMLElement} */
    const step = (label, played, isLive) =>
      button(label, () => isLive && goTo(played), { "aria-disabled": !isLive, "data-key": label });
    show(
      controls,
      step("Restart", [], cards.length > 0),
      step("Undo", cards.slice(0, -1), cards.length > 0),
      record.length > 0 && [
        step("Next card", record.slice(0, cards.length + 1), hasMore),
        step("Next trick", record.slice(0, cards.length + 4 - (cards.length % 4)), hasMore),
        step("End", record, hasMore),
      ],
      button("Best card", playBest, {
        "aria-disabled": cards.length === 4 * size,
        "data-key": "best",
      }),
      record.length > 0 && step("Back to the record", cards.slice(0, agreed()), !isOnRecord),
    );
  }

  /** @param {AbortSignal} signal */
  async function evaluate(signal) {
    const key = cards.join();
    describe();
    try {
      if (!valuesByPlay.has(key) && cards.length < 4 * size) {
        const question = { deal: board.deal, strain, leader, played: cards };
        valuesByPlay.set(key, (await post("/api/cards", question, { signal })).cards);
      }
      describe();
      addBadges();
    } catch (error) {
      showFailure(status, error);
    }
  }

  async function playBest() {
    const played = cards;
    if (!valuesByPlay.has(played.join())) await evaluate(nextSignal());
    const values = Object.entries(valuesByPlay.get(played.join()) ?? {});
    // Of equals, the last is the lowest in its suit.
    const [best] = values.sort((a, b) => a[1] - b[1]).at(-1) ?? [];
    if (best && played === cards) goTo([...cards, best]);
  }

  // In place, since redrawing the cards could swallow a click.
  function addBadges() {
    const { turn, won } = after(cards);
    const values = valuesByPlay.get(cards.join()) ?? {};
    const best = Math.max(...Object.values(values));
    for (const face of table.querySelectorAll("button")) {
      const value = values[face.dataset.card ?? ""];
      if (value === undefined || face.querySelector(".badge")) continue;
      const total = won(turn) + value;
      face.append(el("span", { class: classes("badge value", value === best && "best") }, total));
      face.ariaLabel += `: ${counted(total, "trick")}${value === best ? ", best" : ""}`;
    }
  }

  /**
   * Declarer's tricks in the end, if they are known.
   * @param {string[]} played
   */
  function prospect(played) {
    const { turn, won, legal } = after(played);
    const values = valuesByPlay.get(played.join());
    if (!legal.length) return won(declarer);
    if (!values) return null;
    const total = won(turn) + Math.max(...Object.values(values));
    return sideOf(turn) === sideOf(declarer) ? total : size - total;
  }

  function describe() {
    const { won, legal, played } = after(cards);
    const [now, before, last] = [prospect(cards), prospect(cards.slice(0, -1)), played.at(-1)];
    const name =
      contract ?? (strain === "NT" ? "Notrump" : `With ${SUIT_NAMES[strain]}s as trumps,`);
    const fate = contract && size === 13 && now !== null ? `: ${outcomeText(contract, now)}` : "";
    const takes = `${legal.length ? "With best play, declarer takes" : "Declarer took"} ${now}${fate}.`;
    const cost = now === null || before === null ? 0 : Math.abs(now - before);
    const slip =
      last && cost > 0 && `${SEAT_NAMES[last.seat]}'s ${last.card} cost ${counted(cost, "trick")}.`;
    show(
      status,
      el("b", {}, spelt(`${name} by ${SEAT_NAMES[declarer]}`)),
      el("span", {}, `N-S ${won("N")}, E-W ${won("E")}`),
      el("span", {}, now === null ? "Solving…" : takes),
      slip && el("b", { class: "slip" }, spelt(slip)),
    );
  }

  goTo([]);
  const legend =
    "Click any card that may be played. Its number is its side's tricks for the whole deal, " +
    "double dummy. The best are in solid circles.";
  const node = box("stack", table, controls, status, el("p", { class: "quiet" }, legend));
  return { node, tricks, stop: nextSignal };
}
