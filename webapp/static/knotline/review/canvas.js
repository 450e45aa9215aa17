// Draws the boxes being edited over one side's viewer, and turns the mouse's presses and drags into changes.
import { between, cornersOf, holds, onPicture } from "./box.js";

const [GRIP_PX, TURN_PX] = [7, 24];
const MARKS = { accepted: "✓ ", changed: "✎ ", rejected: "✕ " };

export function attach(side, view, editor) {
  const layer = view.overlay.appendChild(element("g", { class: "editing" }));
  const own = () => editor.boxes.filter((box) => box.side === side);
  const chosen = () => own().find((box) => box === editor.chosen && box.state !== "rejected");
  const turnGrip = (box) => onPicture(box, box.length / 2 + TURN_PX * view.mmPerPx(), 0);

  function element(name, attributes, text = "") {
    const node = document.createElementNS(view.overlay.namespaceURI, name);
    Object.entries(attributes).forEach((attribute) => node.setAttribute(...attribute));
    node.textContent = text;
    return node;
  }

  function draw() {
    const nodes = own().flatMap((box) => {
      const [kind, corners] = [editor.kindOf(box), cornersOf(box)];
      const [look, ys] = [`${box.state} ${box === editor.chosen ? "chosen" : ""}`, corners.map(([, y]) => y)];
      const place = box.y > view.width / 2 ? { y: Math.min(...ys), dy: "-0.7em" } : { y: Math.max(...ys), dy: "1.4em" };
      return [
        element("polygon", { points: corners.join(" "), stroke: kind.colour, class: look }),
        element("text", { x: box.x, ...place, class: look }, (MARKS[box.state] ?? "") + kind.label),
      ];
    });
    if (chosen()) {
      const r = (GRIP_PX - 3) * view.mmPerPx();
      const [cx, cy] = turnGrip(chosen());
      nodes.push(...cornersOf(chosen()).map(([x, y]) => element("rect", { x: x - r, y: y - r, width: 2 * r, height: 2 * r })));
      nodes.push(element("circle", { cx, cy, r: 1.4 * r }));
    }
    layer.replaceChildren(...nodes);
  }

  // What dragging from `start` does: a function from where the mouse is to the chosen box's new shape.
  function grab(start) {
    const near = ([x, y]) => Math.hypot(x - start[0], y - start[1]) < GRIP_PX * view.mmPerPx();
    if (editor.drawing) return (point) => between(start, point, 0);
    const held = chosen() && { ...chosen() };
    if (held && near(turnGrip(held))) return ([x, y]) => ({ angle: Math.atan2(y - held.y, x - held.x) });
    const corner = held ? cornersOf(held).findIndex(near) : -1;
    if (corner >= 0) return (point) => between(cornersOf(held)[(corner + 2) % 4], point, held.angle);
    const under = own().filter((box) => holds(box, start, 4 * view.mmPerPx()));
    const [smallest] = under.sort((first, second) => first.length * first.width - second.length * second.width);
    editor.choose(smallest ?? null, side);
    const from = { ...smallest };
    return smallest && (([x, y]) => ({ x: from.x + x - start[0], y: from.y + y - start[1] }));
  }

  let [drag, pressedAt, begun] = [null, null, false];
  view.viewer.addHandler("canvas-press", ({ position }) => ([drag, pressedAt, begun] = [grab(view.pointAt(position)), position, false]));
  view.viewer.addHandler("canvas-drag", (event) => {
    event.preventDefaultAction = Boolean(drag);
    if (!drag || (!begun && event.position.distanceTo(pressedAt) < 3)) return;
    const shape = drag(view.pointAt(event.position));
    if (editor.drawing) editor.add(side, shape);
    else editor.change(shape, begun);
    begun = true;
  });
  view.viewer.addHandler("canvas-drag-end", (event) => (event.preventDefaultAction = Boolean(drag)));
  view.viewer.addHandler("canvas-key", (event) => (event.preventDefaultAction = !"+=-".includes(event.originalEvent.key)));
  view.viewer.addHandler("update-viewport", draw);
  return draw;
}
