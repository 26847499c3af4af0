/**
 * Replaces every intrinsic with DXIL's `dx.op` calls, and refuses those that have no operation.
 *
 * It expects scalar calls (`scalarizer`) and the expansions of `dxil-intrinsic-expansion`.
 *
 * Upstream counterpart: `DXILOpLowering`. Overloads, stages and shader models are checked against the table of
 * operations, so `dot2add` needs model 6.4 and gets the suffix that DXC's validator wants, unlike in LLVM 21. In a
 * library, an entry point may use the operations of its own stage.
 */
import { callArgument, intrinsicBaseName } from '../../../../ir/calls.ts';
import { undefConstant, zeroConstant } from '../../../../ir/constants.ts';
import type { Func } from '../../../../ir/function.ts';
import type { Module } from '../../../../ir/module.ts';
import type { PassContext } from '../../../../pass/pass.ts';
import { counted } from '../../../../pass/wording.ts';
import { InputError } from '../../../../support/diagnostics.ts';
import { hasNative16BitTypes, readTriple } from '../../../../ir/shader/triple.ts';
import { validatorMinor } from '../../versions.ts';
import { bufferLowerings } from '../resources/buffer-operations.ts';
import { DIRECT_LOWERINGS, type Lowering, type LoweringTable } from './direct-operations.ts';
import { lowerHandles } from '../resources/handles.ts';
import { callsOf, checkSignature, removeUnusedIntrinsics, type Call } from '../intrinsic-calls.ts';
import { loweringPass } from '../lowering-pass.ts';
import { OperationBuilder } from './operation-builder.ts';
import { NON_UNIFORM_INDEX } from '../resources/bindings.ts';
import { tupleOf } from '../../../../ir/metadata-fields.ts';
import type { MetadataNode } from '../../../../ir/metadata.ts';
import { FAST_MATH } from '../../../../ir/opcodes.ts';
import { declaredInterface, forgetInterface, hasDeclaredLists } from '../../../../ir/shader/metadata.ts';
import { settleSignatures } from '../../signatures/signatures.ts';
import { TEXTURE_LOWERINGS } from '../resources/texture-operations.ts';
import { signatureLowerings } from './signature-operations.ts';

/** Shader model 6.6 and validator 1.6 were the first to know lifetime markers. */
const LIFETIME_MINOR = 6;

export const dxilOpLower = loweringPass({
  name: 'dxil-op-lower',
  summary: "Replace intrinsics with DXIL's dx.op calls",
  explanation:
    'DXIL has no intrinsics. Each of its operations is a call of a function such as `dx.op.unary.f32`, whose first ' +
    'argument is a number that says which operation is meant. This pass makes those calls, turns resource types into ' +
    'untyped handles, and reports any operation that the type, stage or shader model rules out. With ' +
    '`<whole-byte-addresses>`, a byte address buffer gets one coordinate and an undef, as validators demand.',
  parameters: ['whole-byte-addresses'],
  run: lowerOperations,
});

function lowerOperations(module: Module, context: PassContext): void {
  const shader = hasDeclaredLists(module) ? declaredInterface(module) : undefined;
  const lowerings: LoweringTable = {
    ...(shader && signatureLowerings(settleSignatures(shader))),
    ...TEXTURE_LOWERINGS,
    ...DIRECT_LOWERINGS,
    ...bufferLowerings(context.parameters.includes('whole-byte-addresses')),
    ...HINT_LOWERINGS,
  };
  const keepsLifetimes = readTriple(module).minor >= LIFETIME_MINOR;
  lowerHandles(module, context);
  for (const fn of module.functions) {
    const name = intrinsicBaseName(fn);
    if (name === undefined || name.startsWith('llvm.dbg.')) continue;
    if (keepsLifetimes && name.startsWith('llvm.lifetime.')) continue;
    const calls = callsOf(fn);
    if (calls.length > 0) lowerCalls(fn, calls, lowerings[name] ?? refuseIntrinsic(fn, calls[0]), context);
  }
  removeUnusedIntrinsics(module, () => true);
  forgetInterface(module);
}

function lowerCalls(intrinsic: Func, calls: readonly Call[], lower: Lowering, context: PassContext): void {
  const precise = mayBePrecise(intrinsic) ? preciseNode(intrinsic.module) : undefined;
  const made = calls.flatMap((call) => {
    const out = new OperationBuilder(call);
    lower(out);
    if (precise && !call.hasFlag(FAST_MATH))
      for (const each of out.made) each.call.setAttachment('dx.precise', precise);
    return out.made;
  });
  const subject = `${counted(calls.length, 'call')} of ${intrinsicBaseName(intrinsic)}`;
  const operation = made.at(0)?.operation;
  if (operation) context.remark(`Lowered ${subject} to operation ${operation.number}, ${operation.name}`, made[0].call);
  else context.remark(`Removed ${subject}, a hint that this DXIL cannot carry`);
}

/**
 * LLVM 3.7 has no fast-math flags on calls, so DXIL marks those that lack them. Minimum precision cannot be precise.
 */
function mayBePrecise({ functionType: { result, parameters }, module }: Func): boolean {
  if (result.kind !== 'float' || parameters[0] !== result || !hasDeclaredLists(module)) return false;
  return result.bits > 16 || hasNative16BitTypes(module);
}

const preciseNodes = new WeakMap<Module, MetadataNode>();

function preciseNode(module: Module): MetadataNode {
  const node = preciseNodes.get(module) ?? tupleOf([1]);
  preciseNodes.set(module, node);
  return node;
}

function refuseIntrinsic(fn: Func, call: Call): never {
  throw new InputError(`Unsupported intrinsic ${fn.name} for DXIL lowering`, call.origin.span);
}

const HINT_LOWERINGS: LoweringTable = {
  'llvm.lifetime.start': storeInPlaceOfMarker,
  'llvm.lifetime.end': storeInPlaceOfMarker,
  'llvm.assume': ({ call }) => call.erase(),
  'llvm.experimental.noalias.scope.decl': ({ call }) => call.erase(),
  [NON_UNIFORM_INDEX]: ({ call }) => {
    checkSignature(call, 'i32 i32');
    call.replaceWith(callArgument(call, 0));
  },
};

/** Overwriting the whole object also tells a driver that its old contents are dead. Old validators forbid undef. */
function storeInPlaceOfMarker({ call, builder, module }: OperationBuilder): void {
  checkSignature(call, 'void i64 pointer', 'void pointer');
  const pointer = callArgument(call, call.data.argumentCount - 1);
  if (pointer.kind === 'instruction' && pointer.is('alloca')) {
    const fill = validatorMinor(module) < LIFETIME_MINOR ? zeroConstant : undefConstant;
    builder.store(fill(pointer.data.allocatedType), pointer);
  }
  call.erase();
}
