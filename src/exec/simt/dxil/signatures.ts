/**
 * The inputs and outputs of pixel and vertex shaders. Each lane is a pixel or a vertex, and each row of a signature is a
 * buffer with that row's columns for one lane after another. Nothing is fetched, interpolated or blended.
 */
import { undefDatum, type Datum } from '../../../compiler/ir/fold/datum.ts';
import { I32 } from '../../../compiler/ir/types.ts';
import { INTERPOLATION_MODES } from '../../../compiler/targets/dxil/enumerations.ts';
import type { Shader, SignatureElement } from '../../../compiler/targets/dxil/shader.ts';
import { formatOfBuffer } from '../../launch/buffer-formats.ts';
import {
  DISCARDED_KEY,
  allocateOutputs,
  inputReader,
  missingInput,
  outputKey,
  type Output,
} from '../../launch/draw.ts';
import { elementSize, type ElementType } from '../../launch/elements.ts';
import { inputKey, volume } from '../../launch/launch.ts';
import { elementCount, type BoundBuffer } from '../../launch/results.ts';
import { Trap } from '../../launch/run-error.ts';
import { perLane, type Behaviour } from '../behaviour.ts';
import type { Dispatch } from '../dispatch.ts';
import { definedBits, type Place, type Wave } from '../wave.ts';
import { channelConversion } from './formats.ts';
import { immediate, malformed, type OperationMaker, type OperationSite, type OperationTable } from './operation.ts';
import type { ShaderOutline } from '../../../compiler/ir/shader/interface.ts';

export function hasSignatures(shader: ShaderOutline | undefined): boolean {
  return shader?.stage === 'pixel' || shader?.stage === 'vertex';
}

/** `TEXCOORD1`, `SV_Target0`: one for each row. */
export function semanticsOf({ name, semanticIndices }: SignatureElement): string[] {
  return semanticIndices.map((index) => `${name}${index}`);
}

export function signatureType({ componentType }: SignatureElement): ElementType {
  return componentType.includes('f') ? 'f32' : /^i\d\d/.test(componentType) ? 'i32' : 'u32';
}

export function outputsOf({ outputs }: Shader): Output[] {
  return outputs.flatMap((element) =>
    semanticsOf(element).map((semantic) => ({ semantic, type: signatureType(element), channels: element.columns })),
  );
}

export function isFlat({ interpolation }: SignatureElement): boolean {
  return INTERPOLATION_MODES[interpolation] === 'nointerpolation';
}

export function addOutputs({ shader, buffers, spaces, workgroups, workgroupSize, raster, trace }: Dispatch): void {
  if (!shader) return;
  const count = raster?.pixelCount ?? volume(workgroups) * volume(workgroupSize);
  for (const [key, buffer] of allocateOutputs(spaces.global, outputsOf(shader), count, shader.stage === 'pixel')) {
    buffers.set(key, buffer);
    trace?.store(buffer.region);
  }
}

function elementAt(site: OperationSite, side: 'inputs' | 'outputs'): SignatureElement {
  const { shader } = site.dispatch;
  if (!shader || !hasSignatures(shader)) {
    throw new Trap('unsupported', `no metadata of a pixel or vertex shader says what the ${side} are`);
  }
  const element = shader[side].find(({ id }) => id === immediate(site, 0));
  if (!element || immediate(site, 2) >= element.columns) throw malformed(`the shader's ${side} have no such component`);
  return element;
}

function semanticAt(element: SignatureElement, row: Datum): string {
  const semantic = semanticsOf(element).at(Number(definedBits(row, 'the row')));
  if (semantic === undefined) throw new Trap('out-of-bounds', `out of bounds: ${element.name} has no such row`);
  return semantic;
}

/** A list that is too short for all lanes is taken again from its start. */
function inputPlace(buffer: BoundBuffer, index: number): Place {
  return { region: buffer.region, offset: (index % elementCount(buffer)) * elementSize(buffer.type), shared: true };
}

