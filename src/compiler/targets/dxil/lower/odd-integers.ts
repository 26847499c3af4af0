// Keeps integers of widths that DXIL lacks in an i32 or i64. Their upper bits are zero, so most operations need no
// care.

import { blocksInReversePostorder } from '../../../analysis/block-graph.ts';
import { Builder } from '../../../ir/builder.ts';
import { callArguments, intrinsicName } from '../../../ir/calls.ts';
import { eraseUnreachableBlocks } from '../../../ir/cfg-edits.ts';
import { intConstant, isUndefOrPoison, zeroConstant } from '../../../ir/constants.ts';
import { eraseIfDead } from '../../../ir/effects.ts';
import type { Func } from '../../../ir/function.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { addIncoming, incomingEntries, type Phi } from '../../../ir/phi.ts';
import { I32, I64, type IntType, type Type } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import type { PassContext } from '../../../pass/pass.ts';
import { counted } from '../../../pass/wording.ts';
import { allOnes } from '../../../support/integer.ts';
import { integerWidths } from '../versions.ts';
import { folded } from './intrinsic-calls.ts';

/** Opcodes, predicates and intrinsics that read the top bit as a sign. */
const SIGNED = /^(sdiv|srem|ashr|sext|sitofp|s[lg][te]|llvm\.s(min|max))$/;
/** Those that keep the upper bits zero. */
const TIDY = /^(and|or|xor|udiv|urem|lshr|zext|select|fptoui|llvm\.(umin|umax|ctpop))$/;
const RESIZES = ['trunc', 'zext', 'sext'];

/** Arguments, results, and the operands of calls, loads and stores keep their types, behind a cast. */
export function widenOddIntegers(fn: Func, context: PassContext): void {
  const widener = new Widener(integerWidths(fn.module));
  const isCandidate = (inst: Instruction): boolean =>
    isArithmetic(inst) && [inst, ...inst.operands()].some(({ type }) => widener.isOdd(type));
  if (!fn.instructions().some(isCandidate)) return;
  eraseUnreachableBlocks(fn);
  const candidates = blocksInReversePostorder(fn).flatMap((block) => [...block.instructions].filter(isCandidate));
  context.remark(`Widened ${counted(candidates.length, 'instruction')} whose integer type DXIL lacks`, ...candidates);
  widener.run(candidates);
}

function isArithmetic(inst: Instruction): boolean {
  const { opcode, opcodeClass } = inst;
  if (opcode === 'call') return /^llvm\.([su](min|max)|ctpop)$/.test(intrinsicName(inst) ?? '');
  if (opcodeClass === 'cast') return !['bitcast', 'ptrtoint', 'inttoptr'].includes(opcode);
  return opcodeClass === 'binary' || ['icmp', 'select', 'phi', 'switch'].includes(opcode);
}

class Widener {
  /** Each narrow result is replaced by a truncation of its wide form. Those that other candidates use die. */
  private readonly wideForms = new Map<Value, Value>();
  private readonly phis: [narrow: Phi, wide: Phi][] = [];
  private readonly widths: readonly number[];

  constructor(widths: readonly number[]) {
    this.widths = widths;
  }

  isOdd(type: Type): type is IntType {
    return type.kind === 'int' && type.bits < 64 && !this.widths.includes(type.bits);
  }

  run(candidates: readonly Instruction[]): void {
    for (const inst of candidates) this.widen(inst);
    for (const [narrow, wide] of this.phis) {
      for (const { value, block } of incomingEntries(narrow)) {
        addIncoming(wide, this.unsigned(Builder.before(block.terminator), value), block);
      }
    }
    for (const [narrow] of this.phis) narrow.erase();
    for (const truncation of this.wideForms.keys()) {
      if (truncation.kind === 'instruction' && truncation.parent) eraseIfDead(truncation);
    }
  }

  private widened(type: Type): Type {
    if (!this.isOdd(type)) return type;
    return type.bits < 32 ? I32 : I64;
  }

  private widen(inst: Instruction): void {
    if (inst.is('switch')) {
      for (const use of inst.operandUses) use.set(this.unsigned(Builder.before(inst), use.value));
    } else if (inst.is('phi')) {
      const wide = Builder.before(inst).phi(this.widened(inst.type));
      wide.takeName(inst);
      this.phis.push([inst, wide]);
      inst.replaceAllUsesWith(this.narrowed(Builder.afterPhis(inst.block, inst), wide, inst.type));
    } else {
      const builder = Builder.before(inst);
      const wide = this.wideResult(builder, inst);
      inst.replaceWith(this.isOdd(inst.type) ? this.narrowed(builder, wide, inst.type) : wide);
    }
  }

  private wideResult(builder: Builder, inst: Instruction): Value {
    const { opcode, type } = inst;
    const name = inst.is('icmp') ? inst.data.predicate : (intrinsicName(inst) ?? opcode);
    const isSigned = SIGNED.test(name);
    const operands = (inst.is('call') ? callArguments(inst) : inst.operands()).map((each) =>
      isSigned ? this.signed(builder, each) : this.unsigned(builder, each),
    );
    const wideType = this.widened(type);
    let result: Value;
    if (opcode === 'call') result = builder.intrinsic(name, [wideType], wideType, operands);
    else if (RESIZES.includes(opcode)) result = builder.resize(operands[0], wideType, isSigned ? 'sext' : 'zext');
    else result = folded(builder.create(opcode, wideType, operands, inst.data, inst.name));
    if (!this.isOdd(type) || TIDY.test(name)) return result;
    return folded(builder.binary('and', result, intConstant(wideType, allOnes(type.bits))));
  }

  private narrowed(builder: Builder, wide: Value, type: Type): Value {
    const truncation = folded(builder.cast('trunc', wide, type));
    this.wideForms.set(truncation, wide);
    return truncation;
  }

  private unsigned(builder: Builder, value: Value): Value {
    if (!this.isOdd(value.type)) return value;
    if (isUndefOrPoison(value)) return zeroConstant(this.widened(value.type));
    return this.wideForms.get(value) ?? folded(builder.cast('zext', value, this.widened(value.type)));
  }

  private signed(builder: Builder, value: Value): Value {
    if (!this.isOdd(value.type)) return value;
    const wide = this.unsigned(builder, value);
    const spare = intConstant(wide.type, builder.module.layout.sizeInBits(wide.type) - value.type.bits);
    return folded(builder.binary('ashr', folded(builder.binary('shl', wide, spare)), spare));
  }
}
