// The generator: a set-up or a script, its odds, and the boards that are dealt from it.

import { isAbort, latestOnly, pause, post, Refusal } from "../lib/api.js";
import { box, button, el, show } from "../lib/dom.js";
import { fromLink, linkText, remembered } from "../lib/saving.js";
import { counted } from "../lib/words.js";
import { activity } from "../parts/activity.js";
import { controlsFor, field, NUMERIC } from "../parts/fields.js";
import { attempt, notify, problemBox, replacer, showFailure } from "../parts/notices.js";
import { dealtSet } from "./dealt-set.js";
import { borrow, FORM, mixSize, order, runsOwnScript, save, state, subject } from "./form.js";
import { lessonOptions } from "./lesson-options.js";
import { oddsLine } from "./odds-line.js";
import { scriptTab } from "./script-tab.js";
import { seating } from "./seating.js";
import { statisticsOf } from "./statistics.js";

const SETTLING_MILLISECONDS = 150;

/** Null if the form has a fault. */
function orderText() {
  try {
    return JSON.stringify(order());
  } catch {
    return null;
  }
}

async function share() {
  const isOwn = runsOwnScript();
  // A script that is not in force stays private.
  const shared = { ...state, hasOwnScript: isOwn, script: isOwn ? state.script : "" };
  const link = `${location.origin}/#generator/${linkText(FORM, shared)}`;
  const input = el("input", { readonly: true, value: link, "aria-label": "Link", size: 30 });
  const isCopied = await navigator.clipboard?.writeText(link).then(
    () => true,
    () => false,
  );
  const text = `${isCopied ? "Copied." : "Copy this."} It opens wherever Redouble is running. `;
  notify([text, input], { stays: !isCopied });
  input.select();
}

