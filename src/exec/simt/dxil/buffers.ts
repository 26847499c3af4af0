/** Typed, raw, structured and constant buffers. Out of bounds, a load gives zero and a store is dropped. */
import { members, undefDatum, type Datum } from '../../../compiler/ir/fold/datum.ts';
import type { AtomicOperation } from '../../../compiler/ir/opcodes.ts';
import { I32, scalarOf, type Type } from '../../../compiler/ir/types.ts';
import { wrap } from '../../../compiler/support/integer.ts';
import { ALPHA_CHANNEL, entryBytes } from '../../launch/buffer-formats.ts';
import { counterOf } from '../../launch/resources.ts';
import { Trap } from '../../launch/run-error.ts';
import { asPure, evaluating, perLane, type Behaviour } from '../behaviour.ts';
import { atomicEvaluator, compareAndSwap } from '../memory-instructions.ts';
import { definedBits, type Place, type Wave } from '../wave.ts';
import { channelConversion, oneOf, plainConversion, type Conversion } from './formats.ts';
import {
  FULLY_MAPPED,
  immediate,
  malformed,
  resultFields,
  selected,
  type OperationMaker,
  type OperationSite,
  type OperationTable,
} from './operation.ts';
import { texelPlace, textureDimensions } from './textures/texels.ts';
import type { BufferView } from './views.ts';

/** In the order of their codes. */
const ATOMICS: readonly AtomicOperation[] = ['add', 'and', 'or', 'xor', 'min', 'max', 'umin', 'umax', 'xchg'];

const CONSTANT_ROW_BYTES = 16;

/** The components from one address of a buffer on. Each is checked against the bounds by itself. */
interface Components {
  readonly view: BufferView;
  readonly conversion: Conversion;
  readonly start: number;
  /** The offset at which the bounds end. */
  readonly end: number;
}

/** What an index counts in. */
export function strideOf(view: BufferView): number {
  if (view.format) return entryBytes(view.format);
  return view.shape === 'StructuredBuffer' ? view.bytes || 1 : 1;
}

export function lengthOf(view: BufferView): number {
  return Math.floor(view.buffer.region.size / strideOf(view));
}

function addressPart(datum: Datum): number {
  return Number(definedBits(datum, 'the address in the buffer'));
}

/** `offset` counts only in a structured buffer, where it is the place within an element. */
function componentsAt(
  { dispatch, layout }: OperationSite,
  type: Type,
  handle: Datum,
  index: Datum,
  offset: Datum,
): Components {
  const view = dispatch.views.open(handle);
  const stride = strideOf(view);
  const end = lengthOf(view) * stride;
  const start = addressPart(index) * stride + (view.shape === 'StructuredBuffer' ? addressPart(offset) : 0);
  if (!view.format) return { view, conversion: plainConversion(type, layout, dispatch.shader), start, end };
  return { view, conversion: channelConversion(view.format, type, layout), start, end: Math.min(end, start + stride) };
}

function placeOf({ view, start, end }: Components, index: number, size: number): Place | undefined {
  const offset = start + index * size;
  return offset + size <= end ? { region: view.buffer.region, offset, shared: true } : undefined;
}

function readComponent(wave: Wave, components: Components, index: number, type: Type): Datum {
  const { view, conversion } = components;
  const place = placeOf(components, index, conversion.size);
  if (place) return conversion.load(wave.read(place, conversion.stored));
  const lacksAlpha = index === ALPHA_CHANNEL && view.format && view.format.channels <= ALPHA_CHANNEL;
  return lacksAlpha ? oneOf(type) : 0n;
}

function writeComponent(wave: Wave, components: Components, index: number, value: Datum): void {
  const { conversion } = components;
  const place = placeOf(components, index, conversion.size);
  if (place) wave.write(place, conversion.stored, conversion.store(value));
}

/** Four scalars and a status. */
function load(maskOperand?: number): OperationMaker {
  return (site) => {
    const types = resultFields(site).slice(0, -1);
    const mask = maskOperand === undefined ? 0xf : immediate(site, maskOperand);
    return perLane((wave, handle, index, offset) => {
      const components = componentsAt(site, types[0], handle, index, offset);
      const values = types.map((type, at) =>
        (mask >> at) & 1 ? readComponent(wave, components, at, type) : undefDatum(type, site.layout),
      );
      return [...values, FULLY_MAPPED];
    });
  };
}

function store(site: OperationSite): Behaviour {
  const mask = immediate(site, 7);
  return perLane((wave, handle, index, offset, ...values) => {
    const components = componentsAt(site, site.operandTypes[3], handle, index, offset);
    for (let at = 0; at < 4; at++) if ((mask >> at) & 1) writeComponent(wave, components, at, values[at]);
  });
}

