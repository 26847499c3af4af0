import type { AggregateConstant, Constant, ConstantExpression } from '../../ir/constants.ts';
import { isCastOpcode } from '../../ir/opcodes.ts';
import { I1, I32, I8, withScalar, type Type } from '../../ir/types.ts';
import { spellFloat } from '../floats.ts';
import { numberLocals } from './numbering.ts';
import type { Speller } from './speller.ts';
import { inStructBraces } from './types.ts';

export function spellConstant(spell: Speller, constant: Constant): string {
  switch (constant.kind) {
    case 'int':
      return String(constant.type === I1 ? constant.value === 1n : constant.signed);
    case 'float':
      return spellFloat(constant.type.format, constant.bits, spell.isDxc);
    case 'undef':
    case 'poison':
      return spell.isDxc ? 'undef' : constant.kind;
    case 'zero':
      return constant.type.kind === 'pointer' ? 'null' : constant.type.kind === 'token' ? 'none' : 'zeroinitializer';
    case 'aggregate':
      return spellAggregate(spell, constant);
    case 'expression':
      return spellExpression(spell, constant);
    case 'blockaddress': {
      const { function: fn, block } = constant;
      // LLVM, too, leaves a pointer that is not null in place of the address of a block that has gone.
      if (!block.parent) return `inttoptr (i32 1 to ${spell.type(constant.type)})`;
      let label = spell.name(block.name);
      if (block.name === '') numberLocals(fn, (local, number) => local === block && (label = String(number)));
      return `blockaddress(${spell.global(fn)}, %${label})`;
    }
    default:
      return spell.global(constant);
  }
}

function spellAggregate(spell: Speller, { type, elements }: AggregateConstant): string {
  const [first] = elements;
  if (type.kind === 'struct') {
    const members = elements.map((element) => spell.typed(element));
    return inStructBraces(type, members);
  }
  if (type.kind === 'vector') {
    const isNumber = first.kind === 'int' || first.kind === 'float';
    const isSplat = spell.module.hasModernSpelling && isNumber && elements.every((element) => element === first);
    return isSplat ? `splat (${spell.typed(first)})` : `<${spell.typedList(elements)}>`;
  }
  if (first.type === I8 && elements.every((element) => element.kind === 'int')) {
    return `c${spell.string(elements.map(({ value }) => String.fromCharCode(Number(value))).join(''))}`;
  }
  return `[${spell.typedList(elements)}]`;
}

function spellExpression(spell: Speller, { opcode, type, operands, details }: ConstantExpression): string {
  if (opcode === 'dso_local_equivalent' || opcode === 'no_cfi') return `${opcode} ${spell.value(operands[0])}`;
  if (opcode === 'splat' || opcode === 'ptrauth') return `${opcode} (${spell.typedList(operands)})`;
  const { flags = 0, sourceType, predicate, indices = [], inRange } = details;
  const parts = operands.map((operand, index) => (index === inRange ? 'inrange ' : '') + spell.typed(operand));
  if (sourceType) parts.unshift(spell.type(sourceType));
  const rest = opcode === 'shufflevector' ? [spellMask(spell, type, indices)] : indices;
  const qualifier = predicate ? ` ${predicate}` : typeof inRange === 'string' ? ` inrange(${inRange})` : '';
  const target = isCastOpcode(opcode) ? ` to ${spell.type(type)}` : '';
  return `${opcode}${spell.flags(opcode, flags)}${qualifier} (${[...parts, ...rest].join(', ')}${target})`;
}

/** The mask of a `shufflevector` that gives `result`, with its type. */
export function spellMask(spell: Speller, result: Type, mask: readonly number[]): string {
  const type = spell.type(withScalar(result, I32));
  const anyLane = spell.module.dialect === 'opaque' ? 'poison' : 'undef';
  if (mask.every((lane) => lane === 0)) return `${type} zeroinitializer`;
  if (mask.every((lane) => lane < 0)) return `${type} ${anyLane}`;
  return `${type} <${mask.map((lane) => `i32 ${lane < 0 ? anyLane : lane}`).join(', ')}>`;
}
