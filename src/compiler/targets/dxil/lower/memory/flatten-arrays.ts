/**
 * Turns arrays of arrays into arrays of one dimension, and every address in an array into one GEP with one index.
 *
 * Upstream counterpart: `DXILFlattenArrays`. An address that falls inside an element is left as it is.
 */
import { asGep } from '../../../../ir/addressing.ts';
import { Builder } from '../../../../ir/builder.ts';
import { aggregateConstant, i32Constant, zeroConstant, type Constant } from '../../../../ir/constants.ts';
import type { Module } from '../../../../ir/module.ts';
import { arrayType, I32, type ArrayType } from '../../../../ir/types.ts';
import type { Use, Value } from '../../../../ir/value.ts';
import type { PassContext } from '../../../../pass/pass.ts';
import { printType } from '../../../../text/print/types.ts';
import { loweringPass } from '../lowering-pass.ts';
import { addressIn, contentsOf, describeObject, eraseUnusedPointer, flattened, gepFlags } from './objects.ts';
import { isFinalUse, membersOf, objectsOf, retype, type MemoryObject } from './objects.ts';
import { divide, isMultiple, placeOf } from './offsets.ts';

export const dxilFlattenArrays = loweringPass({
  name: 'dxil-flatten-arrays',
  summary: 'Give every array a single dimension',
  explanation:
    'DXIL has no arrays of arrays. This pass lays the rows of each one end to end, so `tile[y][x]` in a `[8 x [8 x ' +
    'float]]` becomes `tile[y * 8 + x]` in a `[64 x float]`. A chain of GEPs turns into one, with the arithmetic that ' +
    'the chain hid written out in front of it.',
  run: flattenArrays,
});

function flattenArrays(module: Module, context: PassContext): void {
  for (const [object, uses] of objectsOf(module)) {
    const type = contentsOf(object);
    const { element, length } = flattened(type);
    if (type.kind !== 'array' || module.layout.allocSize(element) === 0) continue;
    const flat = arrayType(element, length);
    if (flat !== type) {
      context.remark(`Flattened ${describeObject(object)} from ${printType(type)} to ${printType(flat)}`, object);
      retype(object, flat, '.1dim', (initializer) => flatInitializer(initializer, flat, object));
    }
    flattenAddresses(object, flat, uses);
  }
}

function flatInitializer(initializer: Constant, type: ArrayType, owner: MemoryObject): Constant {
  if (initializer.kind === 'zero') return zeroConstant(type);
  let elements = [initializer];
  while (elements.at(0)?.type.kind === 'array') elements = elements.flatMap((row) => membersOf(row, owner));
  return aggregateConstant(type, elements);
}

function flattenAddresses(object: MemoryObject, type: ArrayType, uses: readonly Use[]): void {
  const chainEnds = new Set(
    uses.flatMap((use) => (isFinalUse(use) ? [use.value] : use.user.hasUses ? [] : [use.user])),
  );
  for (const use of uses) {
    if (use.value.kind !== 'expression' || !isFinalUse(use)) continue;
    use.set(flatAddress(Builder.before(use.user), use.value, object, type));
  }
  for (const end of chainEnds) {
    if (end.kind !== 'instruction' || !end.parent) continue;
    const flat = flatAddress(Builder.before(end), end, object, type);
    if (flat === end) continue;
    if (flat.kind === 'instruction') flat.takeName(end);
    end.replaceAllUsesWith(flat);
    eraseUnusedPointer(end);
  }
}

function flatAddress(builder: Builder, pointer: Value, object: MemoryObject, type: ArrayType): Value {
  const { layout } = builder.module;
  const gep = asGep(pointer);
  const { base, offset } = placeOf(pointer, layout);
  const stride = layout.allocSize(type.element);
  if (!gep || base !== object || !isMultiple(offset, stride)) return pointer;
  const isFlat = gep.sourceType === type && gep.base === object && gep.indices[0] === i32Constant(0);
  if (isFlat && gep.indices[1]?.type === I32) return pointer;

  const [{ constant, terms }] = divide(builder, offset, stride);
  const index = terms.reduce<Value>((total, [variable, scale]) => {
    const step = builder.binary('mul', builder.resize(variable, I32, 'sext'), i32Constant(scale));
    return builder.binary('add', total, step);
  }, i32Constant(constant));
  return addressIn(builder, type, object, [i32Constant(0), index], gepFlags(pointer));
}
