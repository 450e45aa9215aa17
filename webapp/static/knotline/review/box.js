// A box on a side's picture: centre, length along its own axis, width, and angle in radians. All in millimetres.
const LEAST_MM = 0.5;
const SIGNS = [[-1, -1], [1, -1], [1, 1], [-1, 1]];

export function boxOf([first, second, third]) {
  return {
    x: (first[0] + third[0]) / 2,
    y: (first[1] + third[1]) / 2,
    length: Math.hypot(second[0] - first[0], second[1] - first[1]),
    width: Math.hypot(third[0] - second[0], third[1] - second[1]),
    angle: Math.atan2(second[1] - first[1], second[0] - first[0]),
  };
}

export function onPicture({ x, y, angle }, along, across) {
  return [x + along * Math.cos(angle) - across * Math.sin(angle), y + along * Math.sin(angle) + across * Math.cos(angle)];
}

function inBox({ x, y, angle }, point) {
  return onPicture({ x: 0, y: 0, angle: -angle }, point[0] - x, point[1] - y);
}

export const cornersOf = (box) => SIGNS.map(([along, across]) => onPicture(box, (along * box.length) / 2, (across * box.width) / 2));

export function holds(box, point, margin) {
  const [along, across] = inBox(box, point);
  return Math.abs(along) < box.length / 2 + margin && Math.abs(across) < box.width / 2 + margin;
}

// The box of this angle that has these two opposite corners.
export function between(first, second, angle) {
  const [along, across] = inBox({ x: first[0], y: first[1], angle }, second);
  return resized({ x: (first[0] + second[0]) / 2, y: (first[1] + second[1]) / 2, length: Math.abs(along), width: Math.abs(across), angle }, 0, 0);
}

// Grows whichever side lies more nearly along the board by `byX`, and the other by `byY`.
export function resized(box, byX, byY) {
  const [along, across] = Math.abs(Math.cos(box.angle)) > Math.SQRT1_2 ? [byX, byY] : [byY, byX];
  return { ...box, length: Math.max(LEAST_MM, box.length + along), width: Math.max(LEAST_MM, box.width + across) };
}
