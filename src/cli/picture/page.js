// @ts-check

/** @typedef {[cell: number, oldTile: number, newTile: number]} Change */

/**
 * Makes a slider show the steps of its figure.
 * @param {HTMLElement} figure
 * @param {HTMLInputElement} slider
 */
function animate(figure, slider) {
  const steps = [...figure.querySelectorAll("span")];
  const scenes = [...figure.querySelectorAll(".scene")];
  const cells = scenes.map((scene) => [...scene.querySelectorAll("i")]);
  const palette = [...(figure.querySelector("template")?.content.querySelectorAll("i") ?? [])];
  let shown = 0;

  slider.addEventListener("input", () => {
    steps[shown].hidden = true;
    while (shown !== slider.valueAsNumber) {
      const isForward = shown < slider.valueAsNumber;
      const { scene, changes } = steps[isForward ? ++shown : shown--].dataset;
      for (const [at, oldTile, newTile] of /** @type {Change[]} */ (JSON.parse(changes ?? "[]"))) {
        const [cell, tile] = [cells[Number(scene)][at], palette[isForward ? newTile : oldTile]];
        cell.textContent = tile.textContent;
        cell.style.cssText = tile.style.cssText;
      }
    }
    steps[shown].hidden = false;
    const current = Number(steps[shown].dataset.scene);
    scenes.forEach((scene, index) => scene.toggleAttribute("hidden", index !== current));
  });
}

for (const figure of document.querySelectorAll("figure")) {
  const slider = figure.querySelector("input");
  if (slider) animate(figure, slider);
}

const button = document.querySelector("button");
button?.addEventListener("click", async () => {
  try {
    await navigator.clipboard.writeText(JSON.parse(button.dataset.input ?? '""'));
    button.textContent = "Copied";
  } catch {
    button.textContent = "The browser refused to copy";
  }
});
button?.addEventListener("blur", () => (button.textContent = "Copy"));
