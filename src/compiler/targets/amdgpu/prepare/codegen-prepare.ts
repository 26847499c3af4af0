/**
 * The backend's first pass. It refuses control flow that a GPU cannot have, and removes what later passes would rather
 * not meet: constant branches, unreachable blocks, constant expressions, old atomic intrinsics, `byval` arguments and
 * undefined values that are frozen later.
 * Upstream's pass of this name also expands division, which here is `amdgpu-expand-integer`.
 */
import { refuseHugeValues } from '../../../analysis/value-size.ts';
import { ConvergentCycles } from '../../../analysis/convergent-cycles.ts';
import { reachableFrom } from '../../../graph/orders.ts';
import { findAttribute } from '../../../ir/attributes.ts';
import { Builder } from '../../../ir/builder.ts';
import { intrinsicName } from '../../../ir/calls.ts';
import { eraseUnreachableBlocks, foldTerminator } from '../../../ir/cfg-edits.ts';
import {
  constantParts,
  FALSE,
  i64Constant,
  isConstant,
  isUndefOrPoison,
  poisonConstant,
  zeroConstant,
  type Constant,
  type ConstantExpression,
} from '../../../ir/constants.ts';
import { AMDGPU_DATA_LAYOUT } from '../../../ir/data-layout.ts';
import type { Func } from '../../../ir/function.ts';
import { isOp, type Instruction } from '../../../ir/instruction.ts';
import type { Module } from '../../../ir/module.ts';
import { isBinaryOpcode, isCastOpcode } from '../../../ir/opcodes.ts';
import { setIncomingValue } from '../../../ir/phi.ts';
import { branchCondition, targetFor } from '../../../ir/terminators.ts';
import { I64, VOID } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import type { ModulePass, PassContext } from '../../../pass/pass.ts';
import { InputError } from '../../../support/diagnostics.ts';
import { AddressSpace } from '../address-spaces.ts';
import { kindOf } from '../mir/function.ts';
import { upgradeAtomic } from './old-atomics.ts';

export const prepareForCodegen: ModulePass = {
  name: 'amdgpu-codegenprepare',
  unit: 'module',
  summary: 'Check that a GPU can run the module, and spell out constant expressions',
  explanation:
    'Exceptions and computed jumps have no meaning on a GPU, and are refused here. Constant expressions become ' +
    'ordinary instructions, so that each can be seen in the assembly, and blocks that nothing reaches go.',
  run(module, context): void {
    refuseHugeValues(module);
    useTargetLayout(module, context);
    for (const fn of module.definitions()) {
      checkCallingConvention(fn);
      foldConstantBranches(fn);
      eraseUnreachableBlocks(fn);
      for (const inst of fn.instructions()) {
        checkControlFlow(inst);
        expandConstantOperands(inst);
        upgradeAtomic(inst);
      }
      copyByValueArguments(fn);
      defineFrozenPhis(fn);
    }
  },
};

const TERMINATORS = new Set(['br', 'switch', 'ret', 'unreachable']);
const ANNOTATIONS = /^llvm\.amdgcn\.(if|else|if\.break|loop|end\.cf)$/;

function useTargetLayout(module: Module, context: PassContext): void {
  const { layout } = module;
  const isTargets = layout.pointerBits(AddressSpace.global) === 64 && layout.pointerBits(AddressSpace.local) === 32;
  if (isTargets && layout.pointerBits(AddressSpace.private) === 32 && layout.pointerBits(AddressSpace.flat) === 64)
    return;
  if (module.dataLayout) context.warn("the module's data layout is not AMDGPU's, which is used instead");
  module.dataLayout = AMDGPU_DATA_LAYOUT;
  module.touch();
}

function checkCallingConvention({ callingConvention = '', origin }: Func): void {
  if (kindOf(callingConvention) === 'function' && /^amdgpu_(?!gfx$)/.test(callingConvention)) {
    throw new InputError(`Reconverge cannot compile the calling convention ${callingConvention}`, origin.span);
  }
}

function foldConstantBranches(fn: Func): void {
  const convergence = new ConvergentCycles();
  for (const block of fn.blocks) {
    const condition = branchCondition(block.terminator);
    const target = condition?.kind === 'int' ? targetFor(block.terminator, condition) : undefined;
    if (target && convergence.allowsFolding(block, target)) foldTerminator(block, target);
  }
}

