"use strict";
// What every page has: the theme, copy buttons, links into folded parts, and keys.
const root = document.documentElement;

// Reads, writes, or with null forgets. Browsers may refuse storage to a page that is opened from a file.
function remembered(storage, key, value) {
  try {
    if (value === null) window[storage].removeItem(key);
    else if (value !== undefined) window[storage].setItem(key, value);
    return window[storage].getItem(key);
  } catch {
    return null;
  }
}

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  remembered("localStorage", "labgrader-theme", root.dataset.theme);
}
root.dataset.theme = remembered("localStorage", "labgrader-theme") || "";
document.addEventListener("click", (event) => event.target.id === "theme" && switchTheme());

// Commands name the folder that this page lies in now.
if (location.protocol === "file:") {
  const bytes = Uint8Array.from(unescape(location.pathname), (byte) => byte.charCodeAt(0));
  const steps = new TextDecoder().decode(bytes).replace(/^\/(?=[A-Za-z]:)/, "").split("/");
  const folder = steps.slice(0, document.getElementById("up") ? -2 : -1);
  for (const place of document.querySelectorAll("[data-path]")) {
    const path = [...folder, place.dataset.path || []].flat().join("/");
    place.textContent = /^[\w./:-]+$/.test(path) ? path : `'${path.replaceAll("'", `'"'"'`)}'`;
  }
}

document.addEventListener("click", async (event) => {
  const button = event.target.closest(".copy");
  if (!button) return;
  const code = button.previousElementSibling;
  try {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  } catch {
    getSelection().selectAllChildren(code);
  }
});

function revealTarget() {
  const target = document.querySelector(":target");
  const folded = target?.closest("details");
  if (!folded) return;
  folded.open = true;
  folded.querySelector("summary").focus({ preventScroll: true });
  target.scrollIntoView({ block: target === folded ? "start" : "center" });
}
addEventListener("hashchange", revealTarget);
addEventListener("load", revealTarget);

function moveToStop(step) {
  const stops = [...document.querySelectorAll("[data-stop]")];
  const here = stops.indexOf(document.activeElement.closest(".check, .file")?.querySelector("summary"));
  stops[Math.max(0, here + step)]?.focus();
}

const keys = {
  t: switchTheme,
  u: () => document.getElementById("up")?.click(),
  n: () => document.getElementById("next")?.click(),
  b: () => document.getElementById("previous")?.click(),
  j: () => moveToStop(1),
  k: () => moveToStop(-1),
};
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || !keys[event.key]) return;
  if (event.target.matches("input:not([type=checkbox]), select, textarea")) return;
  event.preventDefault();
  keys[event.key](event);
});
