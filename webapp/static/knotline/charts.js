// Draws each [data-chart] from the JSON that it names. A click on a point opens the boards behind it.
function draw(element) {
  const { data, layout } = JSON.parse(document.getElementById(element.dataset.chart).textContent);
  const axis = { fixedrange: true, gridcolor: "#eceeeb", zeroline: false, automargin: true };
  const look = {
    ...layout,
    font: { family: getComputedStyle(element).fontFamily, size: 12, color: "#414b48" },
    margin: { t: 6, r: 6, b: 6, l: 6 },
    showlegend: true,
    legend: { orientation: "h", x: 0, y: -0.12, yanchor: "top", traceorder: "normal" },
    hovermode: "closest",
    xaxis: { ...axis, showgrid: false, ...layout.xaxis },
    yaxis: { ...axis, rangemode: "tozero", ...layout.yaxis },
  };
  Plotly.newPlot(element, data, look, { displayModeBar: false, responsive: true });
  element.on("plotly_click", ({ points }) => location.assign(points[0].customdata));
}

const charts = () => document.querySelectorAll("[data-chart]");
charts().forEach(draw);
document.addEventListener("htmx:beforeSwap", ({ detail }) => detail.shouldSwap && charts().forEach((chart) => Plotly.purge(chart)));
document.addEventListener("htmx:afterSettle", () => charts().forEach(draw));
