// Draws each [data-chart] from the JSON that it names. A click on a point opens the boards behind it.
function draw(element) {
  const { data, layout } = JSON.parse(document.getElementById(element.dataset.chart).textContent);
  const axis = { fixedrange: true, gridcolor: "#eceeeb", zeroline: false, automargin: true };
  const look = {
    showlegend: true,
    ...layout,
    font: { family: getComputedStyle(element).fontFamily, size: 0.8 * parseFloat(getComputedStyle(element).fontSize), color: "#414b48" },
    margin: { t: 6, r: 6, b: 6, l: 6 },
    legend: { orientation: "h", x: 0, yref: "container", y: 0, yanchor: "bottom", traceorder: "normal" },
    hovermode: "closest",
    xaxis: { ...axis, showgrid: false, ...layout.xaxis },
    yaxis: { ...axis, rangemode: "tozero", ...layout.yaxis },
  };
  Plotly.newPlot(element, data, look, { displayModeBar: false, responsive: true });
  element.on("plotly_click", ({ points }) => points[0].customdata && location.assign(points[0].customdata));
}

const charts = () => document.querySelectorAll("[data-chart]");
charts().forEach(draw);
// A page that refreshes itself replaces its charts.
document.addEventListener("htmx:beforeCleanupElement", ({ target }) => target.matches?.("[data-chart]") && Plotly.purge(target));
document.addEventListener("htmx:load", ({ target }) => target.id === "figures" && charts().forEach(draw));
