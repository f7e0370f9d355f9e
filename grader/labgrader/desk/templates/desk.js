"use strict";
// A hand-in's page: going from case to case, deciding, and keeping what was typed.
const here = () => $("#desk").dataset;
const onShown = []; // what to do each time that the page's content is new
const NEWS_EVERY = 3000; // milliseconds

// What is typed stays in the browser until the server has saved it.
const draftKey = (form) => `labgrader draft ${here().key} ${form.id} ${form.id === "verdict" ? here().check : ""}`;
const draftOf = (form) => JSON.parse(remembered("localStorage", draftKey(form)) || "{}");
const typedFields = (form) => [...form.querySelectorAll("input:not([type=checkbox]), textarea")];
function keepDraft(form, more = {}) {
  const typed = Object.fromEntries(typedFields(form).map((field) => [field.name, field.value]));
  remembered("localStorage", draftKey(form), JSON.stringify({ ...typed, ...more }));
}
const dropDraft = (form) => remembered("localStorage", draftKey(form), null);

// Puts the page at `address` in this one's place. The same hand-in keeps its scrolling.
async function visit(address, ...said) {
  let page, response;
  try {
    response = await fetch(address);
    page = new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    return toast([said[0], "The desk does not answer."].join("\n").trim());
  }
  const fresh = page.getElementById("desk");
  if (!fresh) return leave(address, ...said);
  const [old, tops] = [{ ...here() }, [$("#evidence").scrollTop, $("#source").scrollTop]];
  const opened = [...document.querySelectorAll(".folded[open]")].map((fold) => fold.id);
  $("#desk").replaceWith(fresh);
  document.title = page.title;
  if (response.url !== location.href) history.pushState(null, "", response.url);
  const isSame = old.key === here().key && old.check === here().check;
  if (isSame) {
    for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
    [$("#evidence").scrollTop, $("#source").scrollTop] = tops;
  } else scrollTo(0, 0);
  for (const step of onShown) step(isSame);
  if (said[0]) toast(...said);
}

const leave = arrive;
arrive = (address, ...said) => (address.startsWith("hand-in-") ? visit : leave)(address, ...said);

// Sends a decision. `form` is where a refusal is shown, and whose draft it was.
const decide = (form, fields, seen = here().stamp) => alone(async () => {
  let answer;
  try {
    answer = await ask(`hand-in-${here().key}`, { ...fields, seen });
  } catch (error) {
    const place = showProblem(form, error.message);
    if (error.status === 409 && place) {
      const again = Object.assign(document.createElement("button"), { type: "button", textContent: "Save mine anyway" });
      again.addEventListener("click", () => decide(form, fields, null));
      place.append(" ", again);
    }
    return;
  }
  if (form) dropDraft(form);
  tab.made.push({ decision: answer.decision, here: answer.next ? answer.here : `hand-in-${here().key}${location.search}` });
  keepTab();
  await arrive(answer.next ?? tab.made.at(-1).here, answer.said, true);
});

function mark(given = {}) {
  const form = $("#verdict");
  const { verdict, points, why } = given;
  const typed = Object.fromEntries(new FormData(form));
  decide(form, { ...typed, do: "mark", check: here().check, verdict, points: points ?? typed.points, why: typed.why || why });
}

function showChoices() {
  const form = $("#verdict");
  if (!form) return;
  $("#give").hidden = !form.points?.value.trim();
  if (form.alike) $("#alike").hidden = !form.alike.checked;
}

onShown.push((isSame) => {
  for (const form of document.querySelectorAll("form[data-do]")) {
    const draft = draftOf(form);
    for (const field of typedFields(form)) field.value = draft[field.name] ?? "";
  }
  showChoices();
  if (!isSame) $("#case .turn:is(.marked, .last-input)")?.scrollIntoView({ block: "nearest" });
});

document.addEventListener("input", ({ target }) => {
  if (target.form?.dataset.do) keepDraft(target.form);
  showChoices();
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  if (!form.dataset.do) return;
  if (form.id !== "verdict") decide(form, { ...Object.fromEntries(new FormData(form)), do: form.dataset.do });
  else if (!form.points?.value.trim()) document.activeElement.blur(); // a key now gives the verdict
  else if (form.why.value.trim() || "byHand" in form.dataset) mark();
  else form.why.focus();
});

document.addEventListener("click", (event) => {
  const [button, link] = [event.target.closest("button"), event.target.closest("a[href^='hand-in-']")];
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    alone(() => visit(link.getAttribute("href")));
  } else if (button?.dataset.do) decide(null, { ...button.dataset });
  else if (button?.matches("[data-verdict], [data-points]") && event.detail < 2) mark(button.dataset);
  else if (button?.id === "reload") alone(() => visit(location.href));
  else if (button?.id === "help") keys["?"]();
  else if (event.target.id === "keys") event.target.close();
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") document.activeElement.blur();
});

// A key that is held down must not decide case after case.
for (const key of "pfrR0123456789") {
  keys[key] = (event) => event.repeat || $("#keys").open || $(`#desk button[data-key="${key}"]`)?.click();
}
Object.assign(keys, {
  w: () => $("#verdict")?.why.focus(),
  s: () => $("#verdict")?.points?.focus(),
  a: () => $("#verdict")?.alike?.click(),
  h: () => $(".strip [aria-current]")?.previousElementSibling?.click(),
  l: () => $(".strip [aria-current]")?.nextElementSibling?.click(),
  e() {
    $("#whole").open = true;
    $("#extension input").focus();
  },
  "?": () => ($("#keys").open ? $("#keys").close() : $("#keys").showModal()),
});

addEventListener("popstate", () => {
  const [, key] = location.pathname.split("hand-in-");
  const check = new URLSearchParams(location.search).get("check") ?? here().check;
  if (key !== here().key || check !== here().check) visit(location.href);
});

// The page is not redrawn for a colleague's decision: the next key would replace it unseen.
setInterval(async () => {
  if (busy || document.hidden) return;
  const desk = $("#desk");
  const news = await ask(`news-${here().key}`, here().stamp).catch(() => null);
  if (!news || busy || desk !== $("#desk")) return;
  $("#news span").textContent = news.said;
  $("#news").hidden = !news.said;
  $("#progress b").textContent = news.left;
  Object.assign($("#progress progress"), { max: news.left + news.decided || 1, value: news.decided });
}, NEWS_EVERY);

addEventListener("DOMContentLoaded", () => onShown.forEach((step) => step(false)));
