/**
 * Makes a DXIL module an amdgcn one in everything but its `dx.op` calls: pointers, address spaces, the data layout,
 * the entry point's calling convention, and the promises that its float and atomic instructions make.
 *
 * No upstream counterpart: AMD's drivers do this inside their own compilers.
 */
import { isLifetimeMarker } from '../../../analysis/alias.ts';
import type { Attribute } from '../../../ir/attributes.ts';
import { findAttribute } from '../../../ir/attributes.ts';
import { Builder } from '../../../ir/builder.ts';
import { isDebugCall } from '../../../ir/calls.ts';
import { i32Constant, isUndefOrPoison, poisonConstant, zeroConstant } from '../../../ir/constants.ts';
import { AMDGPU_DATA_LAYOUT } from '../../../ir/data-layout.ts';
import type { Func } from '../../../ir/function.ts';
import type { GlobalVariable } from '../../../ir/globals.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { tupleMetadata, valueMetadata } from '../../../ir/metadata.ts';
import type { Module } from '../../../ir/module.ts';
import { Flag } from '../../../ir/opcodes.ts';
import type { Identified } from '../../../ir/origin.ts';
import { F64, PTR, pointerType, scalarOf, type Type } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import type { ModulePass } from '../../../pass/pass.ts';
import { inlineCalls } from '../../../passes/module/inline.ts';
import { InputError } from '../../../support/diagnostics.ts';
import { outlineOf } from '../../dxil/description.ts';
import { checkCall } from '../../dxil/validator/operation-rules.ts';
import { AddressSpace, spaceOf } from '../address-spaces.ts';
import { WAVES_INCLUDE_HELPERS } from '../graphics-intrinsics.ts';
import { expandConstantOperands } from '../prepare/codegen-prepare.ts';
import { startJob, type Job } from './lowering.ts';
import { groupSizeOf } from './stages/compute.ts';
import { refuseUnsupported } from './supported.ts';

export const retargetDxil: ModulePass = {
  name: 'amdgpu-dxil-retarget',
  unit: 'module',
  summary: "Give a DXIL shader AMDGPU's pointers, address spaces and calling convention",
  explanation:
    'DXIL is LLVM 3.7 with one address space for all that a thread owns. AMDGPU keeps constant tables in memory that ' +
    'the scalar unit can read, and static variables and arrays in private memory. A compute shader becomes a kernel. ' +
    "DXC marks arithmetic `fast`, but Direct3D still promises NaNs and infinities, so LLVM's licence to ignore them goes.",
  run(module, context): void {
    module.triple = context.options.triple?.startsWith('amdgcn') ? context.options.triple : gcnTripleFor(module);
    const job = startJob(module, context);
    checkWaveSize(job);
    keepOnlyEntry(module, job);
    checkCalls(module, job);
    refuseUnsupported(job);
    for (const inst of job.entry.instructions()) {
      if (isDebugCall(inst) || isLifetimeMarker(inst)) inst.erase();
      else expandConstantOperands(inst);
    }
    useOpaquePointers(module, job.entry);
    for (const inst of job.entry.instructions()) adjustInstruction(inst);
    for (const variable of module.variables) placeVariable(variable, job);
    describeEntry(job);
  },
};

const CALLING_CONVENTIONS: Partial<Record<string, string>> = {
  compute: 'amdgpu_kernel',
  pixel: 'amdgpu_ps',
  vertex: 'amdgpu_vs',
};

/** A compute shader is launched as a kernel is, and the other stages by a graphics driver. */
export function gcnTripleFor(module: Module): string {
  const { stage } = outlineOf(module) ?? {};
  return stage === 'compute' ? 'amdgcn-amd-amdhsa' : 'amdgcn-amd-amdpal';
}

function checkWaveSize({ shader: { waveSizes }, subtarget: { cpu, waveSize }, entry }: Job): void {
  if (!waveSizes || (waveSizes.least <= waveSize && waveSize <= waveSizes.most)) return;
  const wanted = [...new Set([waveSizes.least, waveSizes.most])].join(' to ');
  const message = `this shader requires waves of ${wanted} lanes, and is being compiled for ${cpu} with ${waveSize}`;
  throw new InputError(message, entry.origin.span);
}

function keepOnlyEntry(module: Module, { entry, context }: Job): void {
  inlineCalls(module, context, () => ({ inlines: true, why: 'only the entry point is given resources and inputs' }));
  const others = module.definitions().filter((fn) => fn !== entry);
  const call = entry.instructions().find((inst) => inst.is('call') && others.some((fn) => fn === inst.operand(0)));
  if (call)
    throw new InputError(
      'this call cannot be inlined, and Reconverge compiles no other call in a shader',
      call.origin.span,
    );
  for (const fn of others) module.remove(fn);
}

