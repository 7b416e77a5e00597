// Ask: which lead, or which contract.

import { cardsOf, SEAT_NAMES, SUITS } from "../lib/bridge.js";
import { box, button, el, show } from "../lib/dom.js";
import { counted, holdingText, spelt, suited } from "../lib/words.js";
import { activity } from "../parts/activity.js";
import { controlsFor } from "../parts/fields.js";
import { replacer, warningList } from "../parts/notices.js";
import { systemChooser } from "../parts/system-chooser.js";
import { intervalChart } from "./chart.js";
import { findings } from "./findings.js";
import { FORM, recall, send, viewpoint } from "./form.js";
import { auctionPanel, handPanel, settingsPanel } from "./panels.js";

const EXAMPLES = {
  lead: { cards: cardsOf("K973.Q8642.J5.T4"), auction: ["1NT", "P", "3NT", "P", "P", "P"] },
  contract: {
    cards: cardsOf("K83.Q94.K762.J65"),
    auction: ["1NT", "P"],
    options: "pass, 2NT, 3NT",
  },
};

export function askScreen() {
  const { state, save } = recall();
  const [hand, auction, settings, kinds] = [box(""), box("aside"), box(""), box("grows")];
  const whose = el("p", { class: "result grows" });
  const answer = el("section", { class: "panel", "aria-label": "Answer", hidden: true });
  const work = activity("deal");
  let checkHand = () => {};

  function changed() {
    save();
    work.stop();
    answer.hidden = true;
    show(whose, spelt(viewpoint(state)));
  }

  async function ask() {
    const chart = intervalChart(state.question === "lead");
    const verdict = el("h2", { class: "verdict", role: "status" }, "So far…");
    const figures = box("stack");
    const anyHand = state.question === "contract" && state.anyHand.trim();
    const holding = SUITS.map((suit) => holdingText(state.cards, suit)).join(" ");
    answer.hidden = true;
    show(answer, verdict, figures);

    /** @type {(ranking: import("redouble-api").Ranking, isFinal: boolean) => void} */
    function draw(ranking, isFinal) {
      const method =
        `${counted(ranking.samples, "deal")}, double dummy: ` +
        "all four players see every card. An option is out once it clearly loses to one that is " +
        "still in, which takes more than its interval, and then it is no longer solved. " +
        `Seed: ${ranking.seed}`;
      show(
        figures,
        el("p", {}, `${SEAT_NAMES[ranking.seat]} holds `, anyHand || suited(holding)),
        ...warningList(ranking.warnings),
        box("scrolls", chart(ranking, isFinal)),
        ...findings(ranking),
        el("p", { class: "quiet breaks" }, method),
      );
      if (isFinal) show(verdict, spelt(ranking.verdict));
      if (!answer.hidden) return;
      answer.hidden = false;
      answer.scrollIntoView({ block: "start" });
    }

    const ending = await work.run("Solving", async (signal, advance) => {
      if (!anyHand) checkHand();
      const ranking = await send(state, {
        signal,
        onProgress(news) {
          advance(news);
          if (news.partial) draw(news.partial, false);
        },
      });
      draw(ranking, true);
    });
    if (ending !== "done") show(verdict, "Stopped early, so there is no verdict.");
  }

  function drawSettings() {
    show(settings, settingsPanel(state, changed));
    changed();
  }

  function draw() {
    const choice = controlsFor(state, drawSettings).switcher("question", "Question", [
      ["lead", "Which lead?"],
      ["contract", "Which contract?"],
    ]);
    show(kinds, choice);
    const picker = handPanel(state, changed);
    checkHand = picker.check;
    show(hand, picker.node);
    show(auction, auctionPanel(state, drawSettings));
    drawSettings();
  }

  /** @type {(entries: Partial<typeof state>, notice: string) => void} */
  function startFrom(entries, notice) {
    replacer(state, draw)({ ...FORM.blank, question: state.question, ...entries }, notice);
  }

  const go = box("row", whose, button("Find the best", ask, { class: "button primary" }));
  draw();
  const node = box(
    "stack",
    box(
      "row",
      kinds,
      button("Show an example", () => startFrom(EXAMPLES[state.question], "This is an example.")),
      button("Clear", () => startFrom({}, "Cleared.")),
    ),
    systemChooser(draw),
    box("action-bar", go, work.node),
    box("beside asking", hand, auction, box("stack", box("panel", settings), answer)),
  );
  return { node };
}
