// Draws a game as the server describes it.

import { handsOf, points, roleOf, SEAT_NAMES, sideOf, strainOf } from "../lib/bridge.js";
import { box, el } from "../lib/dom.js";
import { callText, counted, outcomeText, parText, percent, signed, spelt } from "../lib/words.js";
import { auctionGrid } from "../parts/auction.js";
import { cardTable, trickOnTable } from "../parts/card-table.js";

/** @import { GameView, Hint, Result } from "redouble-api" */
/** @import { Seat } from "../lib/bridge.js" */

/** @param {GameView} view */
export function gameAuction(view) {
  const calls = view.auction.map((call, n) => ({
    call,
    alert: Boolean(view.meanings[n]?.artificial),
  }));
  return auctionGrid(view, calls, view.phase === "bidding");
}

/**
 * @param {GameView} view
 * @param {string[]} legal
 * @param {(card: string) => void} onCard
 */
export function gameTable(view, legal, onCard) {
  const { seat: own, declarer, contract, played, board } = view;
  const dealt = board && handsOf(board.deal);
  /** @param {Seat} seat */
  const spent = (seat) => played.filter((each) => each.seat === seat).map(({ card }) => card);
  /** @param {Seat} seat */
  function captions(seat) {
    const held = view.hands[seat];
    const role = roleOf(seat, declarer);
    return [
      seat === own ? "you" : role === "dummy" ? "" : "robot",
      role,
      held ? `${points([...held, ...spent(seat)])} HCP` : "",
    ];
  }
  /** @type {import("../parts/card-table.js").Scene} */
  const scene = {
    bottom: own,
    hand: (seat) => dealt?.[seat] ?? view.hands[seat] ?? 13 - spent(seat).length,
    captions,
    vulnerability: view.vulnerability,
    turn: view.turn,
    legal,
    onCard,
  };
  const result = board && view.results.at(-1);
  if (result) return cardTable(scene, resultCard(result));
  const trick = contract && played.length > 0 && trickOnTable(played, strainOf(contract), own);
  return cardTable(scene, trick || box("on-table", gameAuction(view)));
}

/** @param {Result} result */
function contractText({ contract, declarer, tricks }) {
  if (!contract || !declarer || tricks === null) return "Passed out";
  return `${contract} by ${SEAT_NAMES[declarer]}, ${outcomeText(contract, tricks)}`;
}

/** @param {number} imps */
function impsText(imps) {
  return `${signed(imps)} IMP${Math.abs(imps) === 1 ? "" : "s"}`;
}

/** @param {Result} result */
function resultCard(result) {
  return el(
    "div",
    { class: "on-table result-card", role: "group", "aria-label": "Result" },
    el("b", {}, spelt(contractText(result))),
    box("figure", signed(result.score)),
    box("", spelt(`Par ${signed(result.par_score)}: ${parText(result.par)}`)),
    el("b", {}, `${impsText(result.imps)} against par`),
  );
}

/** @param {GameView} view */
export function standing(view) {
  const { contract, declarer, declarer_tricks: theirs, played, turn, legal, seat } = view;
  const defence = Math.floor(played.length / 4) - theirs;
  const [we, they] =
    declarer && sideOf(declarer) === sideOf(seat) ? [theirs, defence] : [defence, theirs];
  let prompt = view.board ? "This board is over." : "Scoring…";
  if (turn) prompt = `${SEAT_NAMES[turn]} is thinking…`;
  if (legal.length) prompt = view.phase === "bidding" ? "Your call." : "Your card.";
  if (legal.length && turn && turn !== seat) prompt = `Play a card from ${SEAT_NAMES[turn]}.`;
  const last = played.at(-1);
  return [
    contract && declarer && el("b", {}, spelt(`${contract} by ${SEAT_NAMES[declarer]}`)),
    view.phase === "play" && el("span", {}, `Tricks: we ${we}, they ${they}`),
    last && el("span", { class: "unseen" }, spelt(`${SEAT_NAMES[last.seat]} played ${last.card}.`)),
    el("span", { class: legal.length ? "your-turn" : "" }, prompt),
  ];
}

/**
 * @param {Hint} hint
 * @param {boolean} isDeclaring
 */
export function hintText({ choice, meaning, candidates }, isDeclaring) {
  const rows = candidates.map(({ cards, tricks, success }) => {
    const name = cards.map((card, n) => (n ? card.slice(1) : card)).join("");
    const figures = [percent(success, 0), tricks.toFixed(1)].map((text) => el("td", {}, text));
    return el("tr", {}, el("th", { scope: "row" }, spelt(name)), figures);
  });
  const headings = ["Card", isDeclaring ? "Makes" : "Beats it", "Our tricks"].map((text) =>
    el("th", { scope: "col" }, text),
  );
  return box(
    "panel",
    el("h2", {}, "A robot would choose ", callText(choice)),
    meaning && el("p", {}, spelt(meaning)),
    rows.length > 0 && [
      el(
        "table",
        { class: "plain" },
        el("thead", {}, el("tr", {}, headings)),
        el("tbody", {}, rows),
      ),
      el("p", { class: "quiet" }, "On sampled layouts, with every later guess taken as right."),
    ],
  );
}

/** @param {Result[]} results */
export function scoreCard(results) {
  const rows = results.map((result) => {
    const figures = [result.score, result.par_score, result.imps].map((n) =>
      el("td", {}, signed(n)),
    );
    const contract = el("td", { class: "text" }, spelt(contractText(result)));
    return el("tr", {}, el("th", { scope: "row" }, result.number), contract, figures);
  });
  const headings = ["Board", "Contract", "Score", "Par", "IMPs"].map((text, n) =>
    el("th", { scope: "col", class: n === 1 ? "text" : null }, text),
  );
  const total = results.reduce((sum, { imps }) => sum + imps, 0);
  return [
    el("h2", {}, `${impsText(total)} against par, over ${counted(results.length, "board")}`),
    el("table", { class: "plain" }, el("thead", {}, el("tr", {}, headings)), el("tbody", {}, rows)),
  ];
}