/** The lowerings rely on each operation having the operands, types and stage that DXIL allows it. */
function checkCalls(module: Module, { shader, entry }: Job): void {
  const report = (message: string, at?: Identified): never => {
    throw new InputError(message, at?.origin.span);
  };
  for (const inst of entry.instructions()) if (inst.is('call')) checkCall(inst, { module, shader, report });
}

function opaque(type: Type): Type {
  return type.kind === 'pointer' ? pointerType(type.addressSpace) : type;
}

function useOpaquePointers(module: Module, entry: Func): void {
  module.dialect = 'opaque';
  module.hasModernSpelling = true;
  module.dataLayout = AMDGPU_DATA_LAYOUT;
  for (const fn of module.functions) if (fn !== entry && !fn.hasUses) module.remove(fn);
  for (const struct of module.structs) struct.fields = struct.fields.map(opaque);
  for (const global of module.globals()) global.type = opaque(global.type);
  const instructions = entry.instructions();
  for (const inst of instructions) {
    inst.type = opaque(inst.type);
    for (const use of inst.operandUses) {
      const { kind, type } = use.value;
      if (type.kind !== 'pointer') continue;
      if (isUndefOrPoison(use.value)) use.set(poisonConstant(opaque(type)));
      else if (kind === 'zero') use.set(zeroConstant(opaque(type)));
    }
  }
  for (const inst of instructions)
    if (inst.opcode === 'bitcast' && inst.type === inst.operand(0).type) inst.replaceWith(inst.operand(0));
  entry.touch();
  module.touch();
}

function adjustInstruction(inst: Instruction): void {
  // Direct3D asks for correctly rounded doubles, and its integers wrap.
  const loose = scalarOf(inst.type) === F64 ? Flag.afn | Flag.arcp : 0;
  inst.setFlags(inst.flags & ~(Flag.nnan | Flag.ninf | Flag.nsw | Flag.nuw | loose));
  if (inst.is('alloca')) moveTo(inst, AddressSpace.private, Builder.after(inst));
  // Interlocked operations order no other access; only barriers do.
  const relaxed = { ordering: 'monotonic', syncScope: 'workgroup' } as const;
  if (inst.is('atomicrmw')) inst.update(relaxed);
  if (inst.is('cmpxchg')) inst.update({ ...relaxed, failureOrdering: 'monotonic' });
}

/** Its users keep a flat pointer, which `infer-address-spaces` will trace back. */
function moveTo(object: Value, space: number, builder: Builder): void {
  if (spaceOf(object) === space) return;
  const uses = object.uses();
  object.type = pointerType(space);
  const flat = builder.cast('addrspacecast', object, PTR);
  for (const use of uses) use.set(flat);
}

function placeVariable(variable: GlobalVariable, { entry, context }: Job): void {
  const { module, name, valueType, initializer } = variable;
  if (!variable.hasUses) return module.remove(variable);
  const builder = Builder.atStart(entry.entry, variable);
  if (spaceOf(variable) === AddressSpace.local) {
    variable.linkage = 'internal';
    variable.isConstant = false;
    variable.initializer = poisonConstant(valueType);
    context.remark(`Put the group-shared @${name} in LDS`, variable);
  } else if (!initializer) {
    throw new InputError(`@${name} has no definition in this shader`, variable.origin.span);
  } else if (variable.isConstant) {
    moveTo(variable, AddressSpace.constant, builder);
    context.remark(`Put the table @${name} in constant memory`, variable);
  } else {
    const slot = builder.alloca(valueType, name);
    if (!isUndefOrPoison(initializer)) builder.store(initializer, slot);
    variable.replaceAllUsesWith(builder.cast('addrspacecast', slot, PTR));
    module.remove(variable);
    context.remark(`Gave each lane its own copy of the static @${name}`, slot);
  }
}

function describeEntry({ entry, shader, context }: Job): void {
  const text = (name: string, value: string): Attribute => ({ name, value, quoted: true });
  const attributes: Attribute[] = [
    { name: 'nounwind' },
    ...entry.attributes.function.filter(({ name }) => name === WAVES_INCLUDE_HELPERS),
  ];
  if (findAttribute(entry.attributes.function, 'fp32-denorm-mode')?.value !== 'preserve')
    attributes.push(text('denormal-fp-math-f32', 'preserve-sign,preserve-sign'));
  if (shader.stage === 'compute') {
    const size = groupSizeOf({ entry, shader });
    const lanes = size.reduce((product, extent) => product * extent);
    attributes.push(text('amdgpu-flat-work-group-size', `${lanes},${lanes}`));
    const node = tupleMetadata(size.map((extent) => valueMetadata(i32Constant(extent))));
    entry.attachments = [...entry.attachments, { name: 'reqd_work_group_size', node }];
  }
  entry.callingConvention = CALLING_CONVENTIONS[shader.stage];
  entry.setAttributes({ ...entry.attributes, function: attributes });
  context.remark(`Made the ${shader.stage} shader @${entry.name} an ${entry.callingConvention}`, entry);
}
