/**
 * Removes from a module what LLVM 3.7, and so DXIL, cannot express: newer attributes, `fneg`, `freeze`, newer metadata
 * and module flag behaviours. Opaque pointers get the casts that their typed form will need.
 *
 * Upstream counterpart: `DXILPrepare`.
 */
import { type Attribute, type AttributeList, functionAttributes } from '../../ir/attributes.ts';
import { Builder } from '../../ir/builder.ts';
import { isCallSite } from '../../ir/calls.ts';
import { floatConstant, i32Constant, isZero, poisonConstant, splatConstant } from '../../ir/constants.ts';
import type { Func } from '../../ir/function.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { valueMetadata } from '../../ir/metadata.ts';
import type { Module } from '../../ir/module.ts';
import { scalarOf } from '../../ir/types.ts';
import type { ModulePass, PassContext } from '../../pass/pass.ts';
import { counted } from '../../pass/wording.ts';
import { assert } from '../../support/assert.ts';
import { insertPointerCasts } from './pointer-casts.ts';

/** `memory` stands for `readnone`, `readonly` and `argmemonly`, which the writer spells out. */
const DXIL_ATTRIBUTES = new Set(
  `align alignstack alwaysinline argmemonly builtin byval cold convergent dereferenceable dereferenceable_or_null
   inalloca inlinehint inreg jumptable memory minsize naked nest noalias nobuiltin nocapture noduplicate
   noimplicitfloat noinline nonlazybind nonnull noredzone noreturn nounwind optnone optsize readnone readonly returned
   returns_twice safestack sanitize_address sanitize_memory sanitize_thread signext sret ssp sspreq sspstrong uwtable
   zeroext`.split(/\s+/),
);
const DXIL_STRING_ATTRIBUTES = new Set(['fp32-denorm-mode', 'waveops-include-helper-lanes']);

/** Besides DXIL's own, which start with `dx.`. */
const DXIL_ATTACHMENTS = new Set(
  `alias.scope dbg dereferenceable dereferenceable_or_null fpmath invariant.load llvm.mem.parallel_loop_access noalias
   nonnull nontemporal prof range tbaa tbaa.struct`.split(/\s+/),
);

/** How a module flag merges on linking. */
const FlagBehaviour = { warning: 2n, lastInDxil: 6n } as const;

export const dxilPrepare: ModulePass = {
  name: 'dxil-prepare',
  unit: 'module',
  summary: 'Remove what DXIL, which is LLVM 3.7, cannot express',
  explanation:
    'DXIL froze LLVM IR at version 3.7, and drivers reject anything newer. This pass drops later attributes and ' +
    'metadata, writes `fneg` as a subtraction from -0.0 and removes `freeze`. It also adds casts from `ptr` to `ptr`: ' +
    'they do nothing here, but become real once pointers are written with types.',
  run(module, context) {
    const filter = new AttributeFilter(allowsExperiments(module));
    for (const fn of module.functions) {
      prepareSignature(fn, filter);
      if (!fn.isDeclaration) prepareBody(fn, filter, context);
    }
    if (filter.removed.size > 0)
      context.remark(`Removed attributes that DXIL lacks: ${[...filter.removed].join(', ')}`);
    downgradeModuleFlags(module, context);
    if (module.namedMetadata.delete('dx.rootsignatures')) {
      module.touch();
      context.remark('Removed !dx.rootsignatures: a root signature goes in the container, beside the DXIL');
    }
  },
};

/** Validator version 0.0 means that nothing will validate the shader. */
function allowsExperiments(module: Module): boolean {
  const version = module.namedMetadata.get('dx.valver')?.at(0);
  return version?.operands.every((part) => part?.kind === 'value' && isZero(part.value)) ?? false;
}

class AttributeFilter {
  readonly removed = new Set<string>();
  private readonly keepsExperiments: boolean;

  constructor(keepsExperiments: boolean) {
    this.keepsExperiments = keepsExperiments;
  }

