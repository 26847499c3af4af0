import {
  arrayType,
  floatType,
  functionType,
  intType,
  LABEL,
  METADATA,
  pointerType,
  MAX_VECTOR_LENGTH,
  PTR,
  VECTOR_TOO_LONG,
  simpleType,
  structType,
  targetType,
  vectorType,
  VOID,
  type Type,
} from '../../ir/types.ts';
import { printType } from '../print/types.ts';
import { assumeFields } from './assumed-types.ts';
import { suggestKey, MAX_NESTING } from './reader.ts';
import type { ParseState } from './state.ts';

const MAX_INTEGER_BITS = 2 ** 23;
const MAX_ADDRESS_SPACE = 2 ** 24 - 1;

const TYPE_WORDS: ReadonlyMap<string, Type> = new Map<string, Type>([
  ['ptr', PTR],
  ...[1, 8, 16, 32, 64].map((bits) => [`i${bits}`, intType(bits)] as const),
  ...(['half', 'bfloat', 'float', 'double', 'x86_fp80', 'fp128', 'ppc_fp128'] as const).map(
    (format) => [format, floatType(format)] as const,
  ),
  ...(['void', 'label', 'metadata', 'token', 'x86_mmx', 'x86_amx'] as const).map(
    (kind) => [kind, simpleType(kind)] as const,
  ),
]);

export function isTypeWord(word: string): boolean {
  return TYPE_WORDS.has(word) || word === 'target' || /^i\d+$/.test(word);
}

export function atType(input: ParseState): boolean {
  return input.at('word') ? isTypeWord(input.text) : input.atLocal || input.at('[') || input.at('<') || input.at('{');
}

/** Any type, even `void`. */
export function parseResultType(input: ParseState): Type {
  let type = input.at('word') ? parseTypeWord(input) : withinDepth(input, parseCompositeType(input));
  for (;;) {
    if (input.at('*') || input.atWord('addrspace')) type = withinDepth(input, parsePointerSuffix(input, type));
    else if (input.at('(')) type = withinDepth(input, parseFunctionSuffix(input, type));
    else return type;
  }
}

function partsOf(type: Type): readonly Type[] {
  if (type.kind === 'function') return [type.result, ...type.parameters];
  if (type.kind === 'struct') return type.name === undefined ? type.fields : [];
  if (type.kind === 'pointer') return type.pointee ? [type.pointee] : [];
  return type.kind === 'target' ? type.types : 'element' in type ? [type.element] : [];
}

/** Suffixes and aliases deepen a type without the parser recursing, so depth is counted on the type itself. */
function withinDepth(input: ParseState, type: Type): Type {
  const { typeDepths } = input;
  if (typeDepths.has(type)) return type;
  const depth = partsOf(type).reduce((deepest, part) => Math.max(deepest, 1 + (typeDepths.get(part) ?? 0)), 0);
  if (depth > MAX_NESTING) input.failTooDeep();
  typeDepths.set(type, depth);
  return type;
}

export function parseType(input: ParseState): Type {
  const { line, column } = input;
  const type = parseResultType(input);
  if (type === VOID) input.fail("only a function's result can be void", input.spanFrom(line, column));
  return type;
}

function parseTypeWord(input: ParseState): Type {
  const type = TYPE_WORDS.get(input.text);
  if (type) {
    input.next();
    return type === PTR && input.atWord('addrspace') ? pointerType(parseAddressSpace(input)) : type;
  }
  if (input.acceptWord('target')) {
    const target = input.nested(() => parseTargetType(input));
    return withinDepth(input, target);
  }
  if (!isTypeWord(input.text)) input.expected('a type', suggestKey('', input.text, TYPE_WORDS.keys()));
  const bits = Number(input.text.slice(1));
  if (bits < 1 || bits > MAX_INTEGER_BITS) input.fail(`an integer type has from 1 to ${MAX_INTEGER_BITS} bits`);
  input.next();
  return intType(bits);
}

