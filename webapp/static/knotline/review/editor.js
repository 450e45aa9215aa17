// QA's corrections to a board: the boxes' state, the toolbar, the keys, and saving.
import { views } from "../viewer.js";
import { boxOf, cornersOf, resized } from "./box.js";
import { attach } from "./canvas.js";

const data = JSON.parse(document.getElementById("editor-data").textContent);
const form = document.getElementById("editor");
const [select, status, alert, drawButton] = ["select", "[role=status]", "[role=alert]", "[data-act=draw]"].map((name) => form.querySelector(name));
const history = [];
let [lastSide, saving] = [Object.keys(views)[0], false];

// Between the board's frame and its picture, which may be flipped. It is the same both ways.
const flip = (side, corners) => corners.map(([x, y]) => [x, data.sides[side].flipped ? views[side].width - y : y]);

const editor = {
  // `stored` keeps a box's corners exactly as they came, until it is moved.
  boxes: Object.keys(views).flatMap((side) =>
    data.sides[side].defects.map(({ defect_class, corners_mm }) => ({ ...boxOf(flip(side, corners_mm)), side, kind: defect_class, stored: corners_mm, state: "" })),
  ),
  chosen: null,
  drawing: false,
  kindOf: (box) => data.classes.find(({ id }) => id === box.kind),
  choose(box, side = box.side) {
    [editor.chosen, lastSide] = [box, side];
    render();
  },
  add(side, shape) {
    remember();
    editor.boxes.push({ ...shape, side, kind: select.value, state: "changed" });
    editor.drawing = false;
    editor.choose(editor.boxes.at(-1));
  },
  change(changes, goesOn = false) {
    const box = editor.chosen;
    if (!box) return;
    if (!goesOn) remember();
    Object.assign(box, { state: "changed" }, changes, "kind" in changes || "state" in changes ? {} : { stored: null });
    if (!box.stored) [box.x, box.y] = [within(box.x, views[box.side].length), within(box.y, views[box.side].width)];
    render();
  },
};
const within = (value, most) => Math.min(Math.max(value, 0), most);
const drawers = Object.entries(views).map(([side, view]) => attach(side, view, editor));

function remember() {
  history.push([structuredClone(editor.boxes), editor.boxes.indexOf(editor.chosen)]);
}

function render() {
  const { chosen, boxes, drawing } = editor;
  drawers.forEach((draw) => draw());
  if (chosen) select.value = chosen.kind;
  drawButton.setAttribute("aria-pressed", drawing);
  document.body.classList.toggle("drawing", drawing);
  const size = chosen && [chosen.length, chosen.width].sort((first, second) => second - first).map((mm) => mm.toFixed(1)).join(" × ");
  const progress = `${boxes.filter(({ state }) => state).length} of ${boxes.length} looked at`;
  status.textContent = drawing ? "Drag across the defect." : chosen ? `${progress} · ${editor.kindOf(chosen).label}, ${size} mm` : progress;
}

function step(by) {
  const { boxes, chosen } = editor;
  if (!boxes.length) return;
  editor.choose(boxes.at(chosen ? (boxes.indexOf(chosen) + by) % boxes.length : Math.min(by, 0)));
  const xs = cornersOf(editor.chosen).map(([x]) => x);
  views[lastSide].look(Math.min(...xs) - 60, Math.max(...xs) + 60);
  views[lastSide].overlay.scrollIntoView({ block: "nearest" });
}

function mark(state) {
  const box = editor.chosen;
  if (!box) return step(1);
  const kept = box.stored && box.state !== "changed" ? "accepted" : "changed";
  editor.change({ state: state === "rejected" && box.state !== "rejected" ? state : kept });
  if (editor.boxes.some(({ state }) => !state)) step(1);
}

function shape(change) {
  if (!editor.chosen) return;
  const { x, y, length, width, angle } = editor.chosen;
  editor.change(change({ x, y, length, width, angle }));
}

async function save(nextUrl) {
  if (saving) return;
  const kept = (side) => editor.boxes.filter((box) => box.side === side && box.state !== "rejected");
  const sent = (box) => ({ defect_class: box.kind, corners_mm: box.stored ?? flip(box.side, cornersOf(box)) });
  const body = JSON.stringify({ version: data.version, sides: Object.fromEntries(Object.keys(views).map((side) => [side, kept(side).map(sent)])) });
  saving = true;
  const answer = await fetch(data.url, { method: "POST", body, headers: { "X-CSRFToken": form.elements.csrfmiddlewaretoken.value } }).catch(() => null);
  if (answer?.status === 204) return location.assign(nextUrl);
  const refusal = await answer?.json().catch(() => null);
  alert.firstChild.textContent = refusal?.detail ?? "Nothing was saved: the site did not answer, or you were logged out. Your changes are still here.";
  [alert.hidden, saving] = [false, false];
}

const actions = {
  next: () => step(1),
  previous: () => step(-1),
  accept: () => mark("accepted"),
  reject: () => mark("rejected"),
  draw() {
    [editor.drawing, editor.chosen] = [!editor.drawing, null];
    render();
  },
  undo() {
    if (!history.length) return;
    const [boxes, at] = history.pop();
    [editor.boxes, editor.chosen] = [boxes, boxes[at] ?? null];
    render();
  },
  save: () => save(form.dataset.boardUrl),
  saveAndGoOn: () => save(form.dataset.nextUrl),
};

function onKey({ key, shiftKey }) {
  const [byX, byY] = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[key] ?? [];
  if (byX !== undefined && editor.chosen) return () => shape((box) => (shiftKey ? resized(box, byX, -byY) : { x: box.x + byX, y: box.y + byY }));
  if (/^[1-9]$/.test(key) && data.classes[key - 1]) return () => reclassify(data.classes[key - 1].id);
  const turn = (degrees) => () => shape(({ angle }) => ({ angle: angle + (degrees * Math.PI) / 180 }));
  const view = views[lastSide];
  return {
    j: actions.next, k: actions.previous, a: actions.accept, x: actions.reject, delete: actions.reject, d: actions.draw, u: actions.undo,
    s: shiftKey ? actions.saveAndGoOn : actions.save,
    q: turn(-2), e: turn(2), z: () => view.pan(-1), c: () => view.pan(1),
    n: () => editor.add(lastSide, { x: within(view.middle(), view.length), y: view.width / 2, length: 20, width: 20, angle: 0 }),
    escape: () => (editor.drawing ? actions.draw() : editor.choose(null, lastSide)),
  }[key.toLowerCase()];
}

function reclassify(kind) {
  select.value = kind;
  editor.change({ kind });
}

form.addEventListener("click", ({ target }) => actions[target.closest("[data-act]")?.dataset.act]?.());
select.addEventListener("change", () => reclassify(select.value));
document.addEventListener("keydown", (event) => {
  const action = !(event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select, input[type=text]")) && onKey(event);
  if (!action) return;
  event.preventDefault();
  action();
});
for (const button of document.querySelectorAll("[data-show-side]")) {
  const { showSide, showDefects } = button.dataset;
  button.addEventListener("click", () => editor.choose(editor.boxes.filter(({ side }) => side === showSide)[parseInt(showDefects)] ?? null, showSide));
}
addEventListener("beforeunload", (event) => history.length && !saving && event.preventDefault());
render();
