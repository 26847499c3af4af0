/**
 * Arguments, calls and returns of everything but kernels. Values travel a word at a time, in VGPRs unless marked
 * `inreg`; vectors of 16-bit elements are packed. A shader returns integers in SGPRs and floats in VGPRs.
 */
import { hasAttribute, type AttributeSet } from '../../../../ir/attributes.ts';
import { calledFunction } from '../../../../ir/calls.ts';
import type { Func } from '../../../../ir/function.ts';
import { isOp, type Instruction } from '../../../../ir/instruction.ts';
import { I1, type Type } from '../../../../ir/types.ts';
import type { Value } from '../../../../ir/value.ts';
import type { Bank } from '../../isa/opcode.ts';
import { registerBank } from '../../isa/registers.ts';
import { PRELOADS, type Preload } from '../../mir/abi.ts';
import { kindOf } from '../../mir/function.ts';
import type { Tuple } from '../../mir/operand.ts';
import { extendWords } from '../emit/wide-ops.ts';
import { wordCount, wordsOf, type Words } from '../emit/words.ts';
import { selectInlineAsm } from '../inline-asm/select.ts';
import { knownCallee } from '../launch-needs.ts';
import { asBool, asWords, leafSlots, packWords, unpackWords, type Leaf } from '../leaves.ts';
import type { Rules, Selector } from '../selector.ts';
import { launchValue } from './launch-values.ts';

/** More would leave the allocator nothing to work with. Nothing is passed on the stack. */
const MAX_WORDS: Record<Bank, number> = { sgpr: 30, vgpr: 224, agpr: 0 };
const MAX_SHADER_SGPRS = 96;

function isPacked(s: Selector, type: Type): boolean {
  return type.kind === 'vector' && s.bitsOf({ type }) === 16;
}

/** For each word of a value, whether it belongs to a float. */
function wordKinds(s: Selector, type: Type): boolean[] {
  const kinds = leafSlots(s, type).flatMap((slot) =>
    Array.from({ length: wordCount(slot.bits) }, () => slot.type.kind === 'float'),
  );
  return isPacked(s, type) ? kinds.slice(0, Math.ceil(kinds.length / 2)) : kinds;
}

function toWords(s: Selector, value: Value, attributes: AttributeSet | undefined): Words {
  const { type } = value;
  if (isPacked(s, type)) return packWords(s, s.leaves(value), type);
  const words = s.leaves(value).flatMap((leaf) => asWords(s, leaf));
  const signed = hasAttribute(attributes, 'signext');
  return type.kind === 'int' && (signed || hasAttribute(attributes, 'zeroext'))
    ? extendWords(s, words, type.bits, signed)
    : words;
}

function fromWords(s: Selector, words: Words, type: Type): Leaf[] {
  if (isPacked(s, type)) return unpackWords(s, words, type);
  let next = 0;
  return leafSlots(s, type).map((slot) => {
    const leaf = words.slice(next, (next += wordCount(slot.bits)));
    return slot.type === I1 ? asBool(s, leaf) : leaf;
  });
}

function checkCount(s: Selector, tuples: readonly Tuple[], what: string): void {
  for (const bank of ['sgpr', 'vgpr'] as const) {
    const count = tuples
      .flatMap(({ registers }) => registers)
      .filter((register) => registerBank(register) === bank).length;
    const most = bank === 'sgpr' && s.fn.kind === 'shader' ? MAX_SHADER_SGPRS : MAX_WORDS[bank];
    if (count > most)
      s.refuse(`the ${what} need ${count} ${bank.toUpperCase()}s, and Reconverge passes at most ${most}`);
  }
}

export function receiveArguments(s: Selector): void {
  const { source, kind } = s.fn;
  if (source.functionType.variadic) s.refuse('Reconverge cannot compile variadic functions');
  const received = source.arguments.map(({ type, attributes }) => {
    const isScalar = hasAttribute(attributes, 'inreg') || (kind === 'shader' && hasAttribute(attributes, 'byval'));
    return wordKinds(s, type).map(() => s.fn.addArgument(isScalar ? 'sgpr' : 'vgpr'));
  });
  for (const role of kind === 'function' ? s.plan.launchNeeds.slotsOf(source) : [])
    s.inherited.set(role, s.fn.addArgument(PRELOADS[role].bank, PRELOADS[role].width));
  checkCount(s, s.fn.inputs.defs, 'arguments');
  source.arguments.forEach((argument, index) => s.define(argument, fromWords(s, received[index], argument.type)));
}

function fillSlot(s: Selector, role: Preload, callee: Func | undefined): Tuple {
  const { bank, width } = PRELOADS[role];
  const { launchNeeds } = s.plan;
  const isGap = callee && !launchNeeds.needs(callee, role);
  if (isGap || !launchNeeds.needs(s.fn.source, role)) return s.implicitDef(bank, width);
  return s.tuple(launchValue(s, role), bank);
}

function call(s: Selector, inst: Instruction): Leaf[] | undefined {
  if (!isOp(inst, 'call')) return undefined;
  const target = inst.operand(0);
  const callee = calledFunction(inst);
  if (target.kind === 'asm') return selectInlineAsm(s, inst, target);
  if (inst.data.functionType.variadic) s.refuse('Reconverge cannot compile calls of variadic functions');
  if (target.kind === 'function' && kindOf(target.callingConvention) !== 'function')
    s.refuse('an entry point cannot be called');

  const args = inst.data.functionType.parameters.flatMap((_, index) => {
    const attributes = (callee ?? inst.data).attributes.parameters[index];
    const bank = hasAttribute(attributes, 'inreg') ? 'sgpr' : 'vgpr';
    return toWords(s, inst.operand(index + 1), attributes).map((word) => s.sparseTuple([word], bank));
  });
  args.push(...s.plan.launchNeeds.slotsOfCall(inst).map((role) => fillSlot(s, role, knownCallee(inst))));
  const results = wordKinds(s, inst.type).map(() => s.fn.createTuple('vgpr'));
  checkCount(s, args, 'arguments');
  checkCount(s, results, 'results');
  s.append('si_call', results, [s.tuple(s.words(target), 'sgpr'), ...args], { callee: callee?.name });
  return fromWords(s, results.flatMap(wordsOf), inst.type);
}

function ret(s: Selector, inst: Instruction): undefined {
  const { kind, source } = s.fn;
  if (inst.operandCount === 0) return void s.append(kind === 'function' ? 'si_return' : 's_endpgm', [], []);
  if (kind === 'kernel') s.refuse('a kernel cannot return a value');
  const isFloat = wordKinds(s, inst.operand(0).type);
  const words = toWords(s, inst.operand(0), source.attributes.result);
  const results = words.map((word, at) => s.sparseTuple([word], kind === 'shader' && !isFloat[at] ? 'sgpr' : 'vgpr'));
  checkCount(s, results, 'results');
  s.append('si_return', [], results);
}

export const CALL_RULES: Rules = { call, ret };