function loadInput(site: OperationSite): Behaviour {
  const { dispatch, type, layout } = site;
  const [element, column] = [elementAt(site, 'inputs'), immediate(site, 2)];
  return perLane((wave, _id, row) => {
    const semantic = semanticAt(element, row);
    const { raster } = dispatch;
    if (raster) {
      const use = { semantic, component: column, columns: element.columns, isFlat: isFlat(element) };
      const read = inputReader(raster, dispatch.inputs, use);
      const numbers = signatureType(element) === 'f32' ? 'float' : 'uint';
      const word = read(raster.x(wave.workgroup, wave.lane), raster.y(wave.workgroup, wave.lane), 0, 0);
      return channelConversion({ channels: 1, bytes: 4, numbers }, type, layout).load(BigInt(word));
    }
    const buffer = dispatch.buffers.get(inputKey(semantic));
    if (!buffer?.region.size) throw missingInput(semantic);
    const { stored, load } = channelConversion(formatOfBuffer(buffer, element.componentType), type, layout);
    return load(wave.read(inputPlace(buffer, wave.workItem * element.columns + column), stored));
  });
}

function setOutput(wave: Wave, { region, channels = 1 }: BoundBuffer, column: number, word: Datum): void {
  if (wave.workItem < 0) return;
  wave.write({ region, offset: 4 * (wave.workItem * channels + column), shared: true }, I32, word);
}

function storeOutput(site: OperationSite): Behaviour {
  const { dispatch, operandTypes, layout } = site;
  const [element, column] = [elementAt(site, 'outputs'), immediate(site, 2)];
  return perLane((wave, _id, row, _column, value) => {
    const buffer = dispatch.buffers.get(outputKey(semanticAt(element, row)));
    if (buffer)
      setOutput(wave, buffer, column, channelConversion(formatOfBuffer(buffer), operandTypes[3], layout).store(value));
  });
}

/** A discarded pixel runs on for the sake of its neighbours' derivatives. What it had output no longer counts. */
function discard({ dispatch: { buffers }, layout }: OperationSite): Behaviour {
  const discarded = buffers.get(DISCARDED_KEY);
  if (!discarded) throw malformed('only a pixel shader can discard');
  const outputs = [...buffers].filter(([key]) => key.startsWith(outputKey('')));
  return perLane((wave, condition) => {
    if (definedBits(condition, 'the condition for discarding') === 0n) return;
    wave.helperLanes.add(wave.lane);
    setOutput(wave, discarded, 0, 1n);
    for (const [, buffer] of outputs) {
      for (let column = 0; column < (buffer.channels ?? 1); column++)
        setOutput(wave, buffer, column, undefDatum(I32, layout));
    }
  });
}

/** Helper lanes store nothing. What they get from an atomic or a wave operation is left open, so those are refused. */
export function withoutHelpers(name: string, behaviour: Behaviour): Behaviour {
  const isStore = name.includes('Store');
  if (!isStore && !/^(Atomic|BufferUpdateCounter|Wave(?!GetLane))/.test(name)) return behaviour;
  return (wave, operands, result) => {
    const { lanes, helperLanes } = wave;
    if (helperLanes.size === 0) return behaviour(wave, operands, result);
    const live = lanes.filter((lane) => !helperLanes.has(lane));
    if (!isStore && live.length < lanes.length) {
      throw new Trap('unsupported', `the interpreter cannot run ${name} in a pixel that has been discarded`);
    }
    wave.lanes = live;
    behaviour(wave, operands, result);
    wave.lanes = lanes;
  };
}

/** A system value that has an operation of its own is an input like any other, which the launch may leave at `usual`. */
function systemValue(name: string, usual: bigint): OperationMaker {
  return ({ dispatch, layout, type }) => {
    const buffer = dispatch.buffers.get(inputKey(`SV_${name}0`));
    if (!buffer?.region.size) return perLane(() => usual);
    const { stored, load } = channelConversion(formatOfBuffer(buffer, 'u32'), type, layout);
    return perLane((wave) => load(wave.read(inputPlace(buffer, wave.workItem), stored)));
  };
}

export const SIGNATURE_OPERATIONS: OperationTable = {
  SampleIndex: systemValue('SampleIndex', 0n),
  Coverage: systemValue('Coverage', 1n),
  InnerCoverage: systemValue('InnerCoverage', 1n),
  ViewID: systemValue('ViewID', 0n),
  StartVertexLocation: systemValue('StartVertexLocation', 0n),
  StartInstanceLocation: systemValue('StartInstanceLocation', 0n),
  LoadInput: loadInput,
  // A launch gives an input one value for the whole pixel, wherever it is evaluated.
  EvalCentroid: loadInput,
  EvalSampleIndex: loadInput,
  EvalSnapped: loadInput,
  AttributeAtVertex: loadInput,
  StoreOutput: storeOutput,
  Discard: discard,
};
