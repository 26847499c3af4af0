/**
 * Records which components of its signatures a shader uses, and in `!dx.viewIdState` what each output depends on.
 *
 * It reads `dx.op` calls, so it runs once dead code is gone. Counterparts in DXC: `ComputeViewIdState`, and part of
 * `DxilFinalizeModule`.
 */
import { aggregateConstant, i32Constant } from '../../../ir/constants.ts';
import type { Func } from '../../../ir/function.ts';
import { tupleOf } from '../../../ir/metadata-fields.ts';
import type { Module } from '../../../ir/module.ts';
import { arrayType, I32 } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import type { PassContext } from '../../../pass/pass.ts';
import { counted } from '../../../pass/wording.ts';
import { countOnes } from '../../../support/integer.ts';
import { hasFlag } from '../container/features.ts';
import { operationCalls, type OperationCall } from '../operation-calls.ts';
import { readShader, type Shader, type SignatureElement } from '../shader.ts';
import { influences } from '../signatures/dependencies.ts';
import { signaturesNode } from '../signatures/metadata.ts';
import { timesOf } from './intrinsic-calls.ts';
import { loweringPass } from './lowering-pass.ts';
import { shaderForm } from '../description.ts';

export const dxilSignatureUsage = loweringPass({
  name: 'dxil-signature-usage',
  summary: 'Record which inputs and outputs are used, and what each output depends on',
  explanation:
    'A signature lists every declared input and output, whether the code touches it or not. This pass marks the ' +
    'components that are read and written, and works out which inputs can change each output. A driver that draws ' +
    'several views at once uses that to compute only once what is the same in all of them.',
  run: recordUsage,
});

/** One call's component of a signature. */
interface Access {
  readonly call: OperationCall;
  readonly element: SignatureElement;
  /** Undefined if it is variable. */
  readonly row: number | undefined;
  readonly column: number;
}

const SIGNATURES_FIELD = 2;
const WORD_BITS = 32;

function recordUsage(module: Module, context: PassContext): void {
  const shader = shaderForm(module) === 'dxil' ? readShader(module) : undefined;
  const record = module.namedMetadata.get('dx.entryPoints')?.at(0);
  if (!shader?.entry || !record || shader.inputs.length + shader.outputs.length === 0) return;
  if (shader.stage !== 'pixel' && shader.stage !== 'vertex') return;
  const calls = operationCalls(module);
  const reads = accessesOf(calls, 'inputSigId', shader.inputs);
  const writes = accessesOf(calls, 'outputSigId', shader.outputs);
  const [inputs, outputs] = [marked(shader.inputs, reads), marked(shader.outputs, writes)];
  record.operands[SIGNATURES_FIELD] = signaturesNode(inputs, outputs);

  const views = calls.filter(({ name }) => name === 'ViewID').map(({ inst }) => inst);
  const state = viewIdState(shader, shader.entry, reads, writes, views);
  if (state.some((word) => word !== 0)) {
    const words = aggregateConstant(arrayType(I32, state.length), state.map(i32Constant));
    module.namedMetadata.set('dx.viewIdState', [tupleOf([words])]);
  }
  module.touch();
  const [read, written] = [inputs, outputs].map((elements) =>
    elements.reduce((sum, { used }) => sum + countOnes(BigInt(used)), 0),
  );
  context.remark(`Marked ${counted(read, 'column')} of the inputs as read, and ${written} of the outputs as written`);
}

function accessesOf(calls: readonly OperationCall[], id: string, elements: readonly SignatureElement[]): Access[] {
  return calls.flatMap((call) => {
    const element = elements.at(call.number(id) ?? Infinity);
    const [row, column] = [call.number('rowIndex', 'inputRowIndex'), call.number('colIndex', 'inputColIndex')];
    return element && column !== undefined ? [{ call, element, row, column }] : [];
  });
}

function marked(elements: readonly SignatureElement[], accesses: readonly Access[]): SignatureElement[] {
  const columnsOf = (some: readonly Access[]): number => some.reduce((mask, { column }) => mask | (1 << column), 0);
  return elements.map((element) => {
    const own = accesses.filter((access) => access.element === element);
    const dynamicallyIndexed = columnsOf(own.filter(({ row }) => row === undefined));
    return { ...element, used: columnsOf(own), dynamicallyIndexed };
  });
}

/** The components that it may touch, counted four to a register. */
function componentsOf({ element: { startRow, startColumn, rows }, row, column }: Access): number[] {
  const touched = timesOf(startRow < 0 ? 0 : rows, (at) => at).filter((at) => at === (row ?? at));
  return touched.map((at) => 4 * (startRow + at) + startColumn + column);
}

function componentCount(elements: readonly SignatureElement[]): number {
  const placed = elements.filter(({ startRow }) => startRow >= 0);
  return Math.max(0, ...placed.map((each) => 4 * (each.startRow + each.rows - 1) + each.startColumn + each.columns));
}

/** The two counts of components, then a mask of outputs for the view, if there is one, and for each input. */
function viewIdState(
  shader: Shader,
  entry: Func,
  reads: readonly Access[],
  writes: readonly Access[],
  views: readonly Value[],
): number[] {
  const [inputCount, outputCount] = [shader.inputs, shader.outputs].map(componentCount);
  const firstInput = hasFlag(shader, 'viewId') ? 1 : 0;
  const sources = new Map(views.map((view) => [view, 1n]));
  for (const read of reads) {
    const bits = componentsOf(read).map((component) => 1n << BigInt(firstInput + component));
    sources.set(
      read.call.inst,
      bits.reduce((mask, bit) => mask | bit, 0n),
    );
  }
  const masks = influences(entry, sources);
  const wordsEach = Math.ceil(outputCount / WORD_BITS);
  const table = timesOf((firstInput + inputCount) * wordsEach, () => 0);
  for (const write of writes) {
    for (const output of componentsOf(write)) {
      let mask = masks.get(write.call.inst) ?? 0n;
      for (let at = Math.floor(output / WORD_BITS); mask > 0n; mask >>= 1n, at += wordsEach) {
        if (mask & 1n) table[at] |= 1 << (output % WORD_BITS);
      }
    }
  }
  return [inputCount, outputCount, ...table];
}
