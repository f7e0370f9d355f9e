"use strict";
// Typing into the student's program. The server escapes the transcript that it sends.
let playing = null; // the run's id, and its address
let turns = Promise.resolve(); // lines reach the program in the order that they were typed

function stopPlaying() {
  if (playing) navigator.sendBeacon(playing.address, JSON.stringify({ do: "stop", run: playing.run }));
  playing = null;
}

async function play(form, action, line = "") {
  const [screen, typing, status] = [".transcript", ".typing", "[role=status]"].map((s) => form.querySelector(s));
  if (!form.isConnected) return;
  if (["start", "retype", "stop"].includes(action)) stopPlaying();
  if (action === "stop") return (screen.hidden = typing.hidden = true);
  const address = `play-${here().key}`;
  status.textContent = playing ? "Running…" : "Building it…";
  try {
    const { run, html, waiting } = await ask(address, { do: action, check: here().check, run: playing?.run, line });
    playing = { run, address };
    if (!form.isConnected) return stopPlaying();
    screen.innerHTML = html;
    screen.hidden = false;
    screen.scrollTop = screen.scrollHeight;
    // The field keeps the keys when the program ends: a line typed ahead must not decide the case.
    form.line.placeholder = waiting ? "Type a line, then Enter" : "It has ended. Esc leaves this field.";
    showProblem(form, "");
    typing.scrollIntoView({ block: "nearest" });
  } catch (error) {
    showProblem(form, error.message);
  }
  status.textContent = "";
}

let playForm = null;
onShown.push((isSame) => {
  if (isSame && playing) return $("#play").replaceWith(playForm);
  stopPlaying();
  const form = (playForm = $("#play"));
  const queue = (...what) => (turns = turns.then(() => play(form, ...what)));
  form?.addEventListener("click", ({ target }) => {
    const action = target.closest("[data-play]")?.dataset.play;
    if (!action) return;
    form.querySelector(".typing").hidden = false;
    form.line.focus();
    queue(action);
  });
  form?.addEventListener("submit", () => {
    queue("send", form.line.value);
    form.line.value = "";
  });
});
addEventListener("pagehide", stopPlaying);
