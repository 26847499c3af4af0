/**
 * Vectors of 16-bit elements, two to a register. Each rule packs its operands and unpacks its result; where one feeds
 * another the two steps cancel, and the shift that unpacked is left dead. CDNA also works on two f32 at once, in a pair
 * of registers.
 */
import { isOp, type Instruction } from '../../../../ir/instruction.ts';
import { Flag } from '../../../../ir/opcodes.ts';
import { F32, type Type } from '../../../../ir/types.ts';
import type { Value } from '../../../../ir/value.ts';
import { opcodeNamed } from '../../isa/opcodes.ts';
import type { Modifiers } from '../../mir/instruction.ts';
import { immediate } from '../../mir/operand.ts';
import { selectWords } from '../emit/booleans.ts';
import { and, or, xor } from '../emit/word-ops.ts';
import { areScalar, wordsOf, type Word, type Words } from '../emit/words.ts';
import { isHeldInPairs, packWords, unpackWords, type Leaf } from '../leaves.ts';
import { inputsOf, type Selector } from '../selector.ts';
import { mayBeSignalling, suffixOf } from './floats.ts';

/** Gives nothing where working on single elements is better. */
type PackedRule = (s: Selector, inst: Instruction) => Words | undefined;

const SIGNS = 0x80008000;

function pairsOf(s: Selector, value: Value): Words {
  return packWords(s, s.leaves(value), value.type);
}

/** An inline constant would stand for one half only, so constants go in registers. */
function operate(s: Selector, name: string, operands: readonly Words[], modifiers?: Modifiers): Words {
  const [result] = opcodeNamed(name).defs;
  const width = result.kind === 'register' ? result.width : 1;
  const inRegisters = (words: Words): Word => s.tuple(words, areScalar(...words) ? 'sgpr' : 'vgpr');
  return operands[0].flatMap((_, at) =>
    at % width > 0
      ? []
      : wordsOf(
          s.op(
            name,
            operands.map((words) => inRegisters(words.slice(at, at + width))),
            modifiers,
          ),
        ),
  );
}

function direct(name: string, modifiers?: Modifiers): PackedRule {
  return (s, inst) =>
    operate(
      s,
      name,
      inputsOf(inst).map((input) => pairsOf(s, input)),
      modifiers,
    );
}

/** The scalar unit has no packed instructions, and uniform work is better left there. */
function integer(name: string, order?: 'reversed'): PackedRule {
  return (s, inst) => {
    const operands = inputsOf(inst).map((input) => pairsOf(s, input));
    if (areScalar(...operands.flat())) return undefined;
    return operate(s, name, order ? operands.reverse() : operands);
  };
}

function logic(combine: typeof and, constant?: number): PackedRule {
  return (s, inst) => {
    const [a, b] = inputsOf(inst).map((input) => pairsOf(s, input));
    return a.map((word, at) => combine(s, word, constant === undefined ? b[at] : immediate(constant)));
  };
}

function addOrSubtract(s: Selector, inst: Instruction): Words {
  const terms = inst.operands();
  const fuses = (term: Value): term is Instruction<'fmul'> =>
    isOp(term, 'fmul') &&
    term.hasOneUse &&
    term.block === inst.block &&
    [term, inst].every((each) => each.hasFlag(Flag.contract));
  const product = terms.find(fuses);
  const inputs = product ? [...product.operands(), terms[product === terms[0] ? 1 : 0]] : terms;
  const subtrahend = product === terms[1] ? 0 : inputs.length - 1;
  const negated = inst.opcode === 'fsub' ? inputs.map((_, at) => at === subtrahend) : undefined;
  return operate(
    s,
    `v_pk_${product ? 'fma' : 'add'}_${suffixOf(s, inst)}`,
    inputs.map((input) => pairsOf(s, input)),
    { negated },
  );
}

function extreme(name: string): PackedRule {
  return (s, inst) => {
    const quiet = (input: Value): Words => {
      const words = pairsOf(s, input);
      return mayBeSignalling(s, inst, input) ? operate(s, 'v_pk_max_f16', [words, words]) : words;
    };
    return operate(s, name, inputsOf(inst).map(quiet));
  };
}

function select(s: Selector, inst: Instruction): Words | undefined {
  const [condition, a, b] = inst.operands();
  return condition.type.kind === 'vector' ? undefined : selectWords(s, s.bool(condition), pairsOf(s, a), pairsOf(s, b));
}

const RULES: Partial<Record<string, PackedRule>> = {
  add: integer('v_pk_add_u16'),
  sub: integer('v_pk_sub_u16'),
  mul: integer('v_pk_mul_lo_u16'),
  shl: integer('v_pk_lshlrev_b16', 'reversed'),
  lshr: integer('v_pk_lshrrev_b16', 'reversed'),
  ashr: integer('v_pk_ashrrev_i16', 'reversed'),
  and: logic(and),
  or: logic(or),
  xor: logic(xor),
  select,
  fadd: addOrSubtract,
  fsub: addOrSubtract,
  fmul: direct('v_pk_mul_f16'),
  fneg: logic(xor, SIGNS),
  'llvm.fabs': logic(and, ~SIGNS),
  'llvm.fma': direct('v_pk_fma_f16'),
  'llvm.fmuladd': direct('v_pk_fma_f16'),
  'llvm.minnum': extreme('v_pk_min_f16'),
  'llvm.maxnum': extreme('v_pk_max_f16'),
  'llvm.smin': integer('v_pk_min_i16'),
  'llvm.smax': integer('v_pk_max_i16'),
  'llvm.umin': integer('v_pk_min_u16'),
  'llvm.umax': integer('v_pk_max_u16'),
  'llvm.sadd.sat': direct('v_pk_add_i16', { clamp: true }),
  'llvm.ssub.sat': direct('v_pk_sub_i16', { clamp: true }),
  'llvm.uadd.sat': direct('v_pk_add_u16', { clamp: true }),
  'llvm.usub.sat': direct('v_pk_sub_u16', { clamp: true }),
};

const SINGLE_RULES: Partial<Record<string, PackedRule>> = {
  fadd: addOrSubtract,
  fsub: addOrSubtract,
  fmul: direct('v_pk_mul_f32'),
  'llvm.fma': direct('v_pk_fma_f32'),
  'llvm.fmuladd': direct('v_pk_fma_f32'),
};

function hasSinglePairs(s: Selector, type: Type): boolean {
  return type.kind === 'vector' && type.element === F32 && type.length % 2 === 0 && s.has('v_pk_add_f32');
}

/** `name` is as for `findRule`, whose rule applies if this gives nothing. */
export function selectInPairs(s: Selector, name: string, inst: Instruction): Leaf[] | undefined {
  const rules = isHeldInPairs(inst.type, s.subtarget) ? RULES : hasSinglePairs(s, inst.type) ? SINGLE_RULES : undefined;
  const words = rules?.[name]?.(s, inst);
  return words && unpackWords(s, words, inst.type);
}
