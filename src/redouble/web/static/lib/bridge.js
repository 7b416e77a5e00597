// Seats, cards and calls, in the API's spelling, and as much of the laws as a page needs at once.

/** @typedef {"N" | "E" | "S" | "W"} Seat */

/** @type {Seat[]} */
export const SEATS = ["N", "E", "S", "W"];
export const SEAT_NAMES = { N: "North", E: "East", S: "South", W: "West" };
export const SUITS = ["S", "H", "D", "C"];
const RANKS = [..."AKQJT98765432"];
export const PACK = SUITS.flatMap((suit) => RANKS.map((rank) => suit + rank));
export const BIDS = [..."1234567"].flatMap((n) => ["C", "D", "H", "S", "NT"].map((s) => n + s));
export const HAND_SIZE = 13;

/**
 * Clockwise.
 * @param {Seat} seat
 */
export function seatAfter(seat, places = 1) {
  return SEATS[(SEATS.indexOf(seat) + places) % 4] ?? seat;
}

/**
 * @param {Seat} seat
 * @param {Seat | null | undefined} declarer
 */
export function roleOf(seat, declarer) {
  if (seat === declarer) return "declarer";
  return declarer && seat === seatAfter(declarer, 2) ? "dummy" : "";
}

/**
 * 0 for North-South, and 1 for East-West.
 * @param {Seat} seat
 */
export function sideOf(seat) {
  return SEATS.indexOf(seat) % 2;
}

/**
 * @param {Seat} seat
 * @param {string} vulnerability
 */
export function isVulnerable(seat, vulnerability) {
  return vulnerability === "All" || vulnerability === (sideOf(seat) ? "EW" : "NS");
}

/**
 * From the top spade down.
 * @param {string[]} cards
 */
export function sorted(cards) {
  return PACK.filter((card) => cards.includes(card));
}

/** @param {string[]} cards */
export function points(cards) {
  return cards.reduce((sum, card) => sum + "JQKA".indexOf(card.charAt(1)) + 1, 0);
}

/**
 * @param {string[]} cards
 * @param {string} suit
 */
export function ranksIn(cards, suit) {
  return sorted(cards)
    .filter((card) => card[0] === suit)
    .map((card) => card.slice(1));
}

/** @param {string[]} cards */
export function handText(cards) {
  return SUITS.map((suit) => ranksIn(cards, suit).join("")).join(".");
}

/**
 * From such as `AKQ2.J93.T84.Q76`.
 * @param {string} hand
 */
export function cardsOf(hand) {
  return hand.split(".").flatMap((ranks, suit) => [...ranks].map((rank) => SUITS[suit] + rank));
}

/**
 * From the API's text of a deal, which starts with North. An unknown hand has no cards.
 * @param {string} deal
 * @returns {Record<Seat, string[]>}
 */
export function handsOf(deal) {
  const [N = [], E = [], S = [], W = []] = deal
    .slice(2)
    .replaceAll("-", "")
    .split(" ")
    .map(cardsOf);
  return { N, E, S, W };
}

/**
 * Whether only one or two hands are known.
 * @param {string} deal
 */
export function isPartial(deal) {
  return deal.includes("-");
}

/** @param {string} contract */
export function strainOf(contract) {
  return contract.slice(1).replaceAll("X", "");
}

/**
 * @typedef {{ seat: Seat, card: string }} Played
 * @param {Played[]} trick
 * @param {string} strain
 */
export function winnerOf(trick, strain) {
  return trick.reduce((best, next) => {
    const isHigher = PACK.indexOf(next.card) < PACK.indexOf(best.card);
    return (next.card[0] === best.card[0] ? isHigher : next.card[0] === strain) ? next : best;
  }).seat;
}

/**
 * @param {Played[]} played
 * @returns {Played[][]}
 */
export function tricksOf(played) {
  return played.flatMap((_, place) => (place % 4 ? [] : [played.slice(place, place + 4)]));
}

/**
 * Where the play stands after those cards. `won` is by side.
 * @param {string} deal
 * @param {string} strain
 * @param {Seat} leader
 * @param {string[]} cards
 */
export function positionAfter(deal, strain, leader, cards) {
  const hands = handsOf(deal);
  /** @type {Played[]} */
  const played = [];
  /** @type {Seat[]} */
  const winners = [];
  let turn = leader;
  for (const card of cards) {
    hands[turn] = hands[turn].filter((held) => held !== card);
    played.push({ seat: turn, card });
    turn = played.length % 4 ? seatAfter(turn) : winnerOf(played.slice(-4), strain);
    if (played.length % 4 === 0) winners.push(turn);
  }
  const led = played[4 * winners.length]?.card[0];
  const following = hands[turn].filter((card) => card[0] === led);
  /** @param {Seat} seat */
  const won = (seat) => winners.filter((winner) => sideOf(winner) === sideOf(seat)).length;
  return { hands, played, turn, won, legal: following.length ? following : hands[turn] };
}

/**
 * None once the auction is over.
 * @param {string[]} calls
 */
export function legalCalls(calls) {
  if (calls.length > 3 && calls.slice(-3).every((call) => call === "P")) return [];
  const last = calls.findLastIndex((call) => call !== "P");
  const theirs = (calls.length - last) % 2 ? (calls[last] ?? "") : "";
  const bid = calls.findLast((call) => BIDS.includes(call)) ?? "";
  const doubles = BIDS.includes(theirs) ? ["X"] : theirs === "X" ? ["XX"] : [];
  return ["P", ...doubles, ...BIDS.slice(BIDS.indexOf(bid) + 1)];
}

/**
 * What stands if all now pass.
 * @param {string[]} calls
 * @param {Seat} dealer
 */
export function standingContract(calls, dealer) {
  const place = calls.findLastIndex((call) => BIDS.includes(call));
  const bid = calls[place];
  if (!bid) return null;
  const doubled = calls.slice(place).findLast((call) => call[0] === "X") ?? "";
  const first = calls.findIndex(
    (call, n) => n % 2 === place % 2 && BIDS.includes(call) && strainOf(call) === strainOf(bid),
  );
  return { contract: bid + doubled, declarer: seatAfter(dealer, first) };
}
