// How each kind of instruction is split. Every function here changes nothing when it answers undefined.

import { Builder } from '../../../ir/builder.ts';
import { intConstant, i32Constant, isConstant, poisonConstant } from '../../../ir/constants.ts';
import { isSimpleAccess } from '../../../ir/effects.ts';
import { foldGep } from '../../../ir/fold/fold-pointers.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { OPCODES } from '../../../ir/opcodes.ts';
import { scalarOf, type Type } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { fitsUnsigned } from '../../../support/integer.ts';
import { scalarIntrinsic } from './intrinsics.ts';
import { laneCount, laneName, type Lanes } from './lanes.ts';

export interface Settings {
  readonly splitsAccesses: boolean;
  readonly splitsVariableIndices: boolean;
}

const LANEWISE_CLASSES = ['unary', 'binary', 'cast'];
const LANEWISE_OPCODES = ['icmp', 'fcmp', 'select', 'freeze', 'getelementptr'];
/** What holds of each lane if it holds of the vector. */
const LANEWISE_METADATA = ['tbaa', 'fpmath', 'invariant.load', 'alias.scope', 'noalias', 'nontemporal', 'dx.precise'];

/** The scalars that take the place of `inst`. Those of a phi have no entries yet. */
export function splitInstruction(inst: Instruction, lanes: Lanes, settings: Settings): Value[] | undefined {
  if (inst.is('call')) return splitCall(inst, lanes);
  if (isSimpleAccess(inst)) return settings.splitsAccesses ? splitAccess(inst, lanes) : undefined;
  return laneCount(inst.type) > 0 ? splitVectorResult(inst, lanes, settings) : undefined;
}

function splitVectorResult(inst: Instruction, lanes: Lanes, settings: Settings): Value[] | undefined {
  const count = laneCount(inst.type);
  const builder = Builder.before(inst);
  if (inst.is('phi')) return times(count, (lane) => builder.phi(scalarOf(inst.type), [], laneName(inst, lane)));
  if (inst.is('shufflevector')) return splitShuffle(inst, lanes);
  if (inst.opcode === 'insertelement') return splitInsert(inst, lanes, settings);
  if (inst.is('extractvalue')) {
    const { indices } = inst.data;
    const structs = lanes.split.get(inst.operand(0) as Instruction);
    return structs?.map((struct) => builder.extractValue(struct, indices, `${inst.name}.elem${indices[0]}`));
  }
  if (!LANEWISE_CLASSES.includes(OPCODES[inst.opcode]) && !LANEWISE_OPCODES.includes(inst.opcode)) return undefined;
  if (inst.opcode === 'bitcast' && laneCount(inst.operand(0).type) !== count) return undefined;

  const operands = inst.operands().map((operand) => lanes.of(operand));
  return times(count, (lane) => {
    const scalars = operands.map((operand) => operand(lane));
    return inherit(builder.create(inst.opcode, scalarOf(inst.type), scalars, inst.data, laneName(inst, lane)), inst);
  });
}

function splitCall(call: Instruction<'call'>, lanes: Lanes): Value[] | undefined {
  const scalar = scalarIntrinsic(call);
  if (!scalar) return undefined;
  const [, ...args] = call.operands().map((operand) => lanes.of(operand));
  const builder = Builder.before(call);
  return times(laneCount(call.operand(1).type), (lane) => {
    const scalars = args.map((argument) => argument(lane));
    const part = builder.call(scalar, scalars, laneName(call, lane));
    return inherit(part, call);
  });
}

function splitShuffle(shuffle: Instruction<'shufflevector'>, lanes: Lanes): Value[] {
  const [first, second] = shuffle.operands().map((operand) => lanes.of(operand));
  const width = laneCount(shuffle.operand(0).type);
  return shuffle.data.mask.map((lane) => {
    if (lane < 0) return poisonConstant(scalarOf(shuffle.type));
    return lane < width ? first(lane) : second(lane - width);
  });
}

function splitInsert(insert: Instruction, lanes: Lanes, settings: Settings): Value[] | undefined {
  const [vector, element, index] = insert.operands();
  const count = laneCount(vector.type);
  if (!canChooseBy(index, count, settings)) return undefined;
  const old = lanes.of(vector);
  if (index.kind === 'int') return times(count, (lane) => (BigInt(lane) === index.value ? element : old(lane)));
  const builder = Builder.before(insert);
  return times(count, (lane) =>
    builder.select(isLane(builder, index, lane), element, old(lane), laneName(insert, lane)),
  );
}

/** What an `extractelement` reads. */
export function extractLane(extract: Instruction, lanes: Lanes, settings: Settings): Value | undefined {
  const [vector, index] = extract.operands();
  const count = laneCount(vector.type);
  if (!canChooseBy(index, count, settings)) return undefined;
  const element = lanes.of(vector);
  if (index.kind === 'int') return element(Number(index.value));
  const builder = Builder.before(extract);
  let chosen = element(0);
  for (let lane = 1; lane < count; lane++) {
    chosen = builder.select(isLane(builder, index, lane), element(lane), chosen, `${extract.name}.upto${lane}`);
  }
  return chosen;
}

function canChooseBy(index: Value, count: number, { splitsVariableIndices }: Settings): boolean {
  if (index.kind === 'int') return index.value < count;
  return splitsVariableIndices && index.type.kind === 'int' && fitsUnsigned(index.type.bits, BigInt(count - 1));
}

function isLane(builder: Builder, index: Value, lane: number): Value {
  const name = index.kind === 'instruction' || index.kind === 'argument' ? index.name : '';
  return builder.icmp('eq', index, intConstant(index.type, lane), `${name}.is.${lane}`);
}

function splitAccess(access: Instruction<'load' | 'store'>, lanes: Lanes): Value[] | undefined {
  const { layout } = access.function.module;
  const isStore = access.opcode === 'store';
  const [vector, pointer] = isStore ? access.operands() : [access, access.operand(0)];
  const element = scalarOf(vector.type);
  // The lanes of `<8 x i1>` share a byte, and have no addresses of their own.
  const isAddressable = layout.hasArrayLikeVectors || layout.sizeInBits(element) === 8 * layout.allocSize(element);
  if (laneCount(vector.type) === 0 || !isAddressable) return undefined;

  const builder = Builder.before(access);
  const stored = isStore ? lanes.of(vector) : undefined;
  return times(laneCount(vector.type), (lane) => {
    const value = stored?.(lane);
    const address = addressOfLane(builder, pointer, element, lane);
    const bothAlignments = (access.data.align ?? layout.abiAlign(vector.type)) | (lane * layout.allocSize(element));
    const align = bothAlignments & -bothAlignments || 1;
    const part = value
      ? builder.store(value, address, align)
      : builder.load(element, address, laneName(access, lane), align);
    return inherit(part, access);
  });
}

function addressOfLane(builder: Builder, pointer: Value, element: Type, lane: number): Value {
  if (lane === 0) return pointer;
  const index = i32Constant(lane);
  const isFoldable = isConstant(pointer) && builder.module.dialect === 'opaque';
  if (isFoldable) return foldGep(pointer.type, element, [pointer, index], 0);
  return builder.gep(element, pointer, [index], laneName(pointer, lane));
}

function inherit(part: Instruction, whole: Instruction): Instruction {
  part.setFlags(whole.flags);
  for (const { name, node } of whole.attachments) if (LANEWISE_METADATA.includes(name)) part.setAttachment(name, node);
  return part;
}

function times(count: number, make: (lane: number) => Value): Value[] {
  return Array.from({ length: count }, (_, lane) => make(lane));
}
