"use strict";
// The class page at the desk: taking a share, dismissing a pair, and exports.
const shareForm = $("#share");

async function takeShare(change = {}) {
  const { who, ...share } = { ...Object.fromEntries(new FormData(shareForm)), ...change };
  try {
    await ask("assistant", { who, share });
    location.reload();
  } catch (error) {
    showProblem(shareForm, error.message);
  }
}
shareForm.addEventListener("change", () => takeShare());
shareForm.addEventListener("submit", (event) => event.preventDefault());
for (const button of document.querySelectorAll("[data-part]")) {
  const { part, name } = button.dataset;
  button.addEventListener("click", () => takeShare({ [part]: button.ariaPressed === "true" ? "" : name }));
}

for (const form of document.querySelectorAll(".dismiss")) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    try {
      const answer = await ask(`hand-in-${form.dataset.key}`, { do: "dismiss", case: form.dataset.other, why: form.why.value });
      tab.made.push(answer);
      keepTab();
      form.parentNode.remove();
      toast(answer.said, true);
    } catch (error) {
      toast(error.message);
    }
  });
}

const exportForm = $("#export form");
exportForm.to.addEventListener("change", () => {
  const more = exportForm.querySelector("fieldset");
  more.hidden = more.disabled = !exportForm.to.selectedOptions[0].hasAttribute("data-sheet");
});
exportForm.addEventListener("submit", (event) => {
  event.preventDefault();
  const report = exportForm.querySelector(".report");
  alone(async () => {
    report.hidden = true;
    try {
      const { name, data, said } = await ask("export", new FormData(exportForm));
      const file = new Blob([Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0))]);
      Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name }).click();
      Object.assign(report, { textContent: said, hidden: false });
      showProblem(exportForm, "");
    } catch (error) {
      showProblem(exportForm, error.message);
    }
  });
});
