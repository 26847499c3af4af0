/**
 * Inline assembly becomes one pseudo-instruction, whose operands the allocator places as the constraints ask. The text
 * is not assembled. As in LLVM, its inputs are waited for, and waiting for its own memory accesses is up to its author.
 */
import type { InlineAsm } from '../../../../ir/inline-asm.ts';
import type { Instruction } from '../../../../ir/instruction.ts';
import { I1, type Type } from '../../../../ir/types.ts';
import type { Value } from '../../../../ir/value.ts';
import type { Bank } from '../../isa/opcode.ts';
import { tupleAlignment, VCC_INDEX, VGPR_COUNT } from '../../isa/registers.ts';
import { bankOf, overlaps, physicalTuple, type Tuple } from '../../mir/operand.ts';
import { wordCount, wordsOf } from '../emit/words.ts';
import { packWords, unpackWords, type Leaf } from '../leaves.ts';
import { inputsOf, type Selector } from '../selector.ts';
import { parseConstraints, type Constraint } from './constraints.ts';
import { parseTemplate, surveyInstructions, type TemplateOperand } from './template.ts';

/** The widths of tuple that the assembler knows. */
const WIDTHS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 16, 32];

export function selectInlineAsm(s: Selector, inst: Instruction, asm: InlineAsm): Leaf[] {
  const constraints = parseConstraints(asm.constraints);
  const [outputs, inputs, clobbers] = (['output', 'input', 'clobber'] as const).map((role) =>
    constraints.filter((constraint) => constraint.role === role),
  );
  const types = inst.type.kind === 'struct' ? inst.type.fields : inst.type.kind === 'void' ? [] : [inst.type];
  const values = inputsOf(inst);
  for (const output of outputs) bankFor(s, output);
  if (outputs.length !== types.length || inputs.length !== values.length)
    s.refuse('the constraints of this inline assembly do not match its type');

  const results = outputs.map((output, at) => s.fn.createTuple(bankFor(s, output), widthOf(s, types[at])));
  const fixedResults = outputs.map((output, at) => fixedPlace(s, output, results[at].registers.length));
  const clobbered = clobbers
    .flatMap((clobber) => clobberedBy(s, clobber))
    .filter((register) => !fixedResults.some((place) => place && overlaps(place, register)));
  const defs = [...results, ...clobbered];
  const places: (Tuple | number | undefined)[] = [...fixedResults, ...clobbered.map(() => undefined)];
  const uses: Tuple[] = [];
  const operands = inputs.map((input, at): TemplateOperand => {
    const value = values[at];
    const constant = input.takesConstant ? constantOf(value) : undefined;
    if (constant !== undefined) return { constant };
    const width = widthOf(s, value.type);
    const partner = input.tiedTo === undefined ? undefined : results.at(input.tiedTo);
    if (partner && partner.registers.length !== width)
      s.refuse('an input and the output that it is tied to differ in size');
    const bank = partner ? bankOf(partner) : bankFor(s, input);
    uses.push(s.tuple(packWords(s, s.leaves(value), value.type), bank));
    return places.push(partner ? input.tiedTo : fixedPlace(s, input, width)) - 1;
  });

  const names = clobbers.map(({ text }) => text.slice('~{'.length, -1));
  const template = parseTemplate(s, asm.text, [...results.keys(), ...operands, ...names]);
  const writesEarly = clobbered.length > 0 || outputs.some(({ isEarlyClobber }) => isEarlyClobber);
  s.append('inline_asm', defs, uses, { asm: { template, places, writesEarly, ...surveyInstructions(asm.text) } });
  return results.flatMap((result, at) => {
    const words = wordsOf(result).map((word) => (bankOf(word) === 'agpr' ? s.copy('vgpr', word) : word));
    return unpackWords(s, words, types[at]);
  });
}

function constantOf(value: Value): bigint | undefined {
  if (value.kind === 'int') return value.type === I1 ? value.value : value.signed;
  return value.kind === 'float' ? value.bits : undefined;
}

function bankFor(s: Selector, { bank, text, takesConstant }: Constraint): Bank {
  if (!bank && takesConstant) s.refuse(`the constraint '${text}' needs a number that is known at compile time`);
  if (!bank) s.refuse(`Reconverge cannot compile the constraint '${text}'`);
  if (bank === 'agpr' && !s.subtarget.hasAgprs) s.refuse(`${s.subtarget.cpu} has no AGPRs`);
  return bank;
}

function widthOf(s: Selector, type: Type): number {
  const width = wordCount(s.layout.sizeInBits(type));
  if (type === I1 || !WIDTHS.includes(width))
    s.refuse('no register or tuple has the size of this operand of inline assembly');
  return width;
}

function exists(s: Selector, bank: Bank, first: number, width: number): boolean {
  if (bank === 'sgpr') return first >= VCC_INDEX || first + width <= s.subtarget.addressableSgprs;
  return first + width <= VGPR_COUNT && (bank === 'vgpr' || s.subtarget.hasAgprs);
}

function fixedPlace(s: Selector, { named, text }: Constraint, width: number): Tuple | undefined {
  if (!named) return undefined;
  const { bank, first, count = width } = named;
  if (count !== width || first % tupleAlignment(bank, width, s.subtarget) !== 0 || !exists(s, bank, first, width))
    s.refuse(`on ${s.subtarget.cpu}, a value of ${32 * width} bits cannot be in '${text}'`);
  return physicalTuple(bank, first, width);
}

/** No value of ours is in a register that the processor lacks, or in one such as EXEC. SCC is always given up. */
function clobberedBy(s: Selector, { named }: Constraint): Tuple[] {
  if (!named) return [];
  const { bank, first, count = 1 } = named;
  return wordsOf(physicalTuple(bank, first, Math.min(count, VGPR_COUNT))).filter((_, at) =>
    exists(s, bank, first + at, 1),
  );
}
