/**
 * Makes every variable and alloca a scalar or an array of scalars, accessed only as that scalar. What is not one
 * already becomes an array of the widest integer that fits all its accesses, with the same bytes.
 *
 * It expects scalar loads and stores. LLVM 21 has no such pass, and leaves these objects for the validator to reject.
 */
import { isLifetimeMarker } from '../../../../analysis/alias.ts';
import { memoryAccess } from '../../../../ir/addressing.ts';
import { Builder } from '../../../../ir/builder.ts';
import { aggregateConstant, i32Constant, intConstant, isUndefOrPoison } from '../../../../ir/constants.ts';
import { undefConstant, zeroConstant, type Constant } from '../../../../ir/constants.ts';
import type { DataLayout } from '../../../../ir/data-layout.ts';
import type { Instruction } from '../../../../ir/instruction.ts';
import type { Module } from '../../../../ir/module.ts';
import { INBOUNDS } from '../../../../ir/opcodes.ts';
import { arrayType, I32, intType, isAggregate, memberCount, scalarOf } from '../../../../ir/types.ts';
import type { ArrayType, IntType, Type } from '../../../../ir/types.ts';
import type { Use, Value } from '../../../../ir/value.ts';
import type { PassContext } from '../../../../pass/pass.ts';
import { allOnes } from '../../../../support/integer.ts';
import { printType } from '../../../../text/print/types.ts';
import { integerWidths } from '../../versions.ts';
import { folded, refuse, timesOf } from '../intrinsic-calls.ts';
import { loweringPass } from '../lowering-pass.ts';
import { addressIn, contentsOf, describeObject, eraseUnusedPointer, flattened, isFinalUse } from './objects.ts';
import { membersOf, objectsOf, refuseInitializer, replacePointer, retype, type MemoryObject } from './objects.ts';
import { constantOffset, divide, greatestCommonDivisor, isMultiple, offsetValue, placeOf, sum } from './offsets.ts';
import type { Offset } from './offsets.ts';

export const dxilRetypeMemory = loweringPass({
  name: 'dxil-retype-memory',
  summary: 'Store structs, and memory that is read as several types, as arrays of words',
  explanation:
    'In DXIL, memory is an array of one scalar type, and may be read only as that type. A struct breaks this rule, and ' +
    'so does an optimiser that copies two floats as one `i64`. This pass turns such memory into an array of integers ' +
    'with the same bytes, and converts each value as it is loaded or stored.',
  run: retypeMemory,
});

interface Access {
  readonly use: Use;
  readonly type: Type;
  readonly offset: Offset;
}

/**
 * Values take up `bytes` of the old object in each element of the new one. A width that DXIL lacks gets a whole i32.
 */
interface Words {
  readonly object: MemoryObject;
  readonly type: ArrayType;
  readonly word: IntType;
  readonly bytes: number;
}

const WIDEST_WORD_BYTES = 8;

function retypeMemory(module: Module, context: PassContext): void {
  const { layout } = module;
  const widths = integerWidths(module).filter((bits) => bits > 1);
  for (const [object, uses] of objectsOf(module)) {
    const accesses = accessesOf(object, uses, layout);
    if (!accesses || accesses.length === 0) continue;
    const type = contentsOf(object);
    const { element } = flattened(type);
    const fits = (access: Access): boolean =>
      access.type === element && isMultiple(access.offset, layout.allocSize(element));
    const isStorable = element.kind === 'float' || (element.kind === 'int' && widths.includes(element.bits));
    if (isStorable && accesses.every(fits)) {
      for (const { use } of accesses) alignNaturally(use.user, element);
      continue;
    }
    const words = wordsFor(object, accesses, widths, layout);
    context.remark(`Changed ${describeObject(object)} from ${printType(type)} to ${printType(words.type)}`, object);
    for (const access of accesses) rewrite(access, words);
    retype(object, words.type, '.words', (initializer) => wordsOf(initializer, words, layout));
  }
}

/** Undefined unless all that happens to the object is that numbers are loaded and stored. */
function accessesOf(object: MemoryObject, uses: readonly Use[], layout: DataLayout): Access[] | undefined {
  const accesses: Access[] = [];
  for (const use of uses.filter((each) => isFinalUse(each) && !isLifetimeMarker(each.user))) {
    const access = memoryAccess(use.user);
    const { base, offset } = placeOf(use.value, layout);
    if (!access || base !== object || !['int', 'float'].includes(access.type.kind)) return undefined;
    accesses.push({ use, type: access.type, offset });
  }
  return accesses;
}

