/**
 * Splits vector operations into one scalar operation a lane. Lane 2 of `%x` is `%x.i2`. Where a whole vector is still
 * needed, as by a call or a `ret`, it is put together again through `%x.upto0`, `%x.upto1` and so on.
 *
 * Upstream counterpart: `Scalarizer`. We leave bitcasts that change the number of lanes, and have no `min-bits`.
 */
import { blocksInReversePostorder } from '../../../analysis/block-graph.ts';
import { Builder } from '../../../ir/builder.ts';
import { poisonConstant } from '../../../ir/constants.ts';
import { eraseIfDead } from '../../../ir/effects.ts';
import type { Func } from '../../../ir/function.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { addIncoming, incomingEntries, type Phi } from '../../../ir/phi.ts';
import { markLane } from '../../../ir/source-variables.ts';
import { findSpecialTerminator } from '../../../ir/terminators.ts';
import type { Value } from '../../../ir/value.ts';
import type { FunctionPass, PassContext } from '../../../pass/pass.ts';
import { counted, nameOf } from '../../../pass/wording.ts';
import { Lanes } from './lanes.ts';
import { extractLane, type Settings, splitInstruction } from './split.ts';

export const scalarizer: FunctionPass = {
  name: 'scalarizer',
  unit: 'function',
  summary: 'Split vector operations into one scalar operation for each element',
  explanation:
    'A GPU runs many threads side by side, but each thread works on one number at a time, so adding two `float4` ' +
    'values is four additions. This pass writes them out, after which unused elements can be removed one by one. ' +
    'With `load-store` it splits memory accesses too.',
  parameters: ['load-store', 'no-load-store', 'variable-insert-extract', 'no-variable-insert-extract'],
  run: scalarize,
};

function scalarize(fn: Func, context: PassContext): void {
  const special = findSpecialTerminator(fn);
  if (special) {
    context.missed(`Left the function alone, because no code can be placed after its ${special.opcode}`, special);
    return;
  }
  const settings: Settings = {
    splitsAccesses: context.parameters.includes('load-store'),
    splitsVariableIndices: !context.parameters.includes('no-variable-insert-extract'),
  };
  const lanes = new Lanes(fn);
  const unused = new Set(fn.instructions().filter((inst) => !inst.hasUses));
  // In this order only a phi can meet an operand that has yet to be split.
  for (const inst of blocksInReversePostorder(fn).flatMap((block) => [...block.instructions])) {
    if (inst.opcode === 'extractelement') {
      const element = extractLane(inst, lanes, settings);
      if (element) inst.replaceWith(element);
      continue;
    }
    const parts = splitInstruction(inst, lanes, settings);
    if (!parts) continue;
    lanes.split.set(inst, parts);
    inst.variables?.lanes.forEach((held, lane) => held && markLane(parts[lane], 0, held));
    context.remark(`Split ${nameOf(inst)} into ${counted(parts.length, 'scalar')}`, inst);
  }
  for (const [inst, parts] of lanes.split) if (inst.is('phi')) fillPhis(inst, parts as Phi[], lanes);
  removeVectors(lanes, unused);
}

function fillPhis(phi: Phi, parts: readonly Phi[], lanes: Lanes): void {
  for (const { value, block } of incomingEntries(phi)) {
    const lane = lanes.of(value);
    parts.forEach((part, index) => addIncoming(part, lane(index), block));
  }
}

/** As upstream, an instruction that was `unused` to begin with keeps its lanes: removing it is another pass's job. */
function removeVectors({ split, extracted }: Lanes, unused: ReadonlySet<Value>): void {
  for (const inst of split.keys()) inst.dropOperands();
  for (const [inst, parts] of split) {
    if (inst.hasUses) inst.replaceAllUsesWith(reassemble(inst, parts));
    inst.erase();
  }
  const used = [...split].filter(([inst]) => !unused.has(inst)).map(([, parts]) => parts);
  for (const parts of [...used, ...extracted.values()]) parts.forEach((part) => eraseIfDead(part));
}

function reassemble(inst: Instruction, parts: readonly Value[]): Value {
  const builder = inst.is('phi') ? Builder.after(inst) : Builder.before(inst);
  let vector: Value = poisonConstant(inst.type);
  for (const [lane, part] of parts.entries()) {
    vector = builder.insertElement(vector, part, Lanes.index(lane), `${inst.name}.upto${lane}`);
  }
  if (vector.kind === 'instruction') vector.takeName(inst);
  return vector;
}
