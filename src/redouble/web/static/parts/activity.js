// Long work: its progress, its Cancel button, and its error.

import { isAbort, latestOnly, Refusal } from "../lib/api.js";
import { box, button, el, show } from "../lib/dom.js";
import { counted } from "../lib/words.js";
import { showFailure } from "./notices.js";

// A browser opens six connections to a server, over all its tabs. Two are kept for quick requests.
const MOST_AT_ONCE = 4;

/**
 * @param {() => Promise<void>} work
 */
async function inFreeSlot(work) {
  // Locks exist only on loopback and HTTPS.
  if (!navigator.locks) return work();
  for (let slot = 0; slot < MOST_AT_ONCE; slot++) {
    const ran = await navigator.locks.request(`slot ${slot}`, { ifAvailable: true }, (lock) =>
      lock ? work().then(() => true) : false,
    );
    if (ran) return;
  }
  const message = `this browser runs ${MOST_AT_ONCE} long jobs at once. Cancel one, or let it end`;
  throw new Refusal({ message });
}

/**
 * @typedef {(news: { done: number, share: number | null }) => void} Advance
 * @param {string} noun What progress is counted in.
 */
export function activity(noun) {
  const node = box("activity");
  const nextSignal = latestOnly();

  function stop() {
    nextSignal();
    show(node);
  }

  /**
   * Ends any earlier work. Gives how it ended: done, cancelled by the user, failed or replaced.
   * @param {string} label
   * @param {(signal: AbortSignal, advance: Advance) => Promise<void>} work
   */
  async function run(label, work) {
    const signal = nextSignal();
    const bar = el("progress", { max: 1, "aria-label": label });
    const text = el("span", {}, `${label}…`);
    let isCancelled = false;
    const cancel = () => {
      isCancelled = true;
      nextSignal();
      show(node, el("p", { class: "quiet", role: "status" }, "Cancelled."));
    };
    /** @type {Advance} */
    const advance = ({ done, share }) => {
      if (share) bar.value = share;
      text.textContent = `${label}: ${counted(done, noun)} so far`;
    };
    show(node, box("working", bar, text, button("Cancel", cancel)));
    try {
      await inFreeSlot(() => work(signal, advance));
    } catch (error) {
      if (signal.aborted) return isCancelled ? "cancelled" : "replaced";
      if (isAbort(error)) cancel();
      showFailure(node, error);
      return "failed";
    }
    if (!signal.aborted) show(node);
    return "done";
  }

  return { node, run, stop };
}
