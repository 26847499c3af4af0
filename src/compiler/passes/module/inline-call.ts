// The mechanics of inlining one call. Upstream counterpart: `InlineFunction`.

import { findAttribute, type Attribute } from '../../ir/attributes.ts';
import type { Block } from '../../ir/block.ts';
import { Builder } from '../../ir/builder.ts';
import { callArgument, calledFunction, intrinsicName } from '../../ir/calls.ts';
import { mergeIntoPredecessor, splitBlock } from '../../ir/cfg-edits.ts';
import { cloneBlocks, dropAliasScopes, type ValueMap } from '../../ir/clone.ts';
import { FALSE, i32Constant, i64Constant, poisonConstant } from '../../ir/constants.ts';
import type { Argument, Func } from '../../ir/function.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { addressSpaceOf, I8, retarget, type Type, VOID } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { defined } from '../../support/assert.ts';
import { markAsInlined } from './inline-debug-info.ts';

type Call = Instruction<'call'>;

/** Replaces a call, for which `inliningObstacle` finds nothing, with a copy of its callee. Returns the copied calls. */
export function inlineCall(call: Call): Call[] {
  const callee = defined(calledFunction(call), 'the callee of an inlined call');
  const map: ValueMap = new Map(callee.arguments.map((argument) => [argument, passedValue(call, argument)]));
  const blocks = cloneBlocks([...callee.blocks], map, '.i', call.function, call.block.next);
  const copies = blocks.flatMap((block) => [...block.instructions]);

  markAsInlined(copies, call);
  recordCall([...blocks, ...copies], call);
  withdrawFloatLicences(call.function, callee);
  const firstInEntry = call.function.entry.instructions.first;
  for (const copy of copies) if (copy.parent) adaptToCaller(copy, call, firstInEntry);
  if (blocks.length === 1 && blocks[0].terminator.opcode === 'ret') spliceBlock(blocks[0], call);
  else connectBlocks(blocks, call, `${callee.name}.exit`);
  return copies.filter((copy) => copy.is('call')).filter(({ parent }) => parent);
}

/** Inlined code keeps the callee's lines, and the call's line can still find it. */
function recordCall(copies: readonly (Block | Instruction)[], { origin: { span, inlinedAt = [] } }: Call): void {
  if (!span) return;
  const outer = [span, ...inlinedAt];
  for (const copy of copies) {
    const { origin } = copy;
    copy.origin = { ...origin, inlinedAt: origin.inlinedAt?.concat(outer) ?? outer };
  }
}

/** `"no-nans-fp-math"` and its kin would now speak for the callee's arithmetic too. */
function withdrawFloatLicences(caller: Func, callee: Func): void {
  const isUnshared = ({ name, value }: Attribute): boolean =>
    name.endsWith('-fp-math') && value === 'true' && findAttribute(callee.attributes.function, name)?.value !== 'true';
  const { function: attributes } = caller.attributes;
  if (attributes.some(isUnshared))
    caller.setAttributes({ ...caller.attributes, function: attributes.filter((each) => !isUnshared(each)) });
}

/** A `byval` pointer stands for a copy that the callee may change. */
function passedValue(call: Call, argument: Argument): Value {
  const value = callArgument(call, argument.index);
  const byValue = findAttribute(argument.attributes, 'byval');
  if (!byValue || value.type.kind !== 'pointer') return value;

  const { entry, module } = call.function;
  const type = defined(byValue.type ?? value.type.pointee, 'the type of a byval argument');
  const promisedAlign = Number(findAttribute(argument.attributes, 'align')?.value ?? 1);
  const align = Math.max(promisedAlign, module.layout.preferredAlign(type));
  const slot = Builder.atStart(entry, argument).alloca(type, argument.name, align);
  const builder = Builder.before(call);
  copyMemory(builder, slot, value, type);
  const isInSameSpace = addressSpaceOf(slot.type) === value.type.addressSpace;
  return isInSameSpace ? builder.bitcast(slot, value.type) : builder.cast('addrspacecast', slot, value.type);
}

function copyMemory(builder: Builder, destination: Value, source: Value, type: Type): void {
  const { layout, dialect } = builder.module;
  const pointers = [destination, source].map((pointer) => builder.bitcast(pointer, retarget(pointer.type, I8)));
  const operands = [...pointers, i64Constant(layout.storeSize(type))];
  const overloads = operands.map((operand) => operand.type);
  const alignment = dialect === 'dxc' ? [i32Constant(1)] : [];
  builder.intrinsic('llvm.memcpy', overloads, VOID, [...operands, ...alignment, FALSE]);
}

function adaptToCaller(copy: Instruction, call: Call, firstInEntry: Instruction | undefined): void {
  dropAliasScopes(copy);
  if (copy.opcode === 'alloca') {
    // Only there is it allocated once, however often the call runs, and can `sroa` promote it.
    copy.leaveDebugRecords();
    call.function.entry.insert(copy, firstInEntry);
  } else if (intrinsicName(copy) === 'llvm.experimental.convergence.entry') {
    const token = call.operand(call.operandCount - 1);
    copy.replaceWith(token);
  } else if (copy.is('call') && copy.data.tail === 'tail') {
    // It promised not to touch the callee's stack, which says nothing of the caller's.
    copy.update({ tail: undefined });
  }
}

function spliceBlock(body: Block, call: Call): void {
  const ret = body.terminator;
  const result = ret.operands().at(0);
  const first = body.instructions.first;
  if (first) first.debugRecords = call.debugRecords.concat(first.debugRecords);
  call.debugRecords = [];
  for (const inst of body.instructions) inst.moveBefore(call);
  ret.erase();
  call.function.removeBlock(body);
  call.replaceWith(result && result !== call ? result : poisonConstant(call.type));
}

function connectBlocks(blocks: readonly Block[], call: Call, exitName: string): void {
  const { block: head, function: caller } = call;
  const exit = splitBlock(defined(call.next, 'what follows a call'), exitName);
  caller.insertBlock(exit, blocks[blocks.length - 1].next);
  head.terminator.setOperand(0, blocks[0]);

  const returns = blocks.map(({ terminator }) => terminator).filter(({ opcode }) => opcode === 'ret');
  const result = call.hasUses ? mergeResults(returns, exit, call) : poisonConstant(call.type);
  for (const ret of returns) {
    Builder.before(ret).br(exit);
    ret.erase();
  }
  call.replaceWith(result);
  if (returns.length === 1) mergeIntoPredecessor(exit);
  mergeIntoPredecessor(blocks[0]);
}

function mergeResults(returns: readonly Instruction[], exit: Block, call: Call): Value {
  const entries = returns.map((ret) => ({ value: ret.operand(0), block: ret.block }));
  if (entries.length === 0) return poisonConstant(call.type);
  // Only in unreachable code can a call be given, and so return, its own result.
  if (entries.length === 1 && entries[0].value !== call) return entries[0].value;
  const phi = Builder.atStart(exit, call).phi(call.type, entries);
  phi.takeName(call);
  return phi;
}
