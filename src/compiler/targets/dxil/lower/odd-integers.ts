// Keeps integers of widths that DXIL lacks in an i32 or i64. Their upper bits are zero, so most operations need no care.

import { blocksInReversePostorder } from '../../../analysis/block-graph.ts';
import { Builder } from '../../../ir/builder.ts';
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
import { folded } from './intrinsic-calls.ts';

const SIGNED_OPCODES = ['sdiv', 'srem', 'ashr', 'sext', 'sitofp'];
/** These keep the upper bits zero. */
const TIDY_OPCODES = ['and', 'or', 'xor', 'udiv', 'urem', 'lshr', 'zext', 'select', 'fptoui'];

function isOdd(type: Type): type is IntType {
  return type.kind === 'int' && type.bits < 64 && ![1, 16, 32].includes(type.bits);
}

function widened(type: Type): Type {
  if (!isOdd(type)) return type;
  return type.bits < 32 ? I32 : I64;
}

/** Arguments, results, and the operands of calls, loads and stores keep their types, behind a cast. */
export function widenOddIntegers(fn: Func, context: PassContext): void {
  const isCandidate = (inst: Instruction): boolean =>
    isArithmetic(inst) && [inst, ...inst.operands()].some(({ type }) => isOdd(type));
  if (!fn.instructions().some(isCandidate)) return;
  eraseUnreachableBlocks(fn);
  const candidates = blocksInReversePostorder(fn).flatMap((block) => [...block.instructions].filter(isCandidate));
  context.remark(`Widened ${counted(candidates.length, 'instruction')} whose integer type DXIL lacks`, ...candidates);
  new Widener().run(candidates);
}

function isArithmetic({ opcode, opcodeClass }: Instruction): boolean {
  if (opcodeClass === 'cast') return !['bitcast', 'ptrtoint', 'inttoptr'].includes(opcode);
  return opcodeClass === 'binary' || ['icmp', 'select', 'phi', 'switch'].includes(opcode);
}

class Widener {
  /** Each narrow result is replaced by a truncation of its wide form. Those that other candidates use die. */
  private readonly wideForms = new Map<Value, Value>();
  private readonly phis: [narrow: Phi, wide: Phi][] = [];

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

  private widen(inst: Instruction): void {
    if (inst.is('switch')) {
      for (const use of inst.operandUses) use.set(this.unsigned(Builder.before(inst), use.value));
    } else if (inst.is('phi')) {
      const wide = Builder.before(inst).phi(widened(inst.type));
      wide.takeName(inst);
      this.phis.push([inst, wide]);
      inst.replaceAllUsesWith(this.narrowed(Builder.afterPhis(inst.block, inst), wide, inst.type));
    } else {
      const builder = Builder.before(inst);
      const wide = this.wideResult(builder, inst);
      inst.replaceWith(isOdd(inst.type) ? this.narrowed(builder, wide, inst.type) : wide);
    }
  }

  private wideResult(builder: Builder, inst: Instruction): Value {
    const { opcode, type } = inst;
    const isSigned = SIGNED_OPCODES.includes(opcode) || (inst.is('icmp') && inst.data.predicate.startsWith('s'));
    const operands = inst
      .operands()
      .map((each) => (isSigned ? this.signed(builder, each) : this.unsigned(builder, each)));
    const result = ['trunc', 'zext', 'sext'].includes(opcode)
      ? builder.resize(operands[0], widened(type), isSigned ? 'sext' : 'zext')
      : folded(builder.create(opcode, widened(type), operands, inst.data, inst.name));
    if (!isOdd(type) || TIDY_OPCODES.includes(opcode)) return result;
    return folded(builder.binary('and', result, intConstant(result.type, allOnes(type.bits))));
  }

  private narrowed(builder: Builder, wide: Value, type: Type): Value {
    const truncation = folded(builder.cast('trunc', wide, type));
    this.wideForms.set(truncation, wide);
    return truncation;
  }

  private unsigned(builder: Builder, value: Value): Value {
    if (!isOdd(value.type)) return value;
    if (isUndefOrPoison(value)) return zeroConstant(widened(value.type));
    return this.wideForms.get(value) ?? folded(builder.cast('zext', value, widened(value.type)));
  }

  private signed(builder: Builder, value: Value): Value {
    if (!isOdd(value.type)) return value;
    const wide = this.unsigned(builder, value);
    const spare = intConstant(wide.type, builder.module.layout.sizeInBits(wide.type) - value.type.bits);
    return folded(builder.binary('ashr', folded(builder.binary('shl', wide, spare)), spare));
  }
}
