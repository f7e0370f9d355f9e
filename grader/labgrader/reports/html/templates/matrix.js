"use strict";
// The table of submissions by checks. Students' text is only ever set as text.
const data = document.getElementById("data");
const { checks, kinds, outcomes, rows } = JSON.parse(data.textContent);
const BATCH = 200; // rows drawn at a time, so that thousands stay quick
const body = document.querySelector("#matrix tbody");
const [search, rest, table] = ["search", "rest", "submissions"].map((id) => document.getElementById(id));
const scroller = document.querySelector(".scroll");
const controls = document.querySelectorAll("[data-filter]");
// The view outlives the page, for Back, a refresh, and "next" on a submission's page.
const view = { sort: "name", down: false, search: "", fault: "", check: "", section: "", group: "", show: "" };
const before = JSON.parse(remembered("sessionStorage", location.pathname) || "{}");
Object.assign(view, before.view);
let listed = [];
let visited = before.visited;

// Unicode does not take these for a plain letter with a mark.
const PLAIN = { ø: "o", æ: "ae", œ: "oe", ß: "ss", đ: "d", ð: "d", þ: "th", ł: "l", ı: "i" };
const SPELT_OUT = { ø: "oe", ö: "oe", ä: "ae", å: "aa", ü: "ue" };
const spelt = (text, letters) => text.normalize().toLowerCase().replace(/[^ -~]/g, (c) => letters[c] ?? c);
const plain = (text) => spelt(text.normalize("NFKD").replace(/\p{M}/gu, ""), PLAIN);
const holds = (text, query) => query.every((word) => text.includes(word));

const known = outcomes.map(([verdict, cause, overridden]) => ({ verdict, cause, overridden, words: plain(cause) }));
const byName = new Intl.Collator(undefined, { numeric: true }).compare;
rows.sort((a, b) => byName(a.name, b.name));
for (const row of rows) {
  row.cells = row.cells.map((index) => known[index]);
  const who = `${row.name} ${row.students} ${row.ids}`;
  row.words = plain(`${who} ${spelt(who, SPELT_OUT)}`);
}

// Each is given a row, and its cells: all of them, or that of the chosen check.
const isOpen = (cell) => ["review", "error"].includes(cell?.verdict);
const filters = {
  "": () => true,
  open: (row, cells) => cells.some(isOpen) || (!view.check && row.status !== "graded"),
  failing: (row, cells) => (view.check ? cells[0]?.verdict === "fail" : row.failed),
  passing: (row, cells) => (view.check ? cells[0]?.verdict === "pass" : row.passed),
  overridden: (row, cells) => cells.some((cell) => cell?.overridden),
  late: (row) => row.late,
};

function matching() {
  const [names, fault] = [view.search, view.fault].map((text) => plain(text).match(/\S+/g) ?? []);
  const column = checks.indexOf(view.check);
  const isFault = (cell) => cell && cell.verdict !== "skipped" && holds(cell.words, fault);
  return rows.filter((row) => {
    const cells = view.check ? [row.cells[column]] : row.cells;
    return filters[view.show](row, cells) && holds(row.words, names)
      && (!fault.length || cells.some(isFault))
      && (!view.section || row.sections.includes(view.section))
      && (!view.group || row.groups.includes(view.group));
  });
}

const linkTo = (row, check = view.check) => row.link + (check && data.dataset.toCheck + encodeURI(check));

const WORST_FIRST = ["fail", "review", "error", "skipped", "pass", undefined];

function sorted(some) {
  if (view.sort === "name") return view.down ? some.reverse() : some;
  const key = view.sort === "points"
    ? (row) => (row.grade ? row.points : -1)
    : (row) => WORST_FIRST.indexOf(row.cells[view.sort]?.verdict);
  return some.sort((a, b) => (key(a) - key(b)) * (view.down ? -1 : 1));
}

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function drawRow(row) {
  const line = add(body, "tr");
  const head = add(line, "th", { scope: "row", title: `${row.name} ${row.students}`.trim() });
  add(head, "a", { href: linkTo(row), textContent: row.name, tabIndex: -1 });
  if (row.late) add(head, "span", { className: "tag late", textContent: "late", title: row.late });
  if (row.students) add(head, "small", { textContent: row.students });
  add(line, "td", {
    className: row.status === "graded" ? "grade" : "grade open",
    textContent: row.grade || row.status,
    title: row.status,
  });
  row.cells.forEach((cell, column) => {
    const place = add(line, "td", { className: checks[column] === view.check ? "chosen" : "" });
    if (!cell) return;
    const verdict = cell.verdict + (cell.overridden ? ", overridden" : "");
    add(place, "a", {
      className: `cell ${cell.verdict} ${kinds[column]}${cell.overridden ? " overridden" : ""}`,
      href: linkTo(row, checks[column]),
      title: `${checks[column]}: ${verdict}\n${cell.cause}`.trim(),
      tabIndex: -1,
    });
  });
}

