import { memberCount, memberType, type Type } from '../../compiler/ir/types.ts';
import type { DataLayout } from '../../compiler/ir/data-layout.ts';
import type { ElementType } from '../launch/elements.ts';

/** The launch type that best shows the bytes of an IR type: that of its first scalar, where that divides it evenly. */
export function elementTypeFor(type: Type, layout: DataLayout): ElementType {
  let scalar = type;
  while (memberCount(scalar) > 0) scalar = memberType(scalar, 0) ?? scalar;
  const bits = Math.min(64, 8 * layout.allocSize(scalar));
  if (bits === 0 || (8 * layout.allocSize(type)) % bits !== 0) return 'u8';
  if (scalar.kind === 'float' && scalar.format !== 'bfloat' && scalar.bits <= 64) return `f${bits}` as ElementType;
  return `${scalar.kind === 'int' && scalar.bits === bits ? 'i' : 'u'}${bits}` as ElementType;
}
