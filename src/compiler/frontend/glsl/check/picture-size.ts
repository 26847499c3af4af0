// OpenGL counts rows from the bottom and the hardware from the top. As in a driver, the picture's size arrives in a
// block that the source never names.

import { PICTURE_SIZE } from '../../../ir/shader/vulkan.ts';
import type { Expression } from '../../tree/expressions.ts';
import type { Variable } from '../../tree/program.ts';
import { blockType } from './block-layout.ts';
import type { Checker } from './checker.ts';
import type { Maker } from './maker.ts';
import { vector } from './types.ts';

/** A `vec2`. */
export function pictureSize(c: Checker, make: Maker): Expression {
  const { span } = make;
  const isSize = ({ descriptors }: Variable): boolean =>
    descriptors?.some((each) => 'name' in each && each.name === PICTURE_SIZE) ?? false;
  let variable = c.globals.find(isSize);
  if (!variable) {
    const type = blockType(
      'uniform',
      PICTURE_SIZE,
      [{ field: { name: 'size', type: vector('f32', 2), span } }],
      'std140',
    );
    variable = {
      name: PICTURE_SIZE,
      type,
      span,
      storage: 'uniform',
      isConstant: true,
      descriptors: [{ name: PICTURE_SIZE }],
    };
    c.globals.push(variable);
  }
  return make.part(make.contents(make.variable(variable)), 0);
}

/** `gl_FragCoord`, from what the hardware gives. */
export function fragmentCoordinates(c: Checker, make: Maker, given: Expression): Expression {
  const flipped = (held: Expression): Expression => {
    const y = make.binary(make.swizzle(pictureSize(c, make), [1]), '-', make.swizzle(held, [1]));
    return make.compose(held.type, [make.swizzle(held, [0]), y, make.swizzle(held, [2, 3])]);
  };
  const turned = c.hasLowerLeftOrigin ? make.once([given], flipped) : given;
  return c.hasWholePixelCentres ? make.binary(turned, '-', make.constant(vector('f32', 4), 0.5, 0.5, 0, 0)) : turned;
}
