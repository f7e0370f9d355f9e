"use strict";
// Talking to the server, and telling what came of it.
const $ = (selector) => document.querySelector(selector);
const UNREACHABLE = "Not saved: the desk does not answer. Is `labgrader serve` still running? What you typed is kept.";

// Resolves to the server's answer. Throws an Error with a sentence to show, and the status.
async function ask(address, body) {
  const sent = body instanceof FormData || typeof body === "string" ? body : JSON.stringify(body);
  let response, text;
  try {
    response = await fetch(address, { method: "POST", body: sent });
    text = await response.text();
  } catch {
    throw new Error(UNREACHABLE);
  }
  const answer = response.headers.get("Content-Type") === "application/json" ? JSON.parse(text) : { error: text };
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
}

function showProblem(form, text) {
  const place = form?.querySelector(".problem");
  if (!place) return text && toast(text);
  place.textContent = text;
  place.hidden = !text;
  if (text) place.scrollIntoView({ block: "nearest" });
  return place;
}

let toastTimer;
function toast(text, canUndo = false) {
  $("#toast span").textContent = text;
  $("#undo").hidden = !canUndo;
  $("#toast").hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("#toast").hidden = true), 8000);
}

// This tab's own decisions, and a message for the page that it goes to next.
const TAB = `labgrader ${location.pathname.split("/")[1]}`;
const tab = { made: [], ...JSON.parse(remembered("sessionStorage", TAB) || "{}") };
const keepTab = () => remembered("sessionStorage", TAB, JSON.stringify({ ...tab, made: tab.made.slice(-100) }));
if (tab.said) toast(...tab.said);
tab.said = null;
keepTab();

// The marking page replaces this, to change its content without loading anew.
let arrive = (address, ...said) => {
  tab.said = said;
  keepTab();
  location.assign(address);
};

// One thing at a time: a key pressed meanwhile would act on a case that has not been seen.
let busy = false;
async function alone(work) {
  if (busy) return;
  document.body.ariaBusy = busy = true;
  try {
    await work();
  } finally {
    document.body.ariaBusy = busy = false;
  }
}

const undo = () => alone(async () => {
  const last = tab.made.at(-1);
  if (!last) return toast("There is nothing of yours to undo in this tab.");
  try {
    await ask(last.here, { do: "undo", case: last.decision });
  } catch (error) {
    return toast(error.message);
  }
  tab.made.pop();
  keepTab();
  await arrive(last.here, "Undone.");
});
keys.z = (event) => event.repeat || undo();
$("#undo").addEventListener("click", undo);
addEventListener("pageshow", (event) => event.persisted && location.reload());
