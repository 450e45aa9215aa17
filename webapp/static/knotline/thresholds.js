// Reads each slider's precision and recall off the curves, which have a point for every hundredth of confidence.
const form = document.getElementById("thresholds");
const curves = JSON.parse(document.getElementById("curves").textContent).data;
const percent = (share) => (share === null ? "–" : `${Math.round(100 * share)}%`);

function show(row) {
  const [threshold, curve] = [row.querySelector("input").valueAsNumber, curves.find(({ meta }) => meta === row.dataset.class)];
  const at = Math.round(100 * threshold) - 1;
  [threshold.toFixed(2), percent(curve.y[at]), percent(curve.x[at])].forEach((text, column) => (row.cells[2 + column].textContent = text));
}

form.querySelectorAll("[data-class]").forEach(show);
form.addEventListener("input", ({ target }) => {
  show(target.closest("tr"));
  form.querySelector("button").disabled = false;
});
document.getElementById("angles-of")?.addEventListener("change", ({ target }) => {
  target.form.action = "#angles";
  target.form.requestSubmit();
});
