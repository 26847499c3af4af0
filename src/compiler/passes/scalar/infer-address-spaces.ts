/**
 * Finds flat pointers that can only point into one address space, and computes and uses them in that space instead.
 * It knows the spaces of amdgcn and NVPTX, and leaves volatile accesses flat.
 *
 * Upstream counterpart: `InferAddressSpaces`, which also assumes that a kernel's flat arguments are global.
 */
import { blockOperation, isLifetimeMarker } from '../../analysis/alias.ts';
import { Builder } from '../../ir/builder.ts';
import { callArguments, declareIntrinsic, intrinsicName } from '../../ir/calls.ts';
import { type Constant, constantExpression, isConstant, isUndefOrPoison, undefConstant } from '../../ir/constants.ts';
import { eraseIfDead, mayWriteMemory } from '../../ir/effects.ts';
import type { Func } from '../../ir/function.ts';
import { type Instruction, isOp } from '../../ir/instruction.ts';
import { Flag } from '../../ir/opcodes.ts';
import { addressSpaceOf, functionType, pointerType, type Type, VOID } from '../../ir/types.ts';
import type { Use, Value } from '../../ir/value.ts';
import type { FunctionPass, PassContext } from '../../pass/pass.ts';
import { nameOf } from '../../pass/wording.ts';

export const inferAddressSpaces: FunctionPass = {
  name: 'infer-address-spaces',
  unit: 'function',
  optional: true,
  summary: 'Turn flat memory accesses into global, shared or private ones',
  explanation:
    'A flat pointer may point into any kind of GPU memory, so the hardware has to check on every access, and other ' +
    'passes must assume that it overlaps everything. Most flat pointers were cast from a known space. This pass ' +
    'follows those casts through address arithmetic and phis, and accesses that space directly.',
  run(fn, context) {
    if (/^(amdgcn|nvptx)/.test(fn.module.triple ?? '')) rewrite(fn, inferSpaces(fn), context);
  },
};

const FLAT = 0;
const CONSTANT = 4;
/** Global, shared, constant and private memory. */
const SPECIFIC_SPACES = [1, 3, CONSTANT, 5];
const DERIVING_OPCODES = ['getelementptr', 'bitcast', 'phi', 'select'];

/**
 * For each instruction that derives a flat pointer from others: a space, `FLAT` for several, undefined for none yet.
 */
type Spaces = Map<Instruction, number | undefined>;

function isFlatPointer({ type }: Value): boolean {
  return type.kind === 'pointer' && type.addressSpace === FLAT;
}

function inferSpaces(fn: Func): Spaces {
  const derived = fn.instructions().filter((inst) => isFlatPointer(inst) && DERIVING_OPCODES.includes(inst.opcode));
  const spaces: Spaces = new Map(derived.map((inst) => [inst, undefined]));

  function propagate(pending: Set<Instruction>): void {
    for (const inst of pending) {
      pending.delete(inst);
      if (!spaces.has(inst) || spaces.get(inst) === FLAT) continue;
      const sources = inst.operands().filter(isFlatPointer);
      const found = new Set(sources.flatMap((source) => spaceOf(source, spaces) ?? []));
      const [space] = found.size > 1 ? [FLAT] : found;
      if (space === spaces.get(inst)) continue;
      spaces.set(inst, space);
      for (const user of inst.users()) pending.add(user);
    }
  }

  propagate(new Set(derived));
  // What is made only of undef stays flat, and so must whatever is made from it.
  const baseless = derived.filter((inst) => spaces.get(inst) === undefined);
  for (const inst of baseless) spaces.set(inst, FLAT);
  propagate(new Set(baseless.flatMap((inst) => inst.users())));
  return spaces;
}

function spaceOf(pointer: Value, spaces: Spaces): number | undefined {
  if (isUndefOrPoison(pointer)) return undefined;
  if (pointer.kind === 'instruction' && spaces.has(pointer)) return spaces.get(pointer);
  let source = isOp(pointer, 'addrspacecast') ? pointer.operand(0) : pointer;
  while (isFlatPointer(source) && isAddressExpression(source)) source = source.operands[0];
  const space = addressSpaceOf(source.type) ?? FLAT;
  return SPECIFIC_SPACES.includes(space) ? space : FLAT;
}