/** Alignments that were true of vectors are not true of the arrays that replaced them. */
function alignNaturally(inst: Instruction, type: Type): void {
  const align = inst.function.module.layout.abiAlign(type);
  if ((inst.is('load') || inst.is('store')) && inst.data.align !== align) inst.update({ align });
}

function wordsFor(
  object: MemoryObject,
  accesses: readonly Access[],
  widths: readonly number[],
  layout: DataLayout,
): Words {
  const bytes = accesses
    .flatMap(({ type, offset }) => [layout.storeSize(type), offset.constant, ...offset.terms.map(([, scale]) => scale)])
    .reduce(greatestCommonDivisor, WIDEST_WORD_BYTES);
  const word = widths.includes(bytes * 8) ? intType(bytes * 8) : I32;
  return { object, word, bytes, type: arrayType(word, Math.ceil(layout.allocSize(contentsOf(object)) / bytes)) };
}

function rewrite({ use, type, offset }: Access, { object, type: array, word, bytes }: Words): void {
  const { user, value: pointer } = use;
  const builder = Builder.before(user);
  const { layout } = builder.module;
  if (layout.isPaddedVector(type))
    refuse(user, `this ${user.opcode} needs ${describeObject(object)} to hold only ${printType(type)} values`);
  const [first] = divide(builder, offset, bytes);
  const addresses = timesOf(layout.storeSize(type) / bytes, (at) => {
    const index = offsetValue(builder, sum(first, constantOffset(at)));
    return addressIn(builder, array, object, [i32Constant(0), index], INBOUNDS);
  });
  if (type === word && addresses.length === 1) {
    replacePointer(use, addresses[0]);
    alignNaturally(user, type);
    return;
  }
  const integer = intType(layout.sizeInBits(type));
  const resized = (value: Value, to: Type): Value => foldedValue(builder.resize(value, to, 'zext'), value);
  const shifted = (opcode: 'shl' | 'lshr', value: Value, at: number): Value =>
    at === 0 ? value : folded(builder.binary(opcode, value, intConstant(integer, at * bytes * 8)));
  if (user.opcode === 'load') {
    const parts = addresses.map((address, at) => shifted('shl', resized(builder.load(word, address), integer), at));
    const joined = parts.reduce((low, high) => builder.binary('or', low, high));
    user.replaceWith(builder.bitcast(joined, type));
  } else if (user.opcode === 'store') {
    const bits = foldedValue(builder.bitcast(user.operand(0), integer), user.operand(0));
    const part = intType(Math.min(bytes * 8, integer.bits));
    addresses.forEach((address, at) => builder.store(resized(resized(shifted('lshr', bits, at), part), word), address));
    user.erase();
  } else {
    refuse(user, `this ${user.opcode} needs ${describeObject(object)} to hold only ${printType(type)} values`);
  }
  eraseUnusedPointer(pointer);
}

/** `made` is `from` itself, or a new cast of it. */
function foldedValue(made: Value, from: Value): Value {
  return made !== from && made.kind === 'instruction' ? folded(made) : made;
}

function wordsOf(initializer: Constant, { object, type, word, bytes }: Words, layout: DataLayout): Constant {
  if (isUndefOrPoison(initializer)) return undefConstant(type);
  if (initializer.kind === 'zero') return zeroConstant(type);
  const image = new Uint8Array(type.length * bytes);
  const pending: [Constant, number][] = [[initializer, 0]];
  for (const [constant, start] of pending) {
    const { type: own } = constant;
    if (constant.kind === 'int' || constant.kind === 'float') {
      const bits = constant.kind === 'int' ? constant.value : constant.bits;
      for (let at = 0; at < layout.storeSize(own); at++)
        image[start + at] = Number((bits >> BigInt(at * 8)) & allOnes(8));
    } else if (constant.kind === 'aggregate' && (isAggregate(own) || layout.sizeInBits(scalarOf(own)) % 8 === 0)) {
      const members = membersOf(constant, object);
      const startOf = (at: number): number =>
        own.kind === 'struct' ? layout.structLayout(own).offsets[at] : at * layout.allocSize(members[0].type);
      for (let at = 0; at < memberCount(own); at++) pending.push([members[at], start + startOf(at)]);
    } else if (constant.kind !== 'zero' && !isUndefOrPoison(constant)) {
      refuseInitializer(object);
    }
  }
  const wordAt = (at: number): bigint =>
    image.subarray(at * bytes, (at + 1) * bytes).reduceRight((high, byte) => (high << 8n) | BigInt(byte), 0n);
  return aggregateConstant(
    type,
    timesOf(type.length, (at) => intConstant(word, wordAt(at))),
  );
}
