/** Buffer intrinsics. Beyond a descriptor's range, loads give zero and stores are dropped, as on the hardware. */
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

function atomic(operation: AtomicOperation): BehaviourMaker {
  return (site) => {
    const { type, layout } = site;
    const locate = bufferLocator(site, 1, type, 'atomic');
    const combine = atomicEvaluator(operation, type, layout, site.subnormals);
    return perLane((wave, ...operands) => {
      const place = locate(wave, operands);
      const old = wave.read(place, type);
      wave.write(place, type, combine([old, operands[0]]));
      return old;
    });
  };
}

function atomicCompareAndSwap(site: Site): Behaviour {
  const locate = bufferLocator(site, 2, site.type, 'atomic');
  return perLane(
    (wave, ...operands) => compareAndSwap(wave, locate(wave, operands), site.type, operands[1], operands[0])[0],
  );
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
  store,
  'load.format': loadFormatted,
  'store.format': storeFormatted,
  'atomic.swap': atomic('xchg'),
  'atomic.add': atomic('add'),
  'atomic.sub': atomic('sub'),
  'atomic.smin': atomic('min'),
  'atomic.smax': atomic('max'),
  'atomic.umin': atomic('umin'),
  'atomic.umax': atomic('umax'),
  'atomic.and': atomic('and'),
  'atomic.or': atomic('or'),
  'atomic.xor': atomic('xor'),
  'atomic.inc': atomic('uinc_wrap'),
  'atomic.dec': atomic('udec_wrap'),
  'atomic.fadd': atomic('fadd'),
  'atomic.fmin': atomic('fmin'),
  'atomic.fmax': atomic('fmax'),
  'atomic.cond.sub.u32': atomic('usub_cond'),
  'atomic.sub.clamp.u32': atomic('usub_sat'),
  'atomic.cmpswap': atomicCompareAndSwap,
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