/** Whether it is one of the calls that `si-annotate-control-flow` adds. */
export function isAnnotation(inst: Instruction): boolean {
  return ANNOTATIONS.test(intrinsicName(inst) ?? '');
}

function checkControlFlow(inst: Instruction): void {
  const { span } = inst.origin;
  if (inst.isTerminator && !TERMINATORS.has(inst.opcode))
    throw new InputError(`Reconverge cannot compile '${inst.opcode}' to GCN`, span);
  if (isAnnotation(inst)) {
    throw new InputError(
      'this control flow is already annotated; the backend needs the IR from before si-annotate-control-flow',
      span,
    );
  }
}

function holdsExpression(constant: Constant): boolean {
  if (constant.kind !== 'aggregate') return constant.kind === 'expression' || constant.kind === 'alias';
  return constantParts(constant).some(holdsExpression);
}

export function expandConstantOperands(inst: Instruction): void {
  for (const { value, index } of inst.operandUses) {
    if (!isConstant(value) || !holdsExpression(value)) continue;
    if (!inst.is('phi')) {
      inst.setOperand(index, materialize(Builder.before(inst), value, inst));
      continue;
    }
    const from = inst.data.blocks[index];
    setIncomingValue(inst, from, materialize(Builder.before(from.terminator, inst), value, inst));
  }
}

function materialize(builder: Builder, constant: Constant, user: Instruction): Value {
  if (!holdsExpression(constant)) return constant;
  if (constant.kind === 'alias') return constant.target ? materialize(builder, constant.target, user) : constant;
  const parts = constantParts(constant).map((part) => materialize(builder, part, user));
  if (constant.kind === 'expression') return toInstruction(builder, constant, parts, user);
  const insert = (whole: Value, part: Value, at: number): Value =>
    constant.type.kind === 'vector' ? builder.insertElement(whole, part, at) : builder.insertValue(whole, part, [at]);
  return parts.reduce(insert, poisonConstant(constant.type));
}

function toInstruction(
  builder: Builder,
  { opcode, type, details }: ConstantExpression,
  parts: Value[],
  user: Instruction,
): Value {
  const [first, ...rest] = parts;
  if (details.sourceType) return builder.gep(details.sourceType, first, rest, '', details.flags);
  if (opcode === 'no_cfi' || opcode === 'dso_local_equivalent') return first;
  if (opcode !== 'splat' && opcode !== 'ptrauth') {
    if (isCastOpcode(opcode)) return builder.cast(opcode, first, type);
    if (isBinaryOpcode(opcode)) return builder.binary(opcode, first, rest[0]);
    if (opcode === 'icmp' || opcode === 'fcmp')
      return builder.create(opcode, type, parts, { predicate: details.predicate } as never);
    if (opcode === 'select' || opcode === 'extractelement' || opcode === 'insertelement')
      return builder.create(opcode, type, parts, undefined);
  }
  throw new InputError(`Reconverge cannot compile a constant '${opcode}' to GCN`, user.origin.span);
}

/** The callee makes its own copy, so the caller passes an ordinary pointer. */
function copyByValueArguments(fn: Func): void {
  if (kindOf(fn.callingConvention) !== 'function') return;
  for (const argument of fn.arguments) {
    const type = findAttribute(argument.attributes, 'byval')?.type;
    if (!type || !argument.hasUses) continue;
    const builder = Builder.afterPhis(fn.entry, argument);
    const copy = builder.alloca(
      type,
      `${argument.name}.copy`,
      Number(findAttribute(argument.attributes, 'align')?.value) || undefined,
    );
    argument.replaceAllUsesWith(copy);
    const size = i64Constant(fn.module.layout.allocSize(type));
    builder.intrinsic('llvm.memcpy', [copy.type, argument.type, I64], VOID, [copy, argument, size, FALSE]);
  }
}

/**
 * An undefined input of a phi costs nothing because it leaves the register as it was. That will not do for `freeze`.
 */
function defineFrozenPhis(fn: Func): void {
  const frozen = fn.instructions().filter((inst) => inst.is('freeze'));
  const sources = reachableFrom<Value>(frozen, (value) => (value.kind === 'instruction' ? value.operands() : []));
  for (const value of sources) {
    if (!isOp(value, 'phi')) continue;
    for (const use of value.operandUses) if (isUndefOrPoison(use.value)) use.set(zeroConstant(value.type));
  }
}
