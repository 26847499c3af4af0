/** The faces of a cube, in the order +X −X +Y −Y +Z −Z. On a face, `s` runs to the right and `t` downwards. */

/** Ties go to Z, then to Y. */
export function faceOf(x: number, y: number, z: number): number {
  const alongX = Math.abs(x);
  const alongY = Math.abs(y);
  const alongZ = Math.abs(z);
  if (alongZ >= alongX && alongZ >= alongY) return z < 0 ? 5 : 4;
  if (alongY >= alongX) return y < 0 ? 3 : 2;
  return x < 0 ? 1 : 0;
}

/** Writes a vector as the face sees it: `s`, `t`, and how far it goes towards the face. */
export function toFace(face: number, x: number, y: number, z: number, out: Float64Array): void {
  const sign = face & 1 ? -1 : 1;
  out[0] = face < 2 ? -sign * z : face < 4 ? x : sign * x;
  out[1] = face >> 1 === 1 ? sign * z : -y;
  out[2] = sign * (face < 2 ? x : face < 4 ? y : z);
}

/** The inverse of `toFace`. With `s` and `t` from −1 to 1 and a distance of 1, it gives a point on the cube. */
export function fromFace(face: number, s: number, t: number, distance: number, out: Float64Array): void {
  const sign = face & 1 ? -1 : 1;
  out[0] = face < 2 ? sign * distance : face < 4 ? s : sign * s;
  out[1] = face >> 1 === 1 ? sign * distance : -t;
  out[2] = face < 2 ? -sign * s : face < 4 ? sign * t : sign * distance;
}

const point = new Float64Array(3);

/**
 * The texel's number within a cube whose faces are `size` wide. One of `x` and `y` may be a step beyond the face, and
 * then leads over the edge.
 */
export function cubeTexel(face: number, x: number, y: number, size: number): number {
  if (x >= 0 && y >= 0 && x < size && y < size) return (face * size + y) * size + x;
  // Measured in half texels from the centre, folding over the edge trades one step outwards for one step down.
  const s = Math.max(-size, Math.min(size, 2 * x + 1 - size));
  const t = Math.max(-size, Math.min(size, 2 * y + 1 - size));
  fromFace(face, s, t, size - 1, point);
  const next = faceOf(point[0], point[1], point[2]);
  toFace(next, point[0], point[1], point[2], point);
  return (next * size + ((point[1] + size - 1) >> 1)) * size + ((point[0] + size - 1) >> 1);
}
