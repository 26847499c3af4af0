/** A pixel shader's inputs, system values, `discard`, and exports of colour and depth. */
import { eraseBlocks, foldTerminator, mergeIntoPredecessor } from '../../../../ir/cfg-edits.ts';
import type { Term } from '../../../../ir/formula.ts';
import { branchCondition } from '../../../../ir/terminators.ts';
import { F32, I32, VOID } from '../../../../ir/types.ts';
import type { Semantic } from '../../../dxil/enumerations.ts';
import { refuse } from '../../prepare/expand/expander.ts';
import { dropUnusedArguments, prependArguments, scalarParameter, vectorParameter } from '../entry-arguments.ts';
import { GcnSite, lowerCalls, operationCalls, type Job, type Lowerings, type OperationCall } from '../lowering.ts';
import { fromSixteenths, samplePosition } from '../sample-positions.ts';
import { Interpolator, isFlat, WEIGHT_PARAMETERS, type Location } from './interpolation.ts';
import { decodeShadingRate } from './shading-rate.ts';
import { argument, emitExport, ExportList, Outputs, readInput, withStart, type Component } from './signatures.ts';

const AXES = ['x', 'y', 'z', 'w'];

const PARAMETERS = [
  scalarParameter('view.id', I32),
  scalarParameter('sample.count', I32),
  scalarParameter('primitive.mask', I32),
  ...WEIGHT_PARAMETERS,
  ...AXES.map((axis) => vectorParameter(`position.${axis}`, F32)),
  vectorParameter('front.face', I32),
  vectorParameter('ancillary', I32),
  vectorParameter('coverage', I32),
];

const DEPTH_TARGET = 8;
const NULL_TARGET = 9;
// prettier-ignore
const DEPTH_CHANNELS: Partial<Record<Semantic, number>> = { Depth: 0, DepthLessEqual: 0, DepthGreaterEqual: 0, StencilRef: 1, Coverage: 2 };
/** Where the ancillary register keeps the sample's number. */
const SAMPLE_INDEX = { shift: 8, mask: 0xf };

interface PixelState {
  readonly outputs: Outputs;
  readonly interpolator: Interpolator;
}

export function lowerPixelStage(job: Job): void {
  const { entry } = job;
  const calls = operationCalls(job);
  for (const call of calls) if (call.operation.name === 'Discard') flattenDiscard(call);
  for (const call of calls) if (call.operation.name === 'LoadInput') delayInput(call);
  prependArguments(entry, PARAMETERS);
  const outputs = new Outputs(job);
  withStart(job, (start) => lowerCalls(job, PIXEL_LOWERINGS, { outputs, interpolator: new Interpolator(start, job) }));
  outputs.finish((site, written) => exportPixel(site, written, job));
  // The hardware always loads the primitive mask, and hangs unless it loads some weights: for w, with perspective.
  const isUsed = (prefix: string): boolean =>
    entry.arguments.some(({ name, hasUses }) => hasUses && name.startsWith(prefix));
  const hasWeights = isUsed('perspective.') || (isUsed('linear.') && !isUsed('position.w'));
  dropUnusedArguments(entry, ({ name }) => name === 'primitive.mask' || (name === 'perspective.center' && !hasWeights));
}

/**
 * DXC reads all inputs at the top, and each takes a register from there on. They stay in their block, since a
 * derivative inside a branch may need an input of a lane that did not take it.
 */
function delayInput({ inst }: OperationCall): void {
  const users = inst.users().filter((user) => user.block === inst.block && !user.is('phi'));
  inst.moveBefore(users.reduce((first, user) => (user.comesBefore(first) ? user : first), inst.block.terminator));
}

/** DXC branches round each `discard`. Giving the branch's condition to the call saves the work on EXEC. */
function flattenDiscard(call: OperationCall): void {
  const { inst } = call;
  const { block } = inst;
  const [[before, ...others], [after]] = [block.predecessors(), block.successors()];
  const isAlone = !inst.previous && inst.next === block.terminator && block.successors().length === 1;
  const condition = isAlone && others.length === 0 && before?.terminator.is('br') && branchCondition(before.terminator);
  if (!condition || !before.successors().includes(after) || after.phis().length > 0) return;
  const decision = new GcnSite(before.terminator).term(condition);
  const isTaken = before.successors()[0] === block ? decision : decision.xor(1);
  inst.setOperand(2, isTaken.and(call.input(0)).value);
  inst.moveBefore(before.terminator);
  foldTerminator(before, after);
  eraseBlocks([block]);
  if (after.predecessors().length === 1) mergeIntoPredecessor(after);
}

