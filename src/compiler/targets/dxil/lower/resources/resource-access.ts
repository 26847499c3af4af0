/**
 * Turns loads and stores through `llvm.dx.resource.getpointer` into the intrinsics that access a buffer.
 *
 * Upstream counterpart: `DXILResourceAccess`.
 */
import { derivedPointers, finalUses, memoryAccess } from '../../../../ir/addressing.ts';
import { Builder } from '../../../../ir/builder.ts';
import { callArguments } from '../../../../ir/calls.ts';
import type { Instruction } from '../../../../ir/instruction.ts';
import type { Module } from '../../../../ir/module.ts';
import { I1, scalarOf, structType, VOID, type Type } from '../../../../ir/types.ts';
import type { Value } from '../../../../ir/value.ts';
import type { PassContext } from '../../../../pass/pass.ts';
import { extractBytes, insertBytes, isPlainBytes, reinterpret } from '../../../../passes/scalar/reinterpret.ts';
import { printType } from '../../../../text/print/types.ts';
import { callsOfIntrinsic, checkSignature, refuse, removeUnusedIntrinsics, type Call } from '../intrinsic-calls.ts';
import { loweringPass } from '../lowering-pass.ts';
import { divide, isMultiple, offsetValue, placeOf, type Offset } from '../memory/offsets.ts';
import { GET_POINTER, resourceTypeAt } from './bindings.ts';

export const dxilResourceAccess = loweringPass({
  name: 'dxil-resource-access',
  summary: 'Turn pointers into buffers into buffer loads and stores',
  explanation:
    'Clang compiles `buffer[i]` to a pointer, so that ordinary loads, stores and optimisations work on it. But a ' +
    'buffer has no address that a shader can see: the hardware wants the handle, the index and an offset. This pass ' +
    'follows each pointer to its accesses and gives them those three. A typed buffer moves only whole elements, so ' +
    'writing one component reads the element first.',
  run: lowerResourcePointers,
});

function lowerResourcePointers(module: Module, context: PassContext): void {
  for (const call of callsOfIntrinsic(module, GET_POINTER)) {
    checkSignature(call, 'pointer handle i32');
    const pointers = derivedPointers(call);
    for (const { user, value } of finalUses(call).toReversed()) {
      context.remark(`Turned a ${user.opcode} through a pointer into a buffer ${user.opcode}`, user);
      replaceAccess(user, value, call);
    }
    for (const pointer of pointers.toReversed()) pointer.erase();
  }
  removeUnusedIntrinsics(module, (name) => name === GET_POINTER);
}

function replaceAccess(inst: Instruction, pointer: Value, call: Call): void {
  const builder = Builder.before(inst);
  const { layout } = builder.module;
  const [handle, index] = callArguments(call);
  const { shape, element, resourceClass } = resourceTypeAt(call, handle.type);
  const { base, offset } = placeOf(pointer, layout);
  const access = inst.opcode === 'load' || inst.opcode === 'store' ? memoryAccess(inst) : undefined;
  if (access?.pointer !== pointer || base !== call) {
    refuse(inst, `a pointer into a buffer can be loaded from and stored to, but not given to this ${inst.opcode}`);
  }
  if (!isPlainBytes(access.type, layout) || access.type.kind === 'pointer') {
    refuse(inst, `a buffer cannot be accessed as ${printType(access.type)}`);
  }
  if (inst.opcode === 'store' && resourceClass !== 'UAV') refuse(inst, 'this stores to a read-only buffer');
  if (shape === 'TypedBuffer') {
    accessElement(inst, access.type, element, [handle, index], offset);
  } else if (shape === 'RawBuffer' || shape === 'StructuredBuffer') {
    const address = [handle, index, offsetValue(builder, offset)];
    if (inst.opcode === 'load') inst.replaceAllUsesWith(load(builder, 'rawbuffer', access.type, address));
    else store(builder, 'rawbuffer', inst.operand(0), address);
  } else {
    refuse(inst, `only buffers can be accessed through a pointer, and this is a ${shape}`);
  }
  inst.erase();
}

function accessElement(inst: Instruction, type: Type, element: Type, address: readonly Value[], offset: Offset): void {
  const builder = Builder.before(inst);
  const { layout } = builder.module;
  const [size, elementSize, laneSize] = [type, element, scalarOf(element)].map((each) => layout.storeSize(each));
  const isVariable = offset.terms.length > 0;
  const fits = isVariable
    ? element.kind === 'vector' && size === laneSize && isMultiple(offset, laneSize)
    : offset.constant >= 0 && offset.constant + size <= elementSize;
  if (!fits || !isPlainBytes(element, layout)) {
    refuse(inst, `this ${inst.opcode} of ${printType(type)} does not fit the buffer's ${printType(element)} elements`);
  }
  if (inst.opcode === 'store' && size === elementSize) {
    store(builder, 'typedbuffer', reinterpret(builder, inst.operand(0), element), address);
    return;
  }
  const whole = load(builder, 'typedbuffer', element, address);
  const lane = isVariable ? offsetValue(builder, divide(builder, offset, laneSize)[0]) : undefined;
  if (inst.opcode === 'load') {
    const part = lane ? builder.extractElement(whole, lane) : extractBytes(builder, whole, offset.constant, type);
    inst.replaceAllUsesWith(reinterpret(builder, part, type));
  } else {
    const changed = lane
      ? builder.insertElement(whole, reinterpret(builder, inst.operand(0), scalarOf(element)), lane)
      : insertBytes(builder, whole, offset.constant, inst.operand(0));
    store(builder, 'typedbuffer', changed, address);
  }
}

type BufferKind = 'rawbuffer' | 'typedbuffer';

function load(builder: Builder, kind: BufferKind, type: Type, address: readonly Value[]): Value {
  const name = `llvm.dx.resource.load.${kind}`;
  return builder.extractValue(builder.intrinsic(name, [type, address[0].type], structType([type, I1]), address), [0]);
}

function store(builder: Builder, kind: BufferKind, value: Value, address: readonly Value[]): void {
  builder.intrinsic(`llvm.dx.resource.store.${kind}`, [address[0].type, value.type], VOID, [...address, value]);
}