  /** Undefined if there is nothing to remove. */
  apply(list: AttributeList): AttributeList | undefined {
    const unwanted = [list.function, list.result, ...list.parameters].flat().filter((each) => !this.keeps(each));
    if (unwanted.length === 0) return undefined;
    for (const { name, quoted } of unwanted) this.removed.add(quoted ? `"${name}"` : name);
    const kept = (set: readonly Attribute[]): Attribute[] => set.filter((each) => this.keeps(each));
    return { function: kept(list.function), result: kept(list.result), parameters: list.parameters.map(kept) };
  }

  private keeps({ name, quoted }: Attribute): boolean {
    if (!quoted) return DXIL_ATTRIBUTES.has(name);
    return DXIL_STRING_ATTRIBUTES.has(name) || (this.keepsExperiments && name.startsWith('exp-'));
  }
}

function prepareSignature(fn: Func, filter: AttributeFilter): void {
  // The validator knows the lifetime markers with exactly this attribute.
  const isLifetimeMarker = fn.name.startsWith('llvm.lifetime.');
  const attributes = isLifetimeMarker ? functionAttributes('nounwind') : filter.apply(fn.attributes);
  if (!attributes) return;
  fn.undeclaredAs = undefined;
  fn.setAttributes(attributes);
  fn.module.touch();
}

function prepareBody(fn: Func, filter: AttributeFilter, context: PassContext): void {
  const { dialect } = fn.module;
  for (const inst of fn.instructions()) {
    const attributes = isCallSite(inst) && filter.apply(inst.data.attributes);
    if (attributes) inst.update({ attributes });
    if (dialect !== 'dxc') dropNewAttachments(inst);
    replaceNewInstruction(inst, context);
  }
  const casts = dialect === 'opaque' ? insertPointerCasts(fn) : 0;
  if (casts > 0)
    context.remark(`Added ${counted(casts, 'pointer cast')} to @${fn.name} for the typed-pointer writer`, fn);
}

/** `fneg` and `freeze` came after LLVM 3.7. */
export function replaceNewInstruction(inst: Instruction, context: PassContext): void {
  if (inst.opcode === 'fneg') {
    context.remark('Wrote an fneg as a subtraction from -0.0', subtractFromZero(inst));
  } else if (inst.opcode === 'freeze') {
    context.remark('Removed a freeze: DXIL has no poison to stop', inst);
    inst.replaceWith(inst.operand(0) === inst ? poisonConstant(inst.type) : inst.operand(0));
  }
}

function dropNewAttachments(inst: Instruction): void {
  for (const { name } of inst.attachments) {
    if (!DXIL_ATTACHMENTS.has(name) && !name.startsWith('dx.')) inst.setAttachment(name, undefined);
  }
}

function subtractFromZero(fneg: Instruction): Instruction {
  const scalar = scalarOf(fneg.type);
  assert(scalar.kind === 'float', 'fneg takes floats');
  const minusZero = splatConstant(fneg.type, floatConstant(scalar, 1n << BigInt(scalar.bits - 1)));
  const difference = Builder.before(fneg).binary('fsub', minusZero, fneg.operand(0), '', fneg.flags);
  difference.attachments = fneg.attachments;
  difference.takeName(fneg);
  fneg.replaceWith(difference);
  return difference;
}

function downgradeModuleFlags(module: Module, context: PassContext): void {
  for (const { operands } of module.namedMetadata.get('llvm.module.flags') ?? []) {
    const [behaviour, key] = operands;
    if (behaviour?.kind !== 'value' || behaviour.value.kind !== 'int' || key?.kind !== 'string') continue;
    if (behaviour.value.value <= FlagBehaviour.lastInDxil) continue;
    operands[0] = valueMetadata(i32Constant(FlagBehaviour.warning));
    module.touch();
    context.remark(`The module flag "${key.text}" had a merge behaviour that DXIL lacks, and now only warns`);
  }
}