function sampleIndex(site: GcnSite): Term {
  return argument(site, 'ancillary').lshr(SAMPLE_INDEX.shift).and(SAMPLE_INDEX.mask);
}

function readComponent(
  call: OperationCall,
  interpolator: Interpolator,
  component: Component,
  location?: Location,
): Term {
  const { element, column } = component;
  switch (element.semantic) {
    case 'Position':
      return argument(call, `position.${AXES[column]}`);
    case 'IsFrontFace':
      return argument(call, 'front.face').icmp('ne', 0).resize(32, true);
    case 'SampleIndex':
      return sampleIndex(call);
    case 'ShadingRate':
      return decodeShadingRate(argument(call, 'ancillary'), call.job.subtarget);
    case 'Barycentrics': {
      const [i, j] = interpolator.weights(call, element, location);
      return column === 0 ? call.f32(1).sub(i).sub(j) : [i, j][column - 1];
    }
    default:
      if (element.startRow < 0) call.refuse(`of ${element.name} is beyond Reconverge's GCN backend`);
      return interpolator.interpolate(call, component, location);
  }
}

function evaluateAt(call: OperationCall, interpolator: Interpolator, offset: readonly Term[]): Term {
  return readInput(call, (component) => {
    const { element } = component;
    if (isFlat(element)) return readComponent(call, interpolator, component);
    if (element.startRow < 0 || element.semantic === 'Position')
      call.refuse(`of ${element.name} is beyond Reconverge's GCN backend`);
    return interpolator.interpolateWith(call, component, interpolator.weightsAt(call, element, offset));
  });
}

/** Only the low four bits of each offset count, as a signed number. */
function snappedOffset(call: OperationCall): Term[] {
  return ['offsetX', 'offsetY'].map((name) => fromSixteenths(call.operand(name).shl(28).ashr(28)));
}

function positionOfSample(call: OperationCall, operand: string): Term[] {
  return samplePosition(call, argument(call, 'sample.count'), call.operand(operand));
}

/** Colours go out as 32 bits a channel. A driver knows the render target's format, and often packs them into 16. */
function exportPixel(site: GcnSite, written: ReadonlyMap<Component, Term>, { subtarget }: Job): void {
  const list = new ExportList();
  for (const [{ element, row, column }, value] of written) {
    const depthChannel = DEPTH_CHANNELS[element.semantic];
    if (element.semantic === 'Target') list.set(element.semanticIndices[row], column, value);
    else if (depthChannel !== undefined) list.set(DEPTH_TARGET, depthChannel, value);
    else refuse(site.inst, `Reconverge cannot compile the output ${element.name} of a pixel shader`);
  }
  const all = list.exports().sort((a, b) => Number(b.target === DEPTH_TARGET) - Number(a.target === DEPTH_TARGET));
  // A wave must export something, if only to say which of its pixels survive.
  if (all.length === 0) all.push({ target: subtarget.hasNullExport ? NULL_TARGET : 0, channels: [] });
  for (const each of all) emitExport(site, each, each === all.at(-1), each === all.at(-1));
}

export const PIXEL_LOWERINGS: Lowerings<PixelState> = {
  LoadInput: (call, { interpolator }) => readInput(call, (component) => readComponent(call, interpolator, component)),
  EvalCentroid: (call, { interpolator }) =>
    readInput(call, (component) => readComponent(call, interpolator, component, 'centroid')),
  EvalSnapped: (call, { interpolator }) => evaluateAt(call, interpolator, snappedOffset(call)),
  EvalSampleIndex: (call, { interpolator }) => evaluateAt(call, interpolator, positionOfSample(call, 'sampleIndex')),
  AttributeAtVertex: (call, { interpolator }) =>
    readInput(call, (component) => interpolator.coefficients(call, component, [call.choice('VertexID', [0, 1, 2])])[0]),
  StoreOutput: (call, { outputs }) => outputs.store(call),
  // A discarded pixel runs on as a helper lane, so its neighbours keep their derivatives.
  Discard: (call) => void call.amdgcn('wqm.demote', [], VOID, call.operand('condition').xor(1)),
  SampleIndex: sampleIndex,
  Coverage: (call) => argument(call, 'coverage'),
  // In this mode of conservative rasterization, the same register says whether the pixel is wholly covered.
  InnerCoverage: (call) => argument(call, 'coverage').and(1),
  ViewID: (call) => argument(call, 'view.id'),
  RenderTargetGetSampleCount: (call) => argument(call, 'sample.count'),
  RenderTargetGetSamplePosition: (call) => positionOfSample(call, 'index'),
};
