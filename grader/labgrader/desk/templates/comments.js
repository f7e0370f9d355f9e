"use strict";
// The current line of the source, and writing comments.
const SAVED_SHOWN = 6;
const sourceLines = () => [...document.querySelectorAll("#source [open] > .code > div")];
let current = ""; // the id of the current line
let commented = {}; // the file and line that the open comment is for; nothing for the whole

function goToLine(line, block = "nearest") {
  if (!line) return;
  $(".code .current")?.classList.remove("current");
  line.closest("details").open = true;
  if (line.matches("details")) return goToLine(line.querySelector(".code > div"), "center");
  line.classList.add("current");
  current = line.id;
  if (block) line.scrollIntoView({ block });
}

function moveLine(step) {
  const lines = sourceLines();
  const index = lines.findIndex((line) => line.id === current) + step;
  goToLine(lines[Math.max(0, Math.min(index, lines.length - 1))]);
}

function openComment(line, focus = true) {
  const form = $("#comment");
  const [, file, number] = line?.id.match(/^f(\d+)-(\d+)$/) ?? [];
  commented = { file, line: number };
  if (line) line.after(form);
  else $("#comments h2").after(form);
  form.hidden = false;
  offerSaved();
  if (form.text.value) keepDraft(form, commented);
  if (!focus) return;
  form.text.focus();
  form.scrollIntoView({ block: "nearest" });
}

// Every comment in the class is offered again, the commonest first.
function offerSaved() {
  const form = $("#comment");
  const words = form.text.value.toLowerCase().match(/\S+/g) ?? [];
  const fitting = JSON.parse($("#saved").textContent).filter((text) =>
    text !== form.text.value && words.every((word) => text.toLowerCase().includes(word)));
  form.querySelector(".saved").replaceChildren(...fitting.slice(0, SAVED_SHOWN).map((textContent) =>
    Object.assign(document.createElement("button"), { type: "button", role: "option", textContent })));
}

onShown.push((isSame) => {
  const wide = getComputedStyle($("#source")).overflowY === "auto";
  const line = document.getElementById(isSame ? current : here().start) ?? sourceLines()[0];
  goToLine(line?.matches("details") && !wide ? null : line, !isSame && wide && "center");
  $("#source").focus({ preventScroll: true }); // so that Space and the arrows scroll it
  const form = $("#comment");
  const draft = draftOf(form);
  form.text.value = draft.text ?? "";
  if (draft.text) openComment(document.getElementById(`f${draft.file}-${draft.line}`), false);

  form.addEventListener("input", () => {
    keepDraft(form, commented);
    offerSaved();
  });
  form.addEventListener("submit", () => decide(form, { do: "comment", text: form.text.value, ...commented }));
  form.addEventListener("click", ({ target }) => {
    if (target.matches(".cancel")) {
      dropDraft(form);
      form.text.value = "";
      form.hidden = true;
    } else if (target.role === "option") {
      form.text.value = target.textContent;
      form.dispatchEvent(new Event("input"));
      form.text.focus();
    }
  });
  form.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const stops = [form.text, ...form.querySelectorAll("[role=option]")];
    const atEnd = target !== form.text || target.selectionStart === target.value.length;
    if (key === "Escape") {
      form.hidden = !form.text.value;
      return;
    }
    event.stopPropagation(); // on a saved comment, a letter is no command
    if (key === "Enter" && target === form.text && !event.shiftKey && !event.isComposing) form.requestSubmit();
    else if (key === "ArrowDown" && atEnd) stops[stops.indexOf(target) + 1]?.focus();
    else if (key === "ArrowUp" && target !== form.text) stops[stops.indexOf(target) - 1]?.focus();
    else return;
    event.preventDefault();
  });
});

document.addEventListener("click", (event) => {
  const [line, link] = [event.target.closest(".code > div"), event.target.closest("a[href^='#f']")];
  if (link) {
    event.preventDefault();
    goToLine(document.getElementById(link.hash.slice(1)), "center");
  } else if (line && getSelection().isCollapsed) {
    goToLine(line, null);
    const gutter = line.getBoundingClientRect().left + parseFloat(getComputedStyle(line).paddingLeft);
    if (event.clientX < gutter) openComment(line);
  } else if (event.target.closest("#on-whole")) openComment(null);
});

Object.assign(keys, {
  j: () => moveLine(1),
  k: () => moveLine(-1),
  J: () => moveLine(10),
  K: () => moveLine(-10),
  c: () => openComment($(".code .current")),
  C: () => openComment(null),
});