/** @param {import("../main.js").Handover} handOver */
export function generatorScreen(handOver) {
  const [tabs, tools] = [box(""), box("row grows")];
  const [editing, options, countPlace] = [box(""), box(""), box("")];
  const odds = el("div", { class: "odds-place grows", role: "status", "aria-label": "Odds" });
  const results = el("section", {
    class: "panel results",
    "aria-label": "Dealt",
    hidden: true,
    tabindex: -1,
  });
  const stale = problemBox({ message: "the set-up has changed since these were dealt" }, "warning");
  const dealButton = button("Deal", () => deal(), { class: "button primary" });
  const [work, nextOdds] = [activity("deal"), latestOnly()];
  /** @type {ReturnType<typeof scriptTab> | null} */
  let script = null;
  /** @type {string | null} */
  let dealtFrom = null;
  let stopDownloads = () => {};
  const mixNote = box("");
  const last = remembered("last set", { blank: { asked: "", seed: "" }, rules: {} });
  const replace = replacer(state, draw);

  function changed() {
    save();
    stale.hidden = dealtFrom === orderText();
    const size = el("b", {}, `A mix of ${counted(mixSize(), "board")}`);
    show(mixNote, size, box("quiet", "The odds are before the mix"));
    reckon(nextOdds());
  }

  /** @param {AbortSignal} signal */
  async function reckon(signal) {
    let hasEstimate = false;
    odds.ariaBusy = "true";
    odds.classList.remove("under-way");
    dealButton.disabled = false;
    try {
      await script?.writeSetup(signal);
      await pause(SETTLING_MILLISECONDS, signal);
      const prospect = await post("/api/odds", script ? { script: script.text() } : subject(), {
        signal,
        onProgress({ done, partial }) {
          if (!partial && hasEstimate) return;
          hasEstimate = Boolean(partial);
          const sampling = `Working out the odds: ${counted(done, "deal")} so far…`;
          show(odds, partial ? oddsLine(partial, false) : sampling);
          odds.classList.add("under-way");
        },
      });
      show(odds, oddsLine(prospect, true));
      script?.mark(prospect.clash, prospect.warnings);
      dealButton.disabled = Boolean(prospect.clash);
    } catch (error) {
      if (isAbort(error)) return;
      showFailure(odds, error);
      if (error instanceof Refusal) script?.mark(error, []);
    }
    odds.ariaBusy = "false";
  }

  /** @param {typeof last.state} [earlier] */
  async function deal(earlier) {
    const asked = earlier?.asked ?? orderText();
    let hasPartial = false;
    /** @param {import("../lib/dom.js").Child} content */
    function present(content) {
      stopDownloads();
      const isFirst = !hasPartial;
      [dealtFrom, hasPartial, results.hidden] = [asked, true, false];
      stale.hidden = asked === orderText();
      show(results, stale, content);
      if (isFirst) results.scrollIntoView({ block: "start" });
    }
    const heading = el("h2", {}, "So far");
    const ending = await work.run("Dealing", async (signal, advance) => {
      const wanted = earlier ? { ...JSON.parse(earlier.asked), seed: earlier.seed } : order();
      const set = await post("/api/deal", wanted, {
        signal,
        onProgress(news) {
          advance(news);
          const statistics = news.partial?.statistics ?? [];
          if (statistics.length) present([heading, ...statistics.map(statisticsOf)]);
        },
      });
      const { content, stop } = dealtSet(set, handOver);
      present(content);
      stopDownloads = stop;
      Object.assign(last.state, { asked, seed: set.seed });
      last.save();
      if (document.activeElement === dealButton) results.focus({ preventScroll: true });
    });
    if (ending !== "done") heading.textContent = "Stopped early";
  }

  function drawCount() {
    const { text } = controlsFor(state, changed);
    const input = runsOwnScript()
      ? text("scriptCount", { ...NUMERIC, size: 11, placeholder: "As in script" })
      : text("count", { ...NUMERIC, size: 4 });
    show(countPlace, state.quotas.length ? mixNote : field("Boards", input, "field inline"));
  }

  function drawOptions() {
    const onMix = () => {
      drawCount();
      changed();
    };
    show(options, lessonOptions(changed, onMix));
    drawCount();
  }

  function drawEditor() {
    const onEdit = (/** @type {boolean} */ isFirst) => {
      if (isFirst) drawOptions();
      changed();
    };
    script = state.tab === "script" ? scriptTab(onEdit, drawEditor, replace) : null;
    show(editing, script ? script.node : seating(changed));
    drawOptions();
    changed();
  }

  function drawTab() {
    const modes = controlsFor(state, drawEditor).switcher("mode", "Mode", [
      ["standard", "Standard"],
      ["wildcards", "Wildcards"],
    ]);
    const counts = controlsFor(state, changed).select("distributionBy", [
      ["shortness", "Dist: shortness"],
      ["length", "Dist: length"],
    ]);
    counts.ariaLabel = "How distribution points are counted";
    counts.title =
      "Shortness: void 3, singleton 2, doubleton 1. Length: 1 a card beyond the fourth";
    show(tools, state.tab === "cards" && [modes, counts]);
    drawEditor();
  }

  function draw() {
    const choice = controlsFor(state, drawTab).switcher("tab", "Tab", [
      ["cards", "Cards"],
      ["script", "Script"],
    ]);
    show(tabs, choice);
    drawTab();
  }

  function clear() {
    const { tab, mode, hasOwnScript, script } = state;
    const ofScript = { hasOwnScript: true, script: "", scriptCount: "", quotas: [] };
    replace(
      tab === "script" ? ofScript : { ...FORM.blank, mode, hasOwnScript, script },
      "Cleared.",
    );
  }

  if (last.state.asked) {
    const again = button("Bring back the last set that you dealt", () => deal({ ...last.state }));
    show(results, again);
    results.hidden = false;
  }
  draw();
  const node = box(
    "stack",
    box("row toolbar", tabs, tools, button("Clear", clear), button("Share link", share)),
    box("action-bar", box("row", odds, countPlace, dealButton), work.node),
    editing,
    options,
    results,
  );
  /** @param {string} text */
  const follow = (text) =>
    attempt(() =>
      replace(borrow(fromLink(FORM, text)), "Opened a shared set-up.", { stays: true }),
    );
  return { node, follow };
}
