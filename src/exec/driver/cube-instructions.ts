/** The four instructions that project a direction onto a cube's face, by the ends of their names. */
import { faceOf, toFace } from '../texture/cube.ts';

type Projection = (x: number, y: number, z: number) => number;

const onFace = new Float64Array(3);

function coordinate(axis: number): Projection {
  return (x, y, z) => {
    toFace(faceOf(x, y, z), x, y, z, onFace);
    return onFace[axis];
  };
}

export const CUBE_PROJECTIONS: Readonly<Record<string, Projection>> = {
  id: faceOf,
  sc: coordinate(0),
  tc: coordinate(1),
  // Twice the longest component, with its sign.
  ma: (x, y, z) => 2 * [x, y, z][faceOf(x, y, z) >> 1],
};
