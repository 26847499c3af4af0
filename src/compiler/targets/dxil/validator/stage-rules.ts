// What depends on the entry point: its signatures, its barriers and derivatives, and the flags that it declares.

import type { Instruction } from '../../../ir/instruction.ts';
import { hasFlag } from '../container/features.ts';
import { INTERPOLATION_MODES, type ShaderFlag } from '../enumerations.ts';
import { asOperationCall, type OperationCall } from '../operation-calls.ts';
import { arithmeticFlags, type FlagConditions } from '../arithmetic-flags.ts';
import { describeShader, type SignatureElement } from '../shader.ts';
import type { Subject } from './problems.ts';

const Fence = { device: 2, groupUavs: 4, groupShared: 8 } as const;
const DERIVATIVES = /^(Deriv|Sample(Bias|Cmp|CmpBias)?$|CalculateLOD)/;
const GROUP_DERIVATIVES_MINOR = 6;
/** From here on a value may be a vector, whose elements raise no flags. */
const VECTOR_MINOR = 9;

/** The flags that follow from the code alone, in words. */
const FEATURES: readonly (readonly [ShaderFlag, string])[] = [
  ['doubles', 'doubles'],
  ['doubleExtensions', 'division, conversion or fma of doubles'],
  ['lowPrecision', '16-bit types'],
  ['int64Ops', '64-bit integers'],
  ['waveOps', 'wave operations'],
];

export function checkStage(calls: readonly OperationCall[], subject: Subject): void {
  const { shader } = subject;
  if (shader.stage === 'library') return;
  for (const call of calls) {
    if (call.name === 'LoadInput') checkElement(call, 'input', shader.inputs, subject);
    if (call.name === 'StoreOutput') checkElement(call, 'output', shader.outputs, subject);
    if (call.name === 'Barrier') checkBarrier(call, subject);
    if (DERIVATIVES.test(call.name)) checkQuads(call, subject);
  }
  checkSystemOutputs(calls, subject);
  checkBoundedDepth(subject);
  if (shader.model.minor < VECTOR_MINOR) checkFlags(subject);
}

function checkElement(
  call: OperationCall,
  direction: 'input' | 'output',
  elements: readonly SignatureElement[],
  { report }: Subject,
): void {
  const [id, row = 0, column] = [`${direction}SigId`, 'rowIndex', 'colIndex'].map((name) => call.number(name));
  if (id === undefined || column === undefined)
    return report(`the element and the column of ${call.name} must be constants`, call.inst);
  const element = elements.at(id);
  if (!element) return report(`the ${direction} signature has no element ${id}`, call.inst);
  const { name, rows, columns } = element;
  if (row >= rows || column >= columns)
    report(`row ${row}, column ${column} is outside ${name}, which is ${rows}×${columns}`, call.inst);
}

/** A render target and a user's own outputs may be written in part. */
function checkSystemOutputs(calls: readonly OperationCall[], { shader, report }: Subject): void {
  if (shader.stage === 'hull' || shader.stage === 'mesh') return;
  const stores = calls.filter(({ name }) => name === 'StoreOutput');
  for (const { id, name, semantic, columns } of shader.outputs) {
    const written = new Set(
      stores.filter((store) => store.number('outputSigId') === id).map((store) => store.number('colIndex')),
    );
    if (semantic !== 'Arbitrary' && semantic !== 'Target' && written.size < columns)
      report(`not every component of ${name} is written`, shader.entry);
  }
}

/** A depth that is promised to lie on one side of the pixel's own is compared with that at a covered point. */
function checkBoundedDepth({ shader: { inputs, outputs, entry }, report }: Subject): void {
  const depth = outputs.find(({ semantic }) => semantic === 'DepthLessEqual' || semantic === 'DepthGreaterEqual');
  const modeOf = ({ interpolation }: SignatureElement): string => INTERPOLATION_MODES.at(interpolation) ?? '';
  const isPerSample = inputs.some((input) => input.semantic === 'SampleIndex' || modeOf(input).endsWith('sample'));
  const position = inputs.find(({ semantic }) => semantic === 'Position');
  if (depth && position && !isPerSample && modeOf(position) === 'noperspective')
    report(`a shader that writes ${depth.name} must declare its SV_Position centroid or sample`, entry);
}

/** A derivative compares the lanes of a quad, so a group must divide into quads. */
function checkQuads({ name, inst }: OperationCall, { shader, report }: Subject): void {
  if (!shader.groupSize) return;
  const [x, y, z] = shader.groupSize;
  if (shader.model.minor < GROUP_DERIVATIVES_MINOR)
    report(`${name} takes derivatives, which ${describeShader(shader)} lacks; they came in 6.6`, inst);
  else if (y === 1 && z === 1 ? x % 4 !== 0 : x % 2 !== 0 || y % 2 !== 0)
    report(`${name} takes derivatives, and a group of ${x}×${y}×${z} does not divide into quads`, inst);
}

function checkBarrier(call: OperationCall, { shader, report }: Subject): void {
  const mode = call.number('barrierMode');
  if (mode === undefined) return report("a barrier's mode must be a constant", call.inst);
  const has = (fence: number): boolean => (mode & fence) !== 0;
  if (!shader.groupSize && mode !== Fence.device)
    report(`a ${shader.stage} shader has no group, so its barriers can only order device memory`, call.inst);
  else if (!Object.values(Fence).some(has)) report('a barrier must order some kind of memory', call.inst);
  else if (has(Fence.device) && has(Fence.groupUavs))
    report('a barrier orders UAVs for the device or for the group, not both', call.inst);
}

/** The runtime trusts the flags, so they must say exactly what the code needs. */
function checkFlags({ module, shader, report }: Subject): void {
  const firstUsers = new Map<string, Instruction>();
  for (const inst of module.definitions().flatMap((fn) => fn.instructions())) {
    for (const [flag, isNeeded] of Object.entries(flagsOf(inst)))
      if (isNeeded && !firstUsers.has(flag)) firstUsers.set(flag, inst);
  }
  for (const [flag, feature] of FEATURES) {
    const user = firstUsers.get(flag);
    if (user && !hasFlag(shader, flag)) report(`the entry point's flags must declare the use of ${feature}`, user);
    if (!user && hasFlag(shader, flag))
      report(`the entry point's flags declare ${feature}, which the code does not use`, shader.entry);
  }
}

function flagsOf(inst: Instruction): FlagConditions {
  const name = asOperationCall(inst)?.name;
  if (inst.opcode === 'call' && name === undefined) return {};
  return { ...arithmeticFlags(inst, name === 'Fma'), waveOps: /^(Wave|Quad)/.test(name ?? '') };
}