function loadVector(site: OperationSite): Behaviour {
  const [type] = resultFields(site);
  return perLane((wave, handle, index, offset) => {
    const components = componentsAt(site, scalarOf(type), handle, index, offset);
    const read = (at: number): Datum => readComponent(wave, components, at, scalarOf(type));
    return [type.kind === 'vector' ? Array.from({ length: type.length }, (_, at) => read(at)) : read(0), FULLY_MAPPED];
  });
}

function storeVector(site: OperationSite): Behaviour {
  const type = site.operandTypes[3];
  return perLane((wave, handle, index, offset, value) => {
    const components = componentsAt(site, scalarOf(type), handle, index, offset);
    const values = type.kind === 'vector' ? members(value) : [value];
    values.forEach((each, at) => writeComponent(wave, components, at, each));
  });
}

function loadConstant(site: OperationSite): Behaviour {
  const { type } = site;
  return perLane((wave, handle, offset) => readComponent(wave, componentsAt(site, type, handle, offset, 0n), 0, type));
}

function loadConstantRow(site: OperationSite): Behaviour {
  const types = resultFields(site);
  return perLane((wave, handle, row) => {
    const components = componentsAt(site, types[0], handle, BigInt(addressPart(row) * CONSTANT_ROW_BYTES), 0n);
    return types.map((type, at) => readComponent(wave, components, at, type));
  });
}

/** Atomics work on the bits as they lie, whatever the format. */
function atomicPlace(site: OperationSite, handle: Datum, address: readonly Datum[]): Place | undefined {
  const { type, layout, dispatch } = site;
  const size = layout.storeSize(type);
  if (!dispatch.views.isTexture(handle))
    return placeOf(componentsAt(site, type, handle, address[0], address[1]), 0, size);
  const view = dispatch.views.openTexture(handle);
  if (view.texture && view.texture.texelBytes !== size) {
    throw new Trap(
      'unsupported',
      `this atomic needs each texel of ${view.binding} to be one integer of ${8 * size} bits`,
    );
  }
  return texelPlace(view, address, 0n);
}

function atomic(site: OperationSite): Behaviour {
  const { type, layout } = site;
  const combine = atomicEvaluator(selected(site, 1, ATOMICS), type, layout);
  return perLane((wave, handle, _operation, index, offset, depth, operand) => {
    const place = atomicPlace(site, handle, [index, offset, depth]);
    if (!place) return undefDatum(type, layout);
    const old = wave.read(place, type);
    wave.write(place, type, combine([old, operand]));
    return old;
  });
}

function compareExchange(site: OperationSite): Behaviour {
  const { type, layout } = site;
  return perLane((wave, handle, index, offset, depth, expected, replacement) => {
    const place = atomicPlace(site, handle, [index, offset, depth]);
    return place ? compareAndSwap(wave, place, type, expected, replacement)[0] : undefDatum(type, layout);
  });
}

/** Gives the index of the element that was appended or consumed. */
function updateCounter(site: OperationSite): Behaviour {
  const { dispatch } = site;
  const step = BigInt.asIntN(8, BigInt(immediate(site, 1)));
  if (step !== 1n && step !== -1n) throw malformed('a counter moves by 1 or -1');
  return perLane((wave, handle) => {
    const { region } = counterOf(dispatch.buffers, dispatch.spaces.global, dispatch.views.open(handle).binding);
    const counter = { region, offset: 0, shared: true };
    const before = definedBits(wave.read(counter, I32), 'the counter');
    const after = wrap(32, before + step);
    wave.write(counter, I32, after);
    return step > 0n ? before : after;
  });
}

function dimensions(site: OperationSite): Behaviour {
  const unused = resultFields(site).map((type) => undefDatum(type, site.layout));
  const { views } = site.dispatch;
  return evaluating(([handle, level]) =>
    views.isTexture(handle)
      ? textureDimensions(views.openTexture(handle), level)
      : unused.with(0, BigInt(lengthOf(views.open(handle)))),
  );
}

export const BUFFER_OPERATIONS: OperationTable = {
  CBufferLoad: (site) => asPure(loadConstant(site)),
  CBufferLoadLegacy: (site) => asPure(loadConstantRow(site)),
  BufferLoad: load(),
  BufferStore: store,
  RawBufferLoad: load(3),
  RawBufferStore: store,
  RawBufferVectorLoad: loadVector,
  RawBufferVectorStore: storeVector,
  AtomicBinOp: atomic,
  AtomicCompareExchange: compareExchange,
  BufferUpdateCounter: updateCounter,
  GetDimensions: dimensions,
  CheckAccessFullyMapped: () => evaluating(([status]) => (status === FULLY_MAPPED ? 1n : 0n)),
};