function parseCompositeType(input: ParseState): Type {
  if (input.atLocal) {
    const isValue = !input.types.items.has(input.key) && input.locals?.find(input.key) !== undefined;
    if (isValue && !input.lookAhead(() => input.atLocal || input.at('*')))
      input.fail(`write the type of '${input.spelling}' before it`);
    const type = input.types.mention(input.key, input);
    assumeFields(input, type);
    input.next();
    return type;
  }
  return input.nested(() => {
    const body = parseStructBody(input);
    if (body) return structType(body.fields, body.packed);
    if (input.accept('[')) return parseArrayType(input);
    return input.accept('<') ? parseVectorType(input) : input.expected('a type');
  });
}

/** `{ … }` or `<{ … }>`, if that is what comes next. */
export function parseStructBody(input: ParseState): { fields: Type[]; packed: boolean } | undefined {
  const packed = input.at('<') && input.lookAhead(() => input.at('{'));
  if (packed) input.next();
  if (!input.accept('{')) return undefined;
  const fields = input.list('}', () => parseMemberType(input));
  if (packed) input.expect('>');
  return { fields, packed };
}

function parseMemberType(input: ParseState): Type {
  const span = input.span();
  const type = parseType(input);
  if (type === LABEL || type === METADATA || type.kind === 'function') {
    input.fail(`an array or struct cannot hold ${printType(type)}`, span);
  }
  return type;
}

function parseArrayType(input: ParseState): Type {
  const length = input.expectCount("an array's length", Number.MAX_SAFE_INTEGER);
  input.expectWord('x');
  const element = parseMemberType(input);
  input.expect(']');
  return arrayType(element, length);
}

function parseVectorType(input: ParseState): Type {
  const scalable = input.acceptWord('vscale');
  if (scalable) input.expectWord('x');
  const span = input.span();
  const length = input.expectCount("a vector's length");
  if (length > MAX_VECTOR_LENGTH) input.failPastLimit(VECTOR_TOO_LONG, span);
  if (length === 0) input.fail('a vector needs at least one element', span);
  input.expectWord('x');
  const element = parseType(input);
  if (!['int', 'float', 'pointer', 'target'].includes(element.kind)) {
    input.fail(`a vector holds integers, floats or pointers, not ${printType(element)}`, span);
  }
  if (element.kind === 'int' && length * element.bits > MAX_INTEGER_BITS) {
    input.failPastLimit(`a vector may have at most ${MAX_INTEGER_BITS} bits, which is the limit of Reconverge`, span);
  }
  input.expect('>');
  return vectorType(element, length, scalable);
}

function parseTargetType(input: ParseState): Type {
  input.expect('(');
  const name = input.expectString();
  const types: Type[] = [];
  const integers: number[] = [];
  while (input.accept(',')) {
    if (input.at('integer') || integers.length > 0) integers.push(input.expectCount('a number'));
    else types.push(parseResultType(input));
  }
  input.expect(')');
  return targetType(name, types, integers);
}

function parsePointerSuffix(input: ParseState, pointee: Type): Type {
  const addressSpace = parseAddressSpace(input);
  if (pointee === VOID || pointee === LABEL) input.fail(`there is no ${pointee.kind}*; write ptr or i8*`);
  input.expect('*');
  return input.module.pointerTo(pointee, addressSpace);
}

function parseFunctionSuffix(input: ParseState, result: Type): Type {
  input.expect('(');
  const parameters: Type[] = [];
  let variadic = false;
  input.nested(() =>
    input.list(')', () => {
      if (variadic) input.expected("')' after '...'");
      variadic = input.accept('...');
      if (!variadic) parameters.push(parseType(input));
    }),
  );
  return functionType(result, parameters, variadic);
}

/** `addrspace(N)`, if it comes next. */
export function parseAddressSpace(input: ParseState, otherwise = 0): number {
  if (!input.acceptWord('addrspace')) return otherwise;
  input.expect('(');
  const isSymbolic = input.at('string') && /^[AGP]$/.test(input.text);
  const addressSpace = isSymbolic
    ? input.module.declaredAddressSpace(input.take())
    : input.expectCount('an address space', MAX_ADDRESS_SPACE);
  input.expect(')');
  return addressSpace;
}

/** The number after `align`. */
export function parseAlignment(input: ParseState): number {
  const span = input.span();
  const align = input.expectCount('an alignment', 2 ** 32);
  if (!Number.isInteger(Math.log2(align))) input.fail(`an alignment is a power of two, and ${align} is not`, span);
  return align;
}
