/** Turns operands into the sources and destinations of the ALU's datapath. */
import { numberToFloat } from '../../../compiler/support/float.ts';
import { fitsSigned, fitsUnsigned } from '../../../compiler/support/integer.ts';
import { WHOLE_WORD, type Destination, type Field, type Part, type Source } from '../alu/datapath.ts';
import { widthOf, type Operation, type ValueType } from '../alu/operation.ts';
import type { Operand, RegisterOperand } from '../assembly/operands.ts';
import { refuse } from '../faults.ts';
import { INDEX_DESTINATION, INDEX_SOURCE } from '../instruction.ts';
import { NULL, isVector, type Half, type RegisterRange } from '../registers.ts';
import { asRegister, type OperandReader } from './reader.ts';

export const HALVES: readonly [Field, Field] = [
  { offset: 0, width: 16 },
  { offset: 16, width: 16 },
];

const PLAIN: Source = {
  kind: 'register',
  register: NULL,
  constant: [0, 0],
  isPair: false,
  field: WHOLE_WORD,
  signExtend: false,
  clear: 0,
  flip: 0,
};

export const LANE_NUMBER: Source = { ...PLAIN, kind: 'lane' };

/** The half of a register that holds a field, if only one does. */
export function halfOf({ offset, width }: Field): Half | undefined {
  return width === 32 ? undefined : offset < 16 ? 0 : 1;
}

export function wordsOf(type: ValueType): number {
  return widthOf(type) === 64 ? 2 : 1;
}

export function implicitRegister({ first, count }: RegisterRange): RegisterOperand {
  return { kind: 'register', text: 'the implicit operand', first, count };
}

export function maskSource(reader: OperandReader, range: RegisterRange): Source {
  reader.read(range);
  return { ...PLAIN, kind: 'mask', register: range.first };
}

/** Without a `field`, a 16-bit value is in the low half unless the operand says `.h`. */
export function valueSource(reader: OperandReader, operand: Operand, type: ValueType, field?: Field): Source {
  const width = widthOf(type);
  const sign = width === 16 ? 0x8000 : 1 << 31;
  const half = operand.kind === 'register' ? operand.half : undefined;
  const source: Source = {
    ...PLAIN,
    isPair: width === 64,
    field: half === undefined ? (field ?? (width === 16 ? HALVES[0] : WHOLE_WORD)) : HALVES[half],
    signExtend: operand.signExtend ?? false,
    clear: operand.absolute ? sign : 0,
    flip: operand.negate ? sign : 0,
  };
  if (operand.kind !== 'register') {
    const bits = constantBits(operand, type);
    return {
      ...source,
      kind: 'constant',
      constant: [Number(BigInt.asIntN(32, bits)), Number(BigInt.asIntN(32, bits >> 32n))],
    };
  }
  reader.read(asRegister(operand, isVector(operand.first) ? 'vector' : 'scalar', wordsOf(type)), halfOf(source.field));
  return { ...source, register: operand.first };
}

function isLiteral(operand: Operand): boolean {
  return operand.kind === 'integer' && (operand.value < -16n || operand.value > 64n);
}

/** 1/(2π) is printed with a float's digits, and stands for the nearest value of the operand's own type. */
const INVERSE_TWO_PI = 0.15915494;

function constantBits(operand: Exclude<Operand, RegisterOperand>, type: ValueType): bigint {
  const width = widthOf(type);
  if (operand.kind === 'float') {
    if (width === 64 && operand.value === INVERSE_TWO_PI) return 0x3fc45f306dc9c882n;
    return numberToFloat(width === 16 ? 'half' : width === 32 ? 'float' : 'double', operand.value);
  }
  const { value } = operand;
  const fitsWord = fitsSigned(32, value) || fitsUnsigned(32, value);
  if (width < 64) return fitsWord ? value : refuse(`${operand.text} does not fit in 32 bits`);
  if (!fitsWord || !isLiteral(operand)) return value;
  // A literal has 32 bits. They are the high half of a double, and are extended for an integer.
  if (type === 'f64') return value << 32n;
  return type === 'i64' ? BigInt.asIntN(32, value) : BigInt.asUintN(32, value);
}

export function destinationOf(
  reader: OperandReader,
  range: RegisterRange,
  field: Field = WHOLE_WORD,
  rest: Destination['rest'] = 'zero',
): Destination {
  reader.write(range, rest === 'preserve' ? halfOf(field) : undefined);
  return { register: range.first, isPair: range.count === 2, field, rest };
}

/** Gives every part the same shape, which keeps the datapath's property accesses fast. */
export function createPart(
  operation: Operation,
  sources: readonly Source[],
  destination: Destination | undefined,
  extras: Partial<Part> = {},
): Part {
  return {
    operation,
    sources,
    destination,
    flags: extras.flags ?? [],
    clamp: (extras.clamp ?? false) || (operation.saturates ?? false),
    outputScale: extras.outputScale ?? 1,
    shuffle: extras.shuffle,
  };
}

/** The position of the source that an accumulating operation takes from its destination, or -1. */
export function accumulatorPosition({ accumulates, sources }: Operation): number {
  return accumulates ? sources.findLastIndex((type) => type !== 'bit') : -1;
}

/** The operands that M0 displaces in a `movrel` instruction. */
export function indexedOperands(mnemonic: string): number | undefined {
  const [, source, destination] = /^._movrel(s?)(d?)_/.exec(mnemonic) ?? [];
  return (source ? INDEX_SOURCE : 0) | (destination ? INDEX_DESTINATION : 0) || undefined;
}
