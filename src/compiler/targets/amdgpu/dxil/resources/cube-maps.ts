/** The texture unit takes a cube map as an array of faces, so the shader projects each direction onto one. */
import type { Term } from '../../../../ir/formula.ts';
import { F32 } from '../../../../ir/types.ts';
import type { GcnSite } from '../lowering.ts';

/** Coordinates on a face run from 1 to 2. */
const FACE_CENTRE = 1.5;
/** Each cube of an array takes this many face numbers, of which six are used. */
const FACES_PER_LAYER = 8;

export interface CubeAddress {
  /** Across the face, down it, and its number. */
  readonly coordinates: Term[];
  readonly gradients: Term[][];
}

export function projectOntoCube(site: GcnSite, [x, y, z, layer]: readonly Term[], gradients: Term[][]): CubeAddress {
  const [across, down, major, face] = ['sc', 'tc', 'ma', 'id'].map((part) =>
    site.amdgcn(`cube${part}`, [], F32, x, y, z),
  );
  // `major` is twice the longest component.
  const scale = major.call('fabs').call('amdgcn.rcp');
  const onFace = [across, down].map((coordinate) => coordinate.mul(scale));

  /** By the quotient rule, after turning the gradient as the face is turned. */
  function projectGradient([dx, dy, dz]: readonly Term[]): Term[] {
    const sign = site.f32(1).call('copysign', major);
    const [facesZ, facesX] = [face.fcmp('oge', 4), face.fcmp('olt', 2)];
    const byAxis = (onX: Term, onY: Term, onZ: Term): Term => facesZ.choose(onZ, facesX.choose(onX, onY));
    const turned = [byAxis(dz.mul(sign).negate(), dx, dx.mul(sign)), byAxis(dy.negate(), dz.mul(sign), dy.negate())];
    const growth = byAxis(dx, dy, dz).mul(sign).mul(2);
    return turned.map((change, axis) => change.sub(onFace[axis].mul(growth)).mul(scale));
  }

  const slice = layer ? layer.call('maxnum', 0).call('fmuladd', FACES_PER_LAYER, face) : face;
  return {
    coordinates: [...onFace.map((coordinate) => coordinate.add(FACE_CENTRE)), slice],
    gradients: gradients.map(projectGradient),
  };
}
