/**
 * The ways to make code smaller. None keeps the program's meaning, or even its validity: whoever tries an edit verifies
 * the result and runs it.
 */
import type { Block } from '../../compiler/ir/block.ts';
import {
  eraseBlocks,
  foldTerminator,
  outgoingEdges,
  redirectEdge,
  removePhiEntries,
  replaceTerminator,
} from '../../compiler/ir/cfg-edits.ts';
import { intConstant, isConstant, zeroConstant } from '../../compiler/ir/constants.ts';
import { listedFunctions } from '../../compiler/ir/constructors.ts';
import type { Instruction } from '../../compiler/ir/instruction.ts';
import type { Module } from '../../compiler/ir/module.ts';
import { incomingValue } from '../../compiler/ir/phi.ts';
import { switchCases, unconditionalTarget } from '../../compiler/ir/terminators.ts';
import { scalarOf, type Type } from '../../compiler/ir/types.ts';
import type { Value } from '../../compiler/ir/value.ts';

/** One change at one place. Earlier changes to the same module may have left it nothing to do. */
export type Change = () => void;

/** Lists every change of one kind that a module allows, in the order of its text. */
export type Edit = (module: Module) => Change[];

export function instructionsOf(module: Module): Instruction[] {
  return module.definitions().flatMap((fn) => fn.instructions());
}

function onInstructions(changeFor: (inst: Instruction) => Change | false | undefined): Edit {
  return (module) =>
    instructionsOf(module).flatMap((inst) => {
      const change = changeFor(inst);
      return change ? [() => inst.parent && change()] : [];
    });
}

/** Zero is no use as an address, and tokens, labels and handles have no constants. */
function isNumber(type: Type): boolean {
  return ['int', 'float'].includes(scalarOf(type).kind);
}

const dropBodies: Edit = (module) => {
  const constructors = listedFunctions(module, 'llvm.global_ctors');
  return module
    .definitions()
    .filter((fn) => !constructors.includes(fn))
    .map((fn) => () => {
      eraseBlocks(fn.blocks);
      Object.assign(fn, { linkage: 'external', comdat: undefined, personality: undefined, attachments: [] });
    });
};

const returnEarly = onInstructions((inst) => {
  const { result } = inst.function.functionType;
  const value = result.kind === 'void' ? undefined : zeroConstant(result);
  return inst.successors().length > 0 && (() => replaceTerminator(inst.block, (builder) => builder.ret(value)));
});

function keepSuccessor(position: number): Edit {
  return onInstructions((inst) => {
    const successors = inst.successors();
    const kept = successors.length > 1 && successors.at(position);
    return kept && (() => foldTerminator(inst.block, kept));
  });
}

const dropCases: Edit = (module) =>
  instructionsOf(module).flatMap((inst) => {
    if (!inst.is('switch')) return [];
    return switchCases(inst).map(({ value, target }) => () => {
      const at = inst.operands().lastIndexOf(value);
      inst.removeOperands((index) => index === at || index === at + 1);
      removePhiEntries(inst.block, target);
    });
  });

/** Sends the edges into a block that only branches straight to where it goes. */
const skipEmptyBlocks = onInstructions((inst) => {
  const { block } = inst;
  const skip = (target: Block): void => {
    for (const edge of [...new Set(block.predecessors())].flatMap(outgoingEdges)) {
      if (edge.value !== block) continue;
      redirectEdge(edge, target, (phi) => {
        const value = incomingValue(phi, block);
        const isMergedHere = value.kind === 'instruction' && value.parent === block && value.is('phi');
        return isMergedHere ? incomingValue(value, edge.user.block) : value;
      });
    }
  };
  if (block.firstNonPhi() !== inst || !unconditionalTarget(inst)) return undefined;
  return () => {
    const target = unconditionalTarget(inst);
    if (target && target !== block) skip(target);
  };
});

const dropEffects = onInstructions((inst) => !inst.isTerminator && !inst.hasUses && (() => inst.erase()));

/** `pick` is asked again when the change is made, since what it first gave may be gone by then. */
function replaceWith(pick: (inst: Instruction) => Value | false | undefined): Edit {
  return onInstructions((inst) => {
    if (!inst.hasUses || inst.isTerminator || !pick(inst)) return undefined;
    return () => {
      const replacement = pick(inst);
      if (replacement) inst.replaceWith(replacement);
    };
  });
}

const zero = ({ type }: Value): Value | false => (isNumber(type) || type.kind === 'struct') && zeroConstant(type);
const one = ({ type }: Value): Value | false => scalarOf(type).kind === 'int' && intConstant(type, 1);

const operand =
  (position: number) =>
  (inst: Instruction): Value | undefined =>
    [...new Set(inst.operands())].filter((value) => value.type === inst.type && value !== inst).at(position);

/** The first value of its type that the entry block has before it, which is often the lane's index. */
function earliestAlike(inst: Instruction): Value | undefined {
  const { entry } = inst.function;
  const first = [...entry.instructions].find(({ type }) => type === inst.type);
  return first === inst ? undefined : first;
}

function argumentAlike(inst: Instruction): Value | undefined {
  return inst.function.arguments.find(({ type }) => type === inst.type);
}

/** Looks through casts, and through any other instruction that gives another type than it takes. */
function ancestorAlike(inst: Instruction): Value | undefined {
  const ancestors = new Set(inst.operands());
  for (const value of ancestors) {
    if (value.kind !== 'instruction' || value === inst) continue;
    if (value.type === inst.type && !inst.operands().includes(value)) return value;
    if (value.type !== inst.type && !value.is('phi')) for (const next of value.operands()) ancestors.add(next);
  }
  return undefined;
}

function replaceOperandsWith(pick: (value: Value) => Value | false): Edit {
  return (module) =>
    instructionsOf(module).flatMap((inst) =>
      inst.operandUses.flatMap((use) => {
        const replacement = !isConstant(use.value) && pick(use.value);
        return replacement ? [() => use.set(replacement)] : [];
      }),
    );
}

/** Those that can remove most come first. */
export const CODE_EDITS: readonly Edit[] = [
  dropBodies,
  dropEffects,
  keepSuccessor(0),
  keepSuccessor(-1),
  returnEarly,
  dropCases,
  replaceWith(operand(0)),
  replaceWith(zero),
  replaceWith(earliestAlike),
  replaceWith(operand(1)),
  replaceWith(operand(2)),
  replaceWith(one),
  replaceWith(argumentAlike),
  replaceWith(ancestorAlike),
  skipEmptyBlocks,
  replaceOperandsWith(zero),
  replaceOperandsWith(one),
];
