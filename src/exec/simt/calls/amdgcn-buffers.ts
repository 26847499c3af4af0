/** Buffer intrinsics. Beyond a descriptor's range, loads give zero and stores are dropped, as on the hardware. */
import { fillDatum, members, pack, type Datum } from '../../../compiler/ir/fold/datum.ts';
import type { AtomicOperation } from '../../../compiler/ir/opcodes.ts';
import { I8, addressSpaceOf, scalarOf, type Type } from '../../../compiler/ir/types.ts';
import { wrap } from '../../../compiler/support/integer.ts';
import { decodeFormat, type DescriptorFormat } from '../../launch/descriptor-formats.ts';
import type { Access } from '../../launch/memory.ts';
import { Trap } from '../../launch/run-error.ts';
import { BUFFER_RESOURCE, GLOBAL, bufferResource } from '../address-spaces.ts';
import { perLane, type Behaviour, type BehaviourMaker, type CallTable, type Site } from '../behaviour.ts';
import { channelConversion, oneOf } from '../dxil/formats.ts';
import { atomicEvaluator, compareAndSwap } from '../memory-instructions.ts';
import { definedBits, type Place, type Wave } from '../wave.ts';

/** IR does not say which processor it is for, so the descriptors that are made for it have this one's formats. */
export const DESCRIPTOR_GENERATION = 9;

/** Where a piece of an access lies, given the call's arguments and the piece's offset; undefined if out of range. */
type Locator = (wave: Wave, operands: readonly Datum[], pieceOffset: number) => Place | undefined;

/** An entry of a typed buffer. It has no places if it is out of range. */
interface Entry extends DescriptorFormat {
  readonly places: readonly Place[];
}

/** The arguments from the descriptor on: an index for a `struct` access, an offset, and for most a scalar offset. */
function bufferLocator(site: Site, descriptorOperand: number, piece: Type, access: Access): Locator {
  const { layout, intrinsic = '' } = site;
  const isIndexed = intrinsic.includes('.struct.');
  const hasScalarOffset = !intrinsic.includes('.s.buffer.');
  const size = BigInt(layout.storeSize(piece));
  return (wave, operands, pieceOffset) => {
    const [descriptor, ...rest] = operands.slice(descriptorOperand);
    const { bits, unknown, poisoned } = pack(descriptor, site.operandTypes[descriptorOperand], layout);
    if (unknown || poisoned) throw new Trap('undefined-behaviour', 'the buffer descriptor is not defined');
    const numbers = rest.map((operand) => definedBits(operand, `the address of this ${access}`));
    const [index, vectorOffset, scalarOffset] = isIndexed ? numbers : [0n, ...numbers];
    const [base, stride, records] = [wrap(48, bits), wrap(14, bits >> 48n), wrap(32, bits >> 64n)];
    const offset = wrap(32, vectorOffset + BigInt(pieceOffset) + (hasScalarOffset ? scalarOffset : 0n));
    const inRange = isIndexed && stride > 0n ? index < records : offset + size <= records * (stride || 1n);
    return inRange ? wave.locate(base + index * stride + offset, GLOBAL, Number(size), access) : undefined;
  };
}

/** Each element of a vector is checked against the range by itself. */
function load(site: Site): Behaviour {
  const { type, layout } = site;
  const element = scalarOf(type);
  const locate = bufferLocator(site, 0, element, 'load');
  return perLane((wave, ...operands) => {
    const read = (index: number): Datum => {
      const place = locate(wave, operands, index * layout.storeSize(element));
      return place ? wave.read(place, element) : 0n;
    };
    return type.kind === 'vector' ? Array.from({ length: type.length }, (_, index) => read(index)) : read(0);
  });
}

function store(site: Site): Behaviour {
  const [type] = site.operandTypes;
  const element = scalarOf(type);
  const locate = bufferLocator(site, 1, element, 'store');
  return perLane((wave, ...operands) => {
    (type.kind === 'vector' ? members(operands[0]) : [operands[0]]).forEach((datum, index) => {
      const place = locate(wave, operands, index * site.layout.storeSize(element));
      if (place) wave.write(place, element, datum);
    });
  });
}

/** The descriptor's format, and the place of each of its channels. */
function entryLocator(site: Site, descriptorOperand: number, access: Access): (wave: Wave, operands: Datum[]) => Entry {
  if (!site.dispatch.madeDescriptors) {
    throw new Trap('unsupported', "the interpreter knows a buffer's format only where a launch's resource is bound");
  }
  const locate = bufferLocator(site, descriptorOperand, I8, access);
  return (wave, operands) => {
    const start = locate(wave, operands, 0);
    const { bits } = pack(operands[descriptorOperand], site.operandTypes[descriptorOperand], site.layout);
    const { format, selectors } = decodeFormat(Number(bits >> 96n), DESCRIPTOR_GENERATION);
    if (!start || !format) return { format, selectors, places: [] };
    const placeOf = (at: number): Place =>
      wave.locate(BigInt(start.region.base + start.offset + at * format.bytes), GLOBAL, format.bytes, access);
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
    const locate = bufferLocator(site, 1, type, 'store');
    const combine = atomicEvaluator(operation, type, layout, site.subnormals);
    return perLane((wave, ...operands) => {
      const place = locate(wave, operands, 0);
      if (!place) return fillDatum(type, () => 0n);
      const old = wave.read(place, type);
      wave.write(place, type, combine([old, operands[0]]));
      return old;
    });
  };
}

function atomicCompareAndSwap(site: Site): Behaviour {
  const locate = bufferLocator(site, 2, site.type, 'store');
  return perLane((wave, ...operands) => {
    const place = locate(wave, operands, 0);
    return place ? compareAndSwap(wave, place, site.type, operands[1], operands[0])[0] : 0n;
  });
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
  'atomic.cmpswap': atomicCompareAndSwap,
};

export const AMDGCN_BUFFER_CALLS: CallTable = {
  'llvm.amdgcn.make.buffer.rsrc': makeResource,
  'llvm.amdgcn.s.buffer.load': load,
  ...Object.fromEntries(
    ['raw', 'raw.ptr', 'struct', 'struct.ptr'].flatMap((form) =>
      Object.entries(OPERATIONS).map(([name, maker]) => [`llvm.amdgcn.${form}.buffer.${name}`, maker]),
    ),
  ),
};
