// Combiners for phis, selects and the conditions of branches.

import { Builder } from '../../../ir/builder.ts';
import { type Constant, isConstant, isUndefOrPoison, TRUE, splatValue, zeroConstant } from '../../../ir/constants.ts';
import { foldInstruction } from '../../../ir/fold/fold.ts';
import { type Instruction, isOp } from '../../../ir/instruction.ts';
import { isCastOpcode } from '../../../ir/opcodes.ts';
import { incomingEntries } from '../../../ir/phi.ts';
import { inverseFloatPredicate } from '../../../ir/predicates.ts';
import { conditionalBranch } from '../../../ir/terminators.ts';
import type { Value } from '../../../ir/value.ts';
import { type Combiner, opcodesOfClass } from './combiner.ts';

export const FLOW_COMBINERS: readonly Combiner[] = [
  { opcodes: ['br'], effect: 'swapping its targets saves negating the condition', apply: branchOnPositive },
  { opcodes: ['xor'], effect: 'the opposite comparison needs no negation', apply: invertFloatComparison },
  { opcodes: ['freeze'], effect: 'any fixed value will do for undef', apply: chooseFrozenValue },
  {
    opcodes: [...opcodesOfClass('binary'), ...opcodesOfClass('cast'), 'icmp', 'fcmp', 'select'],
    effect: 'it folds for each constant that its operand can be',
    apply: foldIntoChoice,
  },
  { opcodes: ['phi'], effect: 'one cast after the phi does for those on all its edges', apply: castAfterPhi },
];

function negatedOperand(value: Value): Value | undefined {
  return isOp(value, 'xor') && splatValue(value.operand(1)) === TRUE ? value.operand(0) : undefined;
}

function branchOnPositive(inst: Instruction): Value | undefined {
  const branch = conditionalBranch(inst);
  const positive = branch && negatedOperand(branch.condition);
  if (!positive || inst.attachment('prof')) return undefined;
  [positive, branch.ifFalse, branch.ifTrue].forEach((operand, index) => inst.setOperand(index, operand));
  return inst;
}

function invertFloatComparison(inst: Instruction, builder: Builder): Value | undefined {
  const compare = negatedOperand(inst);
  if (!isOp(compare, 'fcmp') || !compare.hasOneUse) return undefined;
  return builder.fcmp(
    inverseFloatPredicate(compare.data.predicate),
    compare.operand(0),
    compare.operand(1),
    '',
    compare.flags,
  );
}

function chooseFrozenValue(freeze: Instruction): Value | undefined {
  return isUndefOrPoison(freeze.operand(0)) && freeze.type.kind !== 'target' ? zeroConstant(freeze.type) : undefined;
}

/** `phi(1, 2) + 1` is `phi(2, 3)`, and likewise for a select. */
function foldIntoChoice(inst: Instruction, builder: Builder): Value | undefined {
  const [choice, other] = inst.operands().filter((operand) => !isConstant(operand));
  if (other || !choice?.hasOneUse) return undefined;
  const foldAll = (options: Value[]): Constant[] | undefined => {
    const results = options.map((option) =>
      foldInstruction(inst, (operand) => (operand === choice ? option : operand)),
    );
    return results.every((result) => result !== undefined) ? results : undefined;
  };
  if (isOp(choice, 'phi')) {
    const entries = foldAll(choice.operands())?.map((value, index) => ({ value, block: choice.data.blocks[index] }));
    return entries && Builder.before(choice, inst).phi(inst.type, entries);
  }
  if (!isOp(choice, 'select') || choice.operand(0).type.kind === 'vector') return undefined;
  const arms = foldAll(choice.operands().slice(1));
  return arms && builder.select(choice.operand(0), arms[0], arms[1]);
}

function castAfterPhi(phi: Instruction, builder: Builder): Value | undefined {
  const model = phi.operandUses.at(0)?.value;
  if (!phi.is('phi') || model?.kind !== 'instruction' || !isCastOpcode(model.opcode) || phi.block.isExceptionPad)
    return undefined;
  const sourceType = model.operand(0).type;
  const casts = phi.operands().filter((value) => isOp(value, model.opcode));
  const isAlike = (cast: Instruction): boolean => cast.hasOneUse && cast.operand(0).type === sourceType;
  // A phi of the wider type would hold more registers.
  if (
    model.opcode === 'trunc' ||
    model.opcode === 'fptrunc' ||
    casts.length < phi.operandCount ||
    !casts.every(isAlike)
  )
    return undefined;

  const entries = incomingEntries(phi).map(({ block }, index) => ({ block, value: casts[index].operand(0) }));
  return Builder.afterPhis(phi.block, phi).cast(
    model.opcode,
    builder.phi(sourceType, entries, `${phi.name}.in`),
    phi.type,
  );
}
