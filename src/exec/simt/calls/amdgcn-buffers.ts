/** Buffer intrinsics. Beyond a descriptor's range, loads give zero and stores are dropped, as on the hardware. */
import { defined } from '../../../compiler/support/assert.ts';
import { members, pack, type Datum } from '../../../compiler/ir/fold/datum.ts';
import type { AtomicOperation } from '../../../compiler/ir/opcodes.ts';
import { addressSpaceOf, scalarOf, type Type } from '../../../compiler/ir/types.ts';
import { wrap } from '../../../compiler/support/integer.ts';
import { IR_DESCRIPTORS } from '../../driver/descriptor-layouts.ts';
import { decodeFormat, type DescriptorFormat } from '../../launch/descriptor-formats.ts';
import type { Access } from '../../launch/memory.ts';
import { Trap } from '../../launch/run-error.ts';
import { BUFFER_RESOURCE, GLOBAL, bufferResource } from '../address-spaces.ts';
import { perLane, type Behaviour, type BehaviourMaker, type CallTable, type Site } from '../behaviour.ts';
import { checkRange, type BufferAccess } from '../buffer-ranges.ts';
import { channelConversion, oneOf } from '../dxil/formats.ts';
import { atomicEvaluator, compareAndSwap } from '../memory-instructions.ts';
import { skippingHelpers } from '../lowered-shader.ts';
import { definedBits, type Place, type Wave } from '../wave.ts';

/** An entry of a typed buffer. It has no places if it is out of range. */
interface Entry extends DescriptorFormat {
  readonly places: readonly Place[];
}

/** The arguments from the descriptor on: an index for a `struct` access, an offset, and for most a scalar offset. */
function rangeChecker(
  site: Site,
  descriptorOperand: number,
  size: number,
): (operands: readonly Datum[]) => BufferAccess {
  const { layout, intrinsic = '' } = site;
  const isIndexed = intrinsic.includes('.struct.');
  const hasScalarOffset = !intrinsic.includes('.s.buffer.');
  return (operands) => {
    const [descriptor, ...rest] = operands.slice(descriptorOperand);
    const { bits, unknown, poisoned } = pack(descriptor, site.operandTypes[descriptorOperand], layout);
    if (unknown || poisoned) throw new Trap('undefined-behaviour', 'the buffer descriptor is not defined');
    const numbers = rest.map((operand) => definedBits(operand, 'the offset into the buffer'));
    const index = isIndexed ? numbers.shift() : undefined;
    const [vectorOffset, scalarOffset] = numbers;
    return checkRange(bits, wrap(32, vectorOffset + (hasScalarOffset ? scalarOffset : 0n)), size, index);
  };
}

function bufferLocator(
  site: Site,
  descriptorOperand: number,
  type: Type,
  access: Access,
): (wave: Wave, operands: readonly Datum[]) => Place {
  const size = site.layout.storeSize(type);
  const check = rangeChecker(site, descriptorOperand, size);
  return (wave, operands) => wave.locateInBuffer(check(operands), size, access);
}

function load(site: Site): Behaviour {
  const locate = bufferLocator(site, 0, site.type, 'load');
  return perLane((wave, ...operands) => wave.read(locate(wave, operands), site.type));
}

function store(site: Site): Behaviour {
  const [type] = site.operandTypes;
  const locate = bufferLocator(site, 1, type, 'store');
  return perLane((wave, ...operands) => wave.write(locate(wave, operands), type, operands[0]));
}

/** The descriptor's format, and the place of each of its channels. */
function entryLocator(site: Site, descriptorOperand: number, access: Access): (wave: Wave, operands: Datum[]) => Entry {
  if (!site.dispatch.driver) {
    throw new Trap('unsupported', "the interpreter knows a buffer's format only where a launch's resource is bound");
  }
  const check = rangeChecker(site, descriptorOperand, 1);
  return (wave, operands) => {
    const { address, inRange } = check(operands);
    const { bits } = pack(operands[descriptorOperand], site.operandTypes[descriptorOperand], site.layout);
    const { format, selectors } = decodeFormat(Number(bits >> 96n), IR_DESCRIPTORS.generation);
    if (inRange === 0 || !format) return { format, selectors, places: [] };
    const placeOf = (at: number): Place =>
      wave.locate(address + BigInt(at * format.bytes), GLOBAL, format.bytes, access);
    return { format, selectors, places: Array.from({ length: format.channels }, (_, at) => placeOf(at)) };
  };
}

