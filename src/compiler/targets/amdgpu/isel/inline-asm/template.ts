/** The text of inline assembly: where its operands go, and what little we need to know of its instructions. */
import type { Unit } from '../../isa/opcode.ts';
import type { InlineCode } from '../../mir/instruction.ts';
import type { Emitter } from '../emit/emitter.ts';

/** An operand is a position among the machine instruction's, a register's name, or a constant that is spelled out. */
export type TemplateOperand = number | string | { readonly constant: bigint };

const REFERENCE = /\$(\$|\d+|\{[^}]*\}|)/;
const ESCAPES = new Map([
  ['$', '$'],
  ['{:comment}', ';'],
  ['{:private}', '.L'],
]);

export function parseTemplate(e: Emitter, text: string, operands: readonly TemplateOperand[]): InlineCode['template'] {
  return text.split(REFERENCE).map((piece, at) => {
    if (at % 2 === 0) return piece;
    if (piece === '{:uid}') return String(e.from.id);
    const [, number, modifier] = /^\{?(\d+)(?::([crn]))?\}?$/.exec(piece) ?? [];
    const operand = ESCAPES.get(piece) ?? (number === undefined ? undefined : operands.at(Number(number)));
    if (operand === undefined) e.refuse(`$${piece} is no operand of this inline assembly`);
    if (typeof operand !== 'object') return operand;
    const value = modifier === 'n' ? -operand.constant : operand.constant;
    const isDecimal = value <= 64n || modifier === 'c' || modifier === 'n';
    return isDecimal ? String(value) : `0x${value.toString(16)}`;
  });
}

/** The user may write any instruction in any of its spellings, so these go by the name alone. */
const UNITS: readonly (readonly [RegExp, Unit])[] = [
  [/^v_/, 'valu'],
  [/^s_(buffer_|scratch_)?(load|store|atomic)/, 'smem'],
  [/^s_/, 'salu'],
  [/^ds_/, 'lds'],
  [/^(t?buffer|global|flat|scratch|image)_/, 'vmem'],
];
const TRANSCENDENTAL = /^v_(rcp|rsq|sqrt|exp|log|sin|cos)_/;

export function surveyInstructions(text: string): Pick<InlineCode, 'units' | 'hasTranscendental'> {
  const statements = text
    .split('\n')
    .map((line) =>
      line
        .replace(/(;|\/\/|\$\{:comment\}).*/, '')
        .replace(/^\s*\S+:(\s|$)/, '')
        .trim(),
    )
    .filter(Boolean);
  return {
    units: statements.map((statement) => UNITS.find(([pattern]) => pattern.test(statement))?.[1] ?? 'control'),
    hasTranscendental: statements.some((statement) => TRANSCENDENTAL.test(statement)),
  };
}