function drawMore() {
  listed.slice(body.rows.length, body.rows.length + BATCH).forEach(drawRow);
  const left = listed.length - body.rows.length;
  rest.hidden = !left;
  rest.textContent = `Show more (${left} left)`;
}

function draw() {
  for (const control of controls) {
    control.value = view[control.id];
    view[control.id] = control.value; // a remembered choice may be gone
  }
  listed = sorted(matching());
  body.replaceChildren();
  drawMore();
  body.querySelector("a")?.setAttribute("tabindex", "0"); // the table is one stop for Tab
  document.getElementById("shown").textContent = `${listed.length} of ${rows.length}`;
  for (const button of document.querySelectorAll("[data-sort]")) {
    const order = view.down ? "descending" : "ascending";
    button.parentNode.setAttribute("aria-sort", button.dataset.sort === view.sort ? order : "none");
  }
}

function remember() {
  const place = { drawn: body.rows.length, top: scroller.scrollTop, left: scroller.scrollLeft, y: scrollY };
  remembered("sessionStorage", location.pathname, JSON.stringify({ view, place, visited }));
}

function restore() {
  const { drawn, top, left, y } = before.place;
  const index = listed.findIndex((row) => row.link === visited);
  while (body.rows.length < Math.min(Math.max(drawn, index + 1), listed.length)) drawMore();
  scroller.scrollTo(left, top);
  scrollTo(0, y);
  body.rows[index]?.querySelector("a").focus();
}

// A submission's page comes here to learn which is next. True if there is one.
function passOn() {
  const [, way, link] = location.hash.match(/^#(after|before)=(.*)/) ?? [];
  if (!way) return false;
  const order = listed.some((row) => row.link === link) ? listed : rows;
  const next = order[order.findIndex((row) => row.link === link) + (way === "after" ? 1 : -1)];
  visited = next?.link ?? link;
  if (!next) history.replaceState(null, "", location.pathname);
  else {
    remembered("sessionStorage", location.pathname, JSON.stringify({ ...before, visited }));
    location.replace(linkTo(next));
  }
  return Boolean(next);
}

function change(changes) {
  Object.assign(view, changes);
  visited = undefined;
  draw();
  scroller.scrollTop = 0;
  table.classList.add("searched");
  if (!("sort" in changes)) table.scrollIntoView();
}

function move(down, right) {
  const here = document.activeElement.closest("#matrix tbody tr");
  const index = here ? here.sectionRowIndex + down : 0;
  if (index >= body.rows.length) drawMore();
  const column = here ? [...here.querySelectorAll("a")].indexOf(document.activeElement) + right : 0;
  body.rows[index]?.querySelectorAll("a")[column]?.focus();
}

Object.assign(keys, { "/": () => search.focus(), j: () => move(1, 0), k: () => move(-1, 0) });
const ARROWS = { ArrowDown: [1, 0], ArrowUp: [-1, 0], ArrowRight: [0, 1], ArrowLeft: [0, -1] };
body.addEventListener("keydown", (event) => {
  if (!ARROWS[event.key] || event.altKey || event.metaKey) return;
  event.preventDefault();
  move(...ARROWS[event.key]);
});
search.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" && event.key !== "ArrowDown") return;
  event.preventDefault();
  move(0, 0);
});
for (const control of controls) {
  control.addEventListener("input", () => change({ [control.id]: control.value }));
}
for (const link of document.querySelectorAll("[data-show]")) {
  const others = { search: "", fault: "", section: "", group: "" };
  link.addEventListener("click", () => change({ ...others, ...link.dataset }));
}
body.addEventListener("click", (event) => (visited = listed[event.target.closest("tr").sectionRowIndex].link));
addEventListener("beforeprint", () => {
  while (body.rows.length < listed.length) drawMore();
});
rest.addEventListener("click", drawMore);
for (const button of document.querySelectorAll("[data-sort]")) {
  const sort = button.dataset.sort;
  button.addEventListener("click", () => change({ sort, down: view.sort === sort && !view.down }));
}
for (const part of ["section", "group"]) {
  const [control, names] = [document.getElementById(part), new Set(rows.flatMap((row) => row[`${part}s`]))];
  for (const name of [...names].sort(byName)) control.add(new Option(name, name));
  control.hidden = !names.size;
}
draw();
if (!passOn()) {
  addEventListener("pagehide", remember);
  const followed = location.hash && performance.getEntriesByType("navigation")[0].type === "navigate";
  if (before.place && !followed) {
    history.scrollRestoration = "manual";
    table.classList.add("searched");
    restore();
  }
}
