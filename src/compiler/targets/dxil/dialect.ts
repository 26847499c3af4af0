/**
 * Respells a typed-pointer module as LLVM 3.7: the older attributes for memory effects, no newer flags or linkage
 * words, DXC's triple, and a validator version. Debug info is dropped, since 3.7's has another shape, and so is the
 * optimiser's metadata, most of which validators reject.
 *
 * Precondition: `dxil-prepare` and `dxil-typed-pointers` have run. Upstream counterpart: part of `DXILBitcodeWriter`.
 */
import { NO_ATTRIBUTES, type Attribute, type AttributeList, type AttributeSet } from '../../ir/attributes.ts';
import { calledFunction, intrinsicName, isCallSite, isDebugCall, type CallSite } from '../../ir/calls.ts';
import { i32Constant } from '../../ir/constants.ts';
import { DXIL_DATA_LAYOUT } from '../../ir/data-layout.ts';
import { parseMemoryAttribute } from '../../ir/effects.ts';
import type { Func } from '../../ir/function.ts';
import { globalsUsedBy } from '../../ir/global-references.ts';
import { tupleMetadata, valueMetadata, type Attachment } from '../../ir/metadata.ts';
import type { Module } from '../../ir/module.ts';
import { FAST_MATH, Flag, INBOUNDS } from '../../ir/opcodes.ts';
import { addressSpaceOf } from '../../ir/types.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { ModulePass } from '../../pass/pass.ts';
import { VULKAN_DESCRIPTORS } from '../../ir/shader/vulkan.ts';
import { InputError } from '../../support/diagnostics.ts';
import { metadataValuesOf } from './metadata-values.ts';
import { readTriple } from '../../ir/shader/triple.ts';
import { DEFAULT_VALIDATOR_MINOR } from './versions.ts';

const OLD_FAST_MATH = Flag.nnan | Flag.ninf | Flag.nsz | Flag.arcp;

export const dxilDialect: ModulePass = {
  name: 'dxil-dialect',
  unit: 'module',
  summary: 'Respell the module as LLVM 3.7',
  explanation:
    'What is left differs from DXIL only in spelling. `memory(none)` becomes `readnone`, flags that LLVM 3.7 lacks are ' +
    'dropped, and the module takes the triple that DXC writes. From here on it prints as DXC would print it.',
  run(module, context) {
    if (module.dialect === 'dxc') return;
    if (module.dialect === 'opaque')
      throw new InputError('dxil-dialect cannot handle opaque pointers: run dxil-typed-pointers before it');
    if (module.namedMetadata.delete('llvm.dbg.cu')) context.remark('Dropped the debug info');
    for (const name of module.namedMetadata.keys()) {
      if (!name.startsWith('dx.') && name !== 'llvm.ident' && name !== VULKAN_DESCRIPTORS)
        module.namedMetadata.delete(name);
    }
    if (!module.namedMetadata.has('dx.valver')) {
      module.namedMetadata.set('dx.valver', [
        tupleMetadata([1, DEFAULT_VALIDATOR_MINOR].map((part) => valueMetadata(i32Constant(part)))),
      ]);
    }
    for (const fn of module.functions) respellFunction(fn);
    removeUnused(module);
    respellModule(module);
    context.remark('The module is now in the dialect of LLVM 3.7');
  },
};

/** Validators reject a variable or declaration that nothing uses. Metadata keeps the symbols of resources. */
function removeUnused(module: Module): void {
  const mentioned = metadataValuesOf(module).map(({ value }) => value);
  const used = new Set([...mentioned, ...module.globals().flatMap((global) => [...globalsUsedBy(global)])]);
  for (const global of module.globals()) {
    if (!used.has(global) && (global.kind !== 'function' || global.isDeclaration)) module.remove(global);
  }
}

/** DXC puts an operation's attributes on its declaration, and LLVM on each call. */
function moveAttributesToCallee(call: CallSite): void {
  const callee = calledFunction(call);
  if (!callee?.name.startsWith('dx.op.')) return;
  if (callee.attributes.function.length === 0) {
    callee.setAttributes({ ...NO_ATTRIBUTES, function: [...call.data.attributes.function, { name: 'nounwind' }] });
  }
  call.update({ attributes: NO_ATTRIBUTES });
}

function respellModule(module: Module): void {
  if (readTriple(module).stage !== 'library') {
    // Nothing links with a shader, and it may use no variable but its own.
    for (const variable of module.variables)
      if (variable.initializer && addressSpaceOf(variable.type) === 0) variable.linkage = 'internal';
  }
  // Only scalars are left in memory, and every layout that we lower from has DXIL's sizes for those.
  module.dataLayout = DXIL_DATA_LAYOUT;
  Object.assign(module, {
    dialect: 'dxc',
    hasModernSpelling: false,
    triple: 'dxil-ms-dx',
    sourceFileName: undefined,
    structs: [],
    comdats: [],
  });
  for (const global of module.globals()) {
    Object.assign(global, {
      dsoLocal: false,
      visibility: undefined,
      comdat: undefined,
      attachments: [],
    });
    if (global.unnamedAddress === 'local_unnamed_addr') global.unnamedAddress = undefined;
  }
  module.touch();
}

function respellFunction(fn: Func): void {
  fn.setAttributes(respellAttributes(fn.attributes));
  for (const inst of fn.instructions()) {
    // Lifetime markers are only hints, and 3.7's have another signature.
    if (isDebugCall(inst) || intrinsicName(inst)?.startsWith('llvm.lifetime.')) {
      inst.erase();
      continue;
    }
    inst.debugRecords = [];
    inst.attachments = inst.attachments.filter(({ name }) => name.startsWith('dx.')).map(respellAttachment);
    inst.setFlags(inst.flags & oldFlags(inst));
    if (!isCallSite(inst)) continue;
    inst.update({ attributes: respellAttributes(inst.data.attributes) });
    moveAttributesToCallee(inst);
  }
}

/** In DXIL a branch hint starts with itself, like a loop's metadata. */
function respellAttachment({ name, node }: Attachment): Attachment {
  if (name !== 'dx.controlflow.hints' || node.operands[0] === node) return { name, node };
  const hint = tupleMetadata([...node.operands], true);
  hint.operands.unshift(hint);
  return { name, node: hint };
}

/** The flags that this instruction could carry in LLVM 3.7, where `reassoc` exists only as part of `fast`. */
function oldFlags(inst: Instruction): number {
  if (inst.opcode === 'getelementptr') return inst.hasFlag(INBOUNDS) ? INBOUNDS : 0;
  if (inst.opcodeClass !== 'binary' && inst.opcode !== 'fcmp') return Flag.volatile | Flag.weak;
  return Flag.nuw | Flag.nsw | Flag.exact | (inst.hasFlag(FAST_MATH) ? FAST_MATH : OLD_FAST_MATH);
}

function respellAttributes({ function: own, result, parameters }: AttributeList): AttributeList {
  const respell = (set: AttributeSet): AttributeSet => set.flatMap(respellAttribute);
  return { function: respell(own), result: respell(result), parameters: parameters.map(respell) };
}

function respellAttribute({ name, quoted, value }: Attribute): Attribute[] {
  if (name !== 'memory' || quoted) return [{ name, quoted, value }];
  const { reads, writes } = parseMemoryAttribute(value ?? '');
  return writes ? [] : [{ name: reads ? 'readonly' : 'readnone' }];
}
