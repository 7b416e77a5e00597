// Calls the server. A request that is aborted ends its work there.

/** @import { Mark, paths } from "redouble-api" */

/**
 * @typedef {{ [P in keyof paths]: paths[P] extends { post: object } ? P : never }[keyof paths]} Path
 */
/**
 * @template {Path} P
 * @typedef {paths[P]["post"] extends { requestBody: { content: { "application/json": infer B } } }
 *   ? B : undefined} Body
 */
/**
 * @template {Path} P
 * @typedef {paths[P]["post"]["responses"][200]["content"]["application/json"]} Result
 */
/**
 * @template R
 * @typedef {{ done: number, share: number | null, partial: R | null }} Progress
 */
/**
 * `id` is a game's. The next report waits for `onProgress`.
 * @template R
 * @typedef {{ signal?: AbortSignal, id?: string, onProgress?: (news: Progress<R>) => unknown }} Options
 */

/** An error whose message is meant for the user. */
export class Refusal extends Error {
  /** @param {{ message: string, hint?: string, marks?: Mark[] }} problem */
  constructor({ message, hint = "", marks = [] }, status = 0) {
    super(message);
    this.hint = hint;
    this.marks = marks;
    this.status = status;
  }
}

const UNREACHED =
  "Redouble does not answer. If it was stopped, start it again with: redouble serve";

// A page that the browser keeps for its Back button would otherwise keep its work going.
let page = new AbortController();
addEventListener("pagehide", () => {
  page.abort();
  page = new AbortController();
});

/**
 * @template {Path} P
 * @param {P} path
 * @param {Body<P>} body
 * @param {Options<Result<P>>} options
 * @returns {Promise<Result<P>>}
 */
export function post(path, body, options = {}) {
  return request("POST", path, body, options);
}

/**
 * @template {"/api/conventions" | "/api/examples" | "/api/status" | "/api/games/{id}"
 *   | "/api/games/{id}/record"} P
 * @param {P} path
 * @param {Options<never>} options
 * @returns {Promise<paths[P]["get"]["responses"][200]["content"]["application/json"]>}
 */
export function get(path, options = {}) {
  return request("GET", path, undefined, options);
}

/** @param {string} id */
export function endGame(id) {
  return request("DELETE", "/api/games/{id}", undefined, { id });
}

/**
 * @template R
 * @param {string} method
 * @param {string} path
 * @param {unknown} body
 * @param {Options<R>} options
 */
async function request(method, path, body, { signal, id = "", onProgress }) {
  const either = AbortSignal.any(signal ? [signal, page.signal] : [page.signal]);
  const unreached = () => {
    either.throwIfAborted();
    throw new Refusal({ message: UNREACHED });
  };
  const response = await fetch(path.replace("{id}", encodeURIComponent(id)), {
    method,
    body: body === undefined ? null : JSON.stringify(body),
    headers: { "Content-Type": "application/json", Accept: "application/x-ndjson" },
    signal: either,
  }).catch(unreached);
  if (response.status === 204) return null;
  if (response.headers.get("Content-Type") !== "application/x-ndjson" || !response.body) {
    const answer = await response.json().catch(unreached);
    either.throwIfAborted();
    if (!response.ok) throw new Refusal(answer.error, response.status);
    return answer;
  }
  for await (const line of lines(response.body, unreached)) {
    either.throwIfAborted();
    const { progress, result, error } = JSON.parse(line);
    if (error) throw new Refusal(error);
    if (result) return result;
    await onProgress?.(progress);
  }
  return unreached();
}

/**
 * @param {NonNullable<Response["body"]>} stream
 * @param {() => never} onBreak
 */
async function* lines(stream, onBreak) {
  const reader = stream.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const { value } = await reader.read().catch(onBreak);
    if (value === undefined) return;
    const [first = "", ...others] = value.split("\n");
    const whole = [rest + first, ...others];
    rest = whole.pop() ?? "";
    yield* whole;
  }
}

/** @param {unknown} error */
export function isAbort(error) {
  return error instanceof DOMException && error.name === "AbortError";
}

/** For requests of which only the last matters. Each call aborts the one before. */
export function latestOnly() {
  let controller = new AbortController();
  return () => {
    controller.abort();
    controller = new AbortController();
    return controller.signal;
  };
}

/**
 * @param {number} milliseconds
 * @param {AbortSignal} signal
 */
export async function pause(milliseconds, signal) {
  if (milliseconds > 0) await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}
