// Requests to the console's server.

import { ask, toast } from "./dialogs.js";
import { field, h } from "./dom.js";
import { asSentence } from "./text.js";

const ANSWER_MS = 90_000;

class ApiError extends Error {
  constructor({ code, message }) {
    super(asSentence(message));
    this.code = code;
  }
}

/** The printed link ends in #token=…, which must stay out of the history and of copied addresses. */
export function takeTokenFromLink() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return;
  keepIfRight(token);
  history.replaceState(null, "", "#/");
}

/** A link from before a restart must not replace the token that works now. */
async function keepIfRight(token) {
  if (isWellFormed(token)) localStorage.token ??= token;
  const isRight = await isTheToken(token).catch(() => null);
  if (isRight) localStorage.token = token;
  else if (isRight === false) toast("The token in that link is out of date.");
}

async function isTheToken(token) {
  return isWellFormed(token) && (await read("status", { token }).catch(lockedOut)).has_token;
}

export async function request(path, { query = {}, body, signal, token = localStorage.token } = {}) {
  const response = await fetch(`api/${path}?${new URLSearchParams(query)}`, {
    method: body ? "POST" : "GET",
    body: body instanceof Blob ? body : JSON.stringify(body),
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    signal: AbortSignal.any([AbortSignal.timeout(ANSWER_MS), ...(signal ? [signal] : [])]),
  }).catch((error) => {
    throw signal?.aborted ? error : new ApiError({ code: "no_console", message: "the console does not answer" });
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({}));
  throw new ApiError(refusal.error ?? { code: "failed", message: `the console failed (${response.status})` });
}

export async function read(path, options) {
  return (await request(path, options)).json();
}

/** Asks for the token if it is missing or out of date, and tries again. */
export async function change(path, body, query) {
  try {
    return await read(path, { body, query });
  } catch (error) {
    if (error.code !== "token" || !(await askForToken())) throw error;
    return read(path, { body, query });
  }
}

export function askForToken() {
  const input = h("input", { type: "password", required: true, autocomplete: "off" });
  return ask({
    title: "Enter the token",
    content: [
      h("p", {}, "It is in the link that the console printed when it started, or ask whoever runs it."),
      field("Token", input),
    ],
    action: "Unlock",
    async act() {
      const token = input.value.trim().replace(/^http.*#token=/, "");
      if (!(await isTheToken(token))) throw new Error("That is not the console's token.");
      localStorage.token = token;
    },
  });
}

/** Runs `step` until the signal ends it, never twice at once, and not in a hidden tab. */
export async function poll(signal, milliseconds, step, onError = () => {}) {
  while (!signal?.aborted) {
    if (!document.hidden) await step().catch((error) => signal?.aborted || onError(error));
    await new Promise((resolve) => setTimeout(resolve, milliseconds));
  }
}

function lockedOut(error) {
  if (error.code !== "token") throw error;
  return { has_token: false };
}

function isWellFormed(token) {
  return /^[!-~]+$/.test(token);
}
