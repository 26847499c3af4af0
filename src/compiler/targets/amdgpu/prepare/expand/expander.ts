/** The driver that the expanding passes share. */
import { intrinsicName } from '../../../../ir/calls.ts';
import { cloneInstruction } from '../../../../ir/clone.ts';
import { poisonConstant } from '../../../../ir/constants.ts';
import { Site, type Term } from '../../../../ir/formula.ts';
import type { Func } from '../../../../ir/function.ts';
import type { Instruction } from '../../../../ir/instruction.ts';
import { scalarOf, type Type, type VectorType } from '../../../../ir/types.ts';
import type { Value } from '../../../../ir/value.ts';
import type { FunctionPass } from '../../../../pass/pass.ts';
import { nameOf } from '../../../../pass/wording.ts';
import { InputError } from '../../../../support/diagnostics.ts';
import type { Subtarget } from '../../isa/subtarget.ts';
import { subtargetOf } from '../../target-attributes.ts';
import { inputsOf } from '../../isel/selector.ts';

/** Builds the replacement from the operands or arguments. A list is the members of a struct, or empty for no value. */
export interface Recipe {
  (...inputs: Term[]): Term | readonly Term[];
  readonly takesVectors?: boolean;
}

/** For an operation whose elements depend on each other, so that it cannot be done one element at a time. */
export function onWholeVectors(recipe: Recipe): Recipe {
  return Object.assign((...inputs: Term[]) => recipe(...inputs), { takesVectors: true });
}

/** `name` is the opcode, or the intrinsic without `llvm.`. A vector instruction is asked about as one element. */
export type RecipeBook = (name: string, inst: Instruction, subtarget: Subtarget) => Recipe | undefined;

type Description = Pick<FunctionPass, 'name' | 'summary' | 'explanation'>;

/** A pass that replaces each instruction which has a recipe, and then those in the replacement. */
export function expandingPass(description: Description, book: RecipeBook): FunctionPass {
  return {
    ...description,
    unit: 'function',
    run(fn, context): void {
      const subtarget = subtargetOf(fn, context.options);
      for (let pending = fn.instructions(), isOriginal = true; pending.length > 0; isOriginal = false) {
        const newestId = newestIdIn(pending);
        let expanded = false;
        for (const inst of pending) {
          const name = intrinsicName(inst)?.slice('llvm.'.length) ?? inst.opcode;
          const recipe = book(name, inst, subtarget);
          if (!recipe) continue;
          if (isOriginal)
            context.remark(
              `Expanded the ${name} ${inst.name ? nameOf(inst) : 'here'}, which has no one instruction`,
              inst,
            );
          expand(inst, recipe);
          expanded = true;
        }
        pending = expanded ? newerThan(fn, newestId) : [];
      }
    },
  };
}

export function refuse(inst: Instruction, message: string): never {
  throw new InputError(message, inst.origin.span);
}

function newestIdIn(instructions: readonly Instruction[]): number {
  return instructions.reduce((newest, { id }) => Math.max(newest, id), 0);
}

function newerThan(fn: Func, id: number): Instruction[] {
  return fn.instructions().filter((inst) => inst.id > id);
}

function expand(inst: Instruction, recipe: Recipe): void {
  const site = new Site(inst);
  const inputs = inputsOf(inst).map((input) => site.term(input));
  const shape = inst.opcode === 'atomicrmw' || recipe.takesVectors ? undefined : inst.type;
  const result = shape?.kind === 'vector' ? scalarize(site, inputs, shape) : assemble(site, recipe(...inputs));
  if (result?.kind === 'instruction' && result.name === '' && result.id > inst.id) result.takeName(inst);
  if (result) inst.replaceAllUsesWith(result);
  inst.erase();
}

function assemble({ builder, inst }: Site, result: Term | readonly Term[]): Value | undefined {
  if ('value' in result) return result.value;
  if (result.length === 0) return undefined;
  return result.reduce<Value>(
    (struct, member, at) => builder.insertValue(struct, member.value, [at]),
    poisonConstant(inst.type),
  );
}

function scalarize(site: Site, inputs: readonly Term[], type: VectorType): Value {
  let vector: Value = poisonConstant(type);
  for (let index = 0; index < type.length; index++) {
    const elements = inputs.map((input) => (input.type.kind === 'vector' ? input.element(index) : input));
    vector = site.builder.insertElement(vector, repeatOn(site, elements, type.element).value, index);
  }
  return vector;
}

/** The instruction being expanded, on other inputs and with another result type. */
export function repeatOn(site: Site, inputs: readonly Term[], type: Type): Term {
  const { inst, builder } = site;
  const intrinsic = intrinsicName(inst);
  const values = inputs.map(({ value }) => value);
  if (intrinsic === undefined) {
    const copy = cloneInstruction(inst);
    copy.type = type;
    values.forEach((value, index) => copy.setOperand(index, value));
    return site.term(builder.insert(copy));
  }
  const overloads = new Set(
    [type, ...values.map((value) => value.type)].filter((each) => scalarOf(each).kind !== 'metadata'),
  );
  const call = builder.intrinsic(
    intrinsic,
    intrinsic === 'llvm.is.fpclass' ? [values[0].type] : [...overloads],
    type,
    values,
  );
  call.setFlags(inst.flags);
  call.setAttachment('fpmath', inst.attachment('fpmath'));
  return site.term(call);
}