function loadFormatted(site: Site): Behaviour {
  const { type, layout } = site;
  const entryAt = entryLocator(site, 0, 'load');
  return perLane((wave, ...operands) => {
    const { format, selectors, places } = entryAt(wave, operands);
    const values = selectors.map((selector): Datum => {
      if (!format || selector === 'zero') return 0n;
      if (selector === 'one') return oneOf(scalarOf(type));
      const conversion = channelConversion(format, scalarOf(type), layout);
      return selector < places.length ? conversion.load(wave.read(places[selector], conversion.stored)) : 0n;
    });
    return type.kind === 'vector' ? values.slice(0, type.length) : values[0];
  });
}

function storeFormatted(site: Site): Behaviour {
  const [type] = site.operandTypes;
  const entryAt = entryLocator(site, 1, 'store');
  return perLane((wave, ...operands) => {
    const { format, places } = entryAt(wave, operands);
    if (!format) return;
    const conversion = channelConversion(format, scalarOf(type), site.layout);
    const values = type.kind === 'vector' ? members(operands[0]) : [operands[0]];
    places
      .slice(0, values.length)
      .forEach((place, at) => wave.write(place, conversion.stored, conversion.store(values[at])));
  });
}

// prettier-ignore
const ATOMICS: Readonly<Record<string, AtomicOperation | undefined>> = {
  swap: 'xchg', add: 'add', sub: 'sub', smin: 'min', smax: 'max', umin: 'umin', umax: 'umax', and: 'and', or: 'or',
  xor: 'xor', inc: 'uinc_wrap', dec: 'udec_wrap', fadd: 'fadd', fmin: 'fmin', fmax: 'fmax',
  'cond.sub.u32': 'usub_cond', 'sub.clamp.u32': 'usub_sat',
};

/** What an atomic of a buffer or an image does at a place, given its operands. It gives the old value. */
export function atomicUpdate(
  { type, layout, subnormals }: Site,
  name: string,
): ((wave: Wave, place: Place, operands: readonly Datum[]) => Datum) | undefined {
  if (name === 'cmpswap')
    return (wave, place, [data, expected]) => compareAndSwap(wave, place, type, expected, data)[0];
  const operation = ATOMICS[name];
  if (!operation) return undefined;
  const combine = atomicEvaluator(operation, type, layout, subnormals);
  return (wave, place, [data]) => {
    const old = wave.read(place, type);
    wave.write(place, type, combine([old, data]));
    return old;
  };
}

function atomic(name: string): BehaviourMaker {
  return (site) => {
    const locate = bufferLocator(site, name === 'cmpswap' ? 2 : 1, site.type, 'atomic');
    const update = defined(atomicUpdate(site, name), name);
    return perLane((wave, ...operands) => update(wave, locate(wave, operands), operands));
  };
}

function writing(make: BehaviourMaker): BehaviourMaker {
  return (site) => skippingHelpers(site, make(site));
}

function makeResource({ dispatch, type }: Site): Behaviour {
  return perLane((_, ...operands) => {
    const [base, stride, records, format] = operands.map((operand) =>
      definedBits(operand, 'a field of this descriptor'),
    );
    const resource = bufferResource(base, stride, records, format);
    return dispatch.spaces.cast(resource, BUFFER_RESOURCE, addressSpaceOf(type) ?? BUFFER_RESOURCE);
  });
}

const OPERATIONS: CallTable = {
  load,
  store: writing(store),
  'load.format': loadFormatted,
  'store.format': writing(storeFormatted),
  ...Object.fromEntries([...Object.keys(ATOMICS), 'cmpswap'].map((name) => [`atomic.${name}`, writing(atomic(name))])),
};

export const AMDGCN_BUFFER_CALLS: CallTable = {
  'llvm.amdgcn.make.buffer.rsrc': makeResource,
  'llvm.amdgcn.s.buffer.load': load,
  ...Object.fromEntries(
    ['raw', 'raw.ptr', 'struct', 'struct.ptr'].flatMap((form) => [
      [`llvm.amdgcn.${form}.atomic.buffer.load`, load],
      ...Object.entries(OPERATIONS).map(([name, maker]) => [`llvm.amdgcn.${form}.buffer.${name}`, maker]),
    ]),
  ),
};