function isAddressExpression(value: Value): value is Extract<Value, { kind: 'expression' }> {
  return value.kind === 'expression' && ['getelementptr', 'bitcast', 'addrspacecast'].includes(value.opcode);
}

function rewrite(fn: Func, spaces: Spaces, context: PassContext): void {
  const isMoved = (inst: Instruction): boolean => (spaces.get(inst) ?? FLAT) !== FLAT;
  const instructions = fn.instructions();
  // Each use is judged before any type changes.
  const uses = instructions.flatMap(({ operandUses }) =>
    operandUses.filter(({ value }) => isFlatPointer(value)).map((use) => ({ use, space: spaceOf(use.value, spaces) })),
  );
  for (const inst of instructions) if (isMoved(inst)) inst.type = inSpace(inst.type, spaces.get(inst) ?? FLAT);

  const flatAgain = new Map<Value, Value>();
  for (const { use, space = FLAT } of uses) {
    const { user, value } = use;
    if (!user.parent) continue;
    if (isMoved(user)) {
      use.set(specificPointer(value, spaces.get(user) ?? FLAT));
    } else if (space === FLAT) {
      continue;
    } else if (acceptsSpace(use, space)) {
      use.set(specificPointer(value, space));
      context.remark(`Made ${nameOf(user)} use address space ${space} in place of a flat pointer`, user);
      if (user.is('call')) redeclare(user);
      if (user.opcode === 'addrspacecast') user.replaceWith(Builder.before(user).bitcast(use.value, user.type));
    } else if (value.kind === 'instruction' && isMoved(value)) {
      const cast = flatAgain.get(value) ?? Builder.after(value).cast('addrspacecast', value, inSpace(value.type, FLAT));
      flatAgain.set(value, cast);
      use.set(cast);
    }
    if (isOp(value, 'addrspacecast')) eraseIfDead(value);
  }
}

function acceptsSpace({ user, index }: Use, space: number): boolean {
  if (user.opcode === 'addrspacecast') return addressSpaceOf(user.type) === space;
  if (user.hasFlag(Flag.volatile) || (space === CONSTANT && mayWriteMemory(user))) return false;
  if (user.opcode === 'store') return index === 1;
  if (user.opcode === 'call') return isLifetimeMarker(user) || blockOperation(user)?.isVolatile === false;
  return index === 0 && ['load', 'atomicrmw', 'cmpxchg'].includes(user.opcode);
}

function inSpace(pointer: Type, space: number): Type {
  return pointerType(space, pointer.kind === 'pointer' ? pointer.pointee : undefined);
}

/** The same address as a pointer into `space`. An instruction other than a cast has been moved there already. */
function specificPointer(pointer: Value, space: number): Value {
  if (isConstant(pointer)) return specificConstant(pointer, space);
  if (!isOp(pointer, 'addrspacecast')) return pointer;
  return Builder.before(pointer).bitcast(pointer.operand(0), inSpace(pointer.type, space));
}

function specificConstant(pointer: Constant, space: number): Constant {
  const type = inSpace(pointer.type, space);
  if (pointer.type === type) return pointer;
  if (!isAddressExpression(pointer)) return undefConstant(type);
  const [base, ...indices] = pointer.operands;
  const source = specificConstant(base, space);
  if (pointer.opcode === 'getelementptr') {
    return constantExpression('getelementptr', type, [source, ...indices], pointer.details);
  }
  return source.type === type ? source : constantExpression('bitcast', type, [source]);
}

/** The name of a memory intrinsic spells the types of its pointers and its length. */
function redeclare(call: Instruction<'call'>): void {
  const types = callArguments(call).map(({ type }) => type);
  const pointers = types.filter(({ kind }) => kind === 'pointer');
  const overloads = isLifetimeMarker(call) ? pointers : [...pointers, types[2]];
  const type = functionType(VOID, types);
  const { attributes } = call.operand(0) as Func;
  call.setOperand(0, declareIntrinsic(call.function.module, intrinsicName(call) ?? '', overloads, type, attributes));
  call.update({ functionType: type });
}
