/** Shrinks a failing trial: drops passes, branches and instructions for as long as it fails in the same pass. */
import { eraseUnreachableBlocks, foldTerminator, mergeIntoPredecessor } from '../../compiler/ir/cfg-edits.ts';
import { zeroConstant } from '../../compiler/ir/constants.ts';
import { isTriviallyDead } from '../../compiler/ir/effects.ts';
import type { Instruction } from '../../compiler/ir/instruction.ts';
import type { Module } from '../../compiler/ir/module.ts';
import { onlyIncomingValue } from '../../compiler/ir/phi.ts';
import { InputError } from '../../compiler/support/diagnostics.ts';
import { printModule } from '../../compiler/text/printer.ts';
import { readSource } from '../../engine/paste/read-source.ts';
import { parseIr } from '../ir.ts';
import { runTrial, type Outcome, type Trial } from './trial.ts';

/** Simplifies one instruction in one way, if that way applies to it. */
type Edit = (inst: Instruction) => void;

function keepSuccessor(position: number): Edit {
  return (inst) => {
    const successors = inst.successors();
    if (successors.length > 1) foldTerminator(inst.block, successors.at(position) ?? successors[0]);
  };
}

const dropEffect: Edit = (inst) => {
  if (!inst.isTerminator && !inst.hasUses) inst.erase();
};

const replaceWithZero: Edit = (inst) => {
  if (inst.hasUses && inst.type.kind !== 'pointer') inst.replaceWith(zeroConstant(inst.type));
};

function replaceWithOperand(position: number): Edit {
  return (inst) => {
    const operand = inst.operands().filter(({ type }) => type === inst.type)[position];
    if (operand && inst.hasUses && inst.opcode !== 'phi') inst.replaceWith(operand);
  };
}

const EDITS = [
  keepSuccessor(0),
  keepSuccessor(-1),
  dropEffect,
  replaceWithZero,
  replaceWithOperand(0),
  replaceWithOperand(1),
];

/** A reduced kernel may loop for ever, which must be found out quickly. */
const STEP_BUDGET = 200_000;

export function reduceTrial(failing: Trial, failure: Outcome): Trial {
  let best = failing;
  const accept = (candidate: Trial): boolean => {
    const fails = failsAlike(candidate, failure);
    if (fails) best = candidate;
    return fails;
  };
  for (let at = (best.request.passes?.length ?? 0) - 1; at >= 0; at--) {
    accept({ ...best, request: { ...best.request, passes: best.request.passes?.toSpliced(at, 1) } });
  }
  for (let length = Infinity; best.source.length < length;) {
    length = best.source.length;
    for (const edit of EDITS) {
      for (let span = 64; span >= 1; span /= 4) {
        for (let start = instructionsOf(parseIr(best.source)).length - span; start > -span; start -= span) {
          const source = edited(best.source, edit, Math.max(0, start), start + span);
          if (source.length < best.source.length) accept({ ...best, source });
        }
      }
    }
  }
  return best;
}

function failsAlike(candidate: Trial, { mark, pass }: Outcome): boolean {
  if (!readSource(candidate.source).module) return false;
  try {
    const outcome = runTrial({ ...candidate, launch: { ...candidate.launch, stepBudget: STEP_BUDGET } });
    return outcome.mark === mark && outcome.pass === pass;
  } catch (error) {
    // The edit made the kernel itself go wrong.
    if (error instanceof InputError) return false;
    throw error;
  }
}

function instructionsOf(module: Module): Instruction[] {
  return module.definitions().flatMap((fn) => fn.instructions());
}

/** The source unchanged if the edit applies to none of the instructions. */
function edited(source: string, edit: Edit, start: number, end: number): string {
  const module = parseIr(source);
  const versions = (): string =>
    module
      .definitions()
      .map((fn) => fn.version)
      .join();
  const before = versions();
  for (const inst of instructionsOf(module).slice(start, end)) if (inst.parent) edit(inst);
  if (versions() === before) return source;
  tidy(module);
  return printModule(module);
}

function tidy(module: Module): void {
  for (const fn of module.definitions()) {
    eraseUnreachableBlocks(fn);
    for (const inst of fn.instructions().reverse()) {
      const only = inst.is('phi') ? onlyIncomingValue(inst) : undefined;
      if (only) inst.replaceWith(only);
      else if (isTriviallyDead(inst)) inst.erase();
    }
    for (const block of fn.blocks) if (block.singlePredecessor()?.singleSuccessor()) mergeIntoPredecessor(block);
  }
  for (const fn of module.functions) if (!fn.hasUses && (fn.isDeclaration || fn.hasLocalLinkage)) module.remove(fn);
}
