/**
 * Turns a small divergent switch into selects. Its arms must be cheap, harmless and meet at once.
 *
 * Upstream has no counterpart: `simplifycfg` does this only for constants.
 */
import { uniformity } from '../../../analysis/uniformity.ts';
import type { Block } from '../../../ir/block.ts';
import { Builder } from '../../../ir/builder.ts';
import { eraseBlocks } from '../../../ir/cfg-edits.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { addIncoming, incomingValue, removeIncomingWhere } from '../../../ir/phi.ts';
import { switchCases, switchDefault, unconditionalTarget } from '../../../ir/terminators.ts';
import type { FunctionPass } from '../../../pass/pass.ts';
import { nameOf } from '../../../pass/wording.ts';
import { codeOf } from '../../../passes/cfg/block-contents.ts';
import { choose, mustStayBranch, speculate, totalCost } from '../../../passes/cfg/simplify/speculation.ts';

/** About what it takes to part the lanes for one case and bring them together again. */
const COST_OF_CASE = 6;
const MOST_CASES = 8;

export const flattenSwitches: FunctionPass = {
  name: 'amdgpu-flatten-switch',
  unit: 'function',
  optional: true,
  summary: 'Turn small divergent switches into selects',
  explanation:
    'A wave whose lanes take different cases runs every one of them anyway, and pays for changing EXEC between them. ' +
    'If the arms are short and harmless, it is cheaper to compute them all and let each lane select its own result.',
  run(fn, context) {
    const switches = [...fn.blocks].filter(({ terminator }) => terminator.is('switch'));
    const lanes = switches.length > 0 ? uniformity(fn) : undefined;
    for (const block of switches.filter((each) => lanes?.hasDivergentTerminator(each))) {
      const { terminator } = block;
      if (terminator.is('switch') && flatten(terminator))
        context.remark(`The switch in ${nameOf(block)} became selects`, block);
    }
  },
};

function flatten(inst: Instruction<'switch'>): boolean {
  const { block } = inst;
  const cases = switchCases(inst);
  const isArm = (target: Block): boolean =>
    target.predecessors().every((from) => from === block) && !target.address && target.phis().length === 0;
  const afterArm = (target: Block): Block | undefined =>
    isArm(target) ? unconditionalTarget(target.terminator) : undefined;
  const targets = [...new Set(block.successors())];
  const arms = targets.filter(afterArm);
  const [join, ...others] = new Set(targets.map((target) => afterArm(target) ?? target));
  const hasHints = [block, ...arms].some(({ terminator }) => terminator.attachment('llvm.loop'));
  if (others.length > 0 || cases.length > MOST_CASES || mustStayBranch(inst) || hasHints) return false;
  const code = arms.flatMap(codeOf);
  if (totalCost(code) + cases.length * (1 + join.phis().length) > COST_OF_CASE * cases.length) return false;

  speculate(code, inst);
  const builder = Builder.before(inst);
  const tests = cases.map(({ value }) => builder.icmp('eq', inst.operand(0), value, 'is.case'));
  const sourceOf = (target: Block): Block => (target === join ? block : target);
  for (const phi of join.phis()) {
    const chosen = cases.reduce(
      (otherwise, { target }, at) =>
        choose(builder, tests[at], incomingValue(phi, sourceOf(target)), otherwise, phi, 'case.value'),
      incomingValue(phi, sourceOf(switchDefault(inst))),
    );
    removeIncomingWhere(phi, (from) => from === block);
    addIncoming(phi, chosen, block);
  }
  builder.br(join);
  inst.erase();
  eraseBlocks(arms);
  return true;
}
