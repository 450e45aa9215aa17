// The zoomable picture of a side. OpenSeadragon counts in board lengths; everything drawn over it is in millimetres.
const LABELS_FROM_PX_PER_MM = 1.1;

function openViewer(section) {
  const [length, width] = [section.dataset.length, section.dataset.width].map(Number);
  const [strip, overlay, canvas] = [".strip", ".overlay", ".canvas"].map((name) => section.querySelector(name));
  const viewer = OpenSeadragon({
    element: canvas,
    tileSources: { type: "image", url: strip.querySelector("image").getAttribute("href") },
    drawer: "canvas",
    showNavigationControl: false,
    maxZoomPixelRatio: 4,
    animationTime: 0.4,
    visibilityRatio: 0.9,
    gestureSettingsMouse: { clickToZoom: false, dblClickToZoom: true },
  });

  overlay.appendChild(strip.querySelector(".marks").cloneNode(true));
  const boxes = overlay.appendChild(strip.querySelector(".boxes").cloneNode(true));
  const polygons = [...boxes.children];
  const bounds = new Map(polygons.map((polygon) => [polygon.dataset.number, polygon.getBBox()]));
  const limits = (polygon) => polygon.classList.contains("limiting");
  const labels = [...polygons.filter(limits), ...polygons.filter((polygon) => !limits(polygon))].map(({ dataset }) => {
    const box = bounds.get(dataset.number);
    const label = boxes.appendChild(document.createElementNS(overlay.namespaceURI, "text"));
    const above = box.y > width / 2;
    label.textContent = dataset.label;
    label.dataset.number = dataset.number;
    label.setAttribute("x", box.x + box.width / 2);
    label.setAttribute("y", above ? box.y : box.y + box.height);
    label.setAttribute("dy", above ? "-0.5em" : "1.2em");
    return label;
  });

  // Where two labels would overlap, the one whose defect limits the grade stays.
  function thinLabels(pxPerMm) {
    const placed = [];
    for (const label of labels) {
      const [x, y] = ["x", "y"].map((name) => label.getAttribute(name) * pxPerMm);
      const spot = { x, y: y + 12 * parseFloat(label.getAttribute("dy")), reach: 3.7 * label.textContent.length };
      const crowded = placed.some((other) => Math.abs(other.x - x) < other.reach + spot.reach && Math.abs(other.y - spot.y) < 14);
      label.classList.toggle("crowded", crowded);
      if (!crowded) placed.push(spot);
    }
  }

  function follow() {
    const view = viewer.viewport.getBounds(true).times(length);
    const pxPerMm = canvas.clientWidth / view.width;
    overlay.setAttribute("viewBox", `${view.x} ${view.y} ${view.width} ${view.height}`);
    overlay.style.setProperty("--label-size", `${12 / pxPerMm}px`);
    overlay.classList.toggle("far", pxPerMm < LABELS_FROM_PX_PER_MM);
    thinLabels(pxPerMm);
    const window = strip.querySelector(".window");
    window.setAttribute("x", view.x);
    window.setAttribute("width", view.width);
  }

  function look(from, to, immediately) {
    viewer.viewport.fitBoundsWithConstraints(new OpenSeadragon.Rect(from, -0.06 * width, to - from, 1.12 * width).times(1 / length), immediately);
  }

  function pointAt(position) {
    const { x, y } = viewer.viewport.pointFromPixel(position, true).times(length);
    return [x, y];
  }

  function choose(numbers) {
    for (const element of section.querySelectorAll("[data-number]")) {
      element.classList.toggle("chosen", numbers.includes(element.dataset.number));
    }
  }

  function show(numbers, immediately = false) {
    const shown = numbers.map((number) => bounds.get(number)).filter(Boolean);
    if (!shown.length) return look(0, (width * canvas.clientWidth) / canvas.clientHeight, immediately);
    look(Math.min(...shown.map((box) => box.x)) - 60, Math.max(...shown.map((box) => box.x + box.width)) + 60, immediately);
  }

  viewer.addHandler("update-viewport", follow);
  viewer.addHandler("open", () => {
    show(polygons.filter(limits).slice(0, 1).map((polygon) => polygon.dataset.number), true);
    follow();
    section.dataset.ready = "";
  });
  viewer.addHandler("canvas-click", ({ position, quick }) => {
    const [x, y] = pointAt(position);
    const under = ([, box]) => x > box.x - 3 && x < box.x + box.width + 3 && y > box.y - 3 && y < box.y + box.height + 3;
    if (quick) choose([...bounds].filter(under).map(([number]) => number));
  });
  for (const type of ["pointerdown", "pointermove"]) {
    strip.addEventListener(type, (event) => {
      if (!event.buttons) return;
      const { x } = new DOMPoint(event.clientX, event.clientY).matrixTransform(strip.getScreenCTM().inverse());
      viewer.viewport.panTo(new OpenSeadragon.Point(x, width / 2).divide(length)).applyConstraints();
    });
  }
  for (const button of section.querySelectorAll("[data-zoom]")) {
    const factor = Number(button.dataset.zoom);
    button.addEventListener("click", () => (factor ? viewer.viewport.zoomBy(factor).applyConstraints() : viewer.viewport.goHome()));
  }
  for (const button of document.querySelectorAll(`[data-show-side="${section.dataset.side}"]`)) {
    button.addEventListener("click", () => {
      const numbers = button.dataset.showDefects.split(" ");
      choose(numbers);
      show(numbers);
      canvas.scrollIntoView({ block: "nearest", behavior: "smooth" });
    });
  }
  const seen = () => viewer.viewport.getBounds(true);
  return {
    viewer, overlay, length, width, look, pointAt,
    mmPerPx: () => (seen().width * length) / canvas.clientWidth,
    middle: () => viewer.viewport.getCenter().x * length,
    pan: (screens) => viewer.viewport.panBy(new OpenSeadragon.Point(0.8 * screens * seen().width, 0)).applyConstraints(),
  };
}

export const views = Object.fromEntries([...document.querySelectorAll("[data-side]")].map((section) => [section.dataset.side, openViewer(section)]));
