import {
  aggregateConstant,
  BlockAddress,
  boolConstant,
  constantExpression,
  floatConstant,
  intConstant,
  poisonConstant,
  splatConstant,
  undefConstant,
  zeroConstant,
  type Constant,
  type ExpressionDetails,
} from '../../ir/constants.ts';
import { FLOAT_PREDICATES, INT_PREDICATES, OPCODES, type Opcode } from '../../ir/opcodes.ts';
import {
  I1,
  I8,
  LABEL,
  memberCount,
  memberType,
  METADATA,
  scalarOf,
  TOKEN,
  withScalar,
  type Type,
} from '../../ir/types.ts';
import type { Span } from '../../support/diagnostics.ts';
import { readFloat } from '../floats.ts';
import type { TokenKind } from '../lexer.ts';
import { printType } from '../print/types.ts';
import { TYPE_FROM_USE } from './local-scope.ts';
import { extractedType, gepType, parseFlags, parseIndices, shuffleOf } from './operation.ts';
import { suggestKey } from './reader.ts';
import { resolveGlobal } from './references.ts';
import type { ParseState } from './state.ts';
import { parseType } from './types.ts';

const CONSTANT_WORDS = ['true', 'false', 'null', 'none', 'undef', 'poison', 'zeroinitializer'];

export function parseTypedConstant(input: ParseState): Constant {
  return parseConstant(input, parseType(input));
}

export function parseConstant(input: ParseState, type: Type): Constant {
  if (input.at('integer') || input.at('float')) return parseLiteral(input, type);
  if (type === LABEL || type === METADATA || type.kind === 'function') {
    input.fail(`no constant has type ${printType(type)}`);
  }
  if (input.atGlobal) {
    const global = resolveGlobal(input, { key: input.key, type, span: input.span() });
    input.next();
    return global;
  }
  if (input.atLocal) input.fail(`'${input.spelling}' is not a constant, and only constants can stand here`);
  return parseKeywordConstant(input, type) ?? input.nested(() => parseCompound(input, type));
}

function failMismatch(input: ParseState, what: string, type: Type, hint = ''): never {
  input.fail(`${what}, but ${printType(type)} is expected here${hint}`);
}

function parseLiteral(input: ParseState, type: Type): Constant {
  let literals = input.literals.get(type);
  if (!literals) input.literals.set(type, (literals = new Map<string, Constant>()));
  let constant = literals.get(input.text);
  if (!constant)
    literals.set(input.text, (constant = input.at('float') ? floatLiteral(input, type) : intLiteral(input, type)));
  input.next();
  return constant;
}

function intLiteral(input: ParseState, type: Type): Constant {
  const { text } = input;
  if (type.kind === 'int') return intConstant(type, BigInt(text));
  const hints: Partial<Record<Type['kind'], string>> = {
    float: `; write ${text}.0`,
    pointer: '; write null or use inttoptr',
    vector: '; write each element, or zeroinitializer',
  };
  failMismatch(input, `${text} is an integer`, type, hints[type.kind]);
}

function floatLiteral(input: ParseState, type: Type): Constant {
  const { text } = input;
  if (type.kind !== 'float') {
    const hint = type.kind === 'int' && text.startsWith('0x') ? `; a hexadecimal integer is written u${text}` : '';
    failMismatch(input, `${text} is a floating-point number`, type, hint);
  }
  const bits = readFloat(type.format, text);
  if (typeof bits === 'string') input.fail(`${type.format} cannot hold ${text}: ${bits}`);
  return floatConstant(type, bits);
}

function parseKeywordConstant(input: ParseState, type: Type): Constant | undefined {
  const constant = input.at('word') ? keywordConstant(input, type) : undefined;
  if (constant) input.next();
  return constant;
}

function keywordConstant(input: ParseState, type: Type): Constant | undefined {
  const { text } = input;
  switch (text) {
    case 'undef':
      return undefConstant(type);
    case 'poison':
      return poisonConstant(type);
    case 'zeroinitializer':
      return zeroConstant(type);
    case 'null':
      return type.kind === 'pointer' ? zeroConstant(type) : failMismatch(input, 'null is a pointer', type);
    case 'none':
      return type === TOKEN ? zeroConstant(type) : failMismatch(input, 'none is a token', type);
    case 'true':
    case 'false':
      return type === I1 ? boolConstant(text === 'true') : failMismatch(input, `${text} is i1`, type);
  }
  if (!/^[us]0x[\dA-Fa-f]+$/.test(text)) return undefined;
  if (type.kind !== 'int') failMismatch(input, `${text} is an integer`, type);
  // A signed literal is only as wide as its highest set bit, which is therefore its sign.
  const bits = BigInt(text.slice(1));
  return intConstant(type, text.startsWith('s') ? BigInt.asIntN(bits.toString(2).length, bits) : bits);
}

function parseCompound(input: ParseState, type: Type): Constant {
  if (!input.at('word')) return parseAggregate(input, type);
  const span = input.span();
  if (atExpression(input)) return checkType(input, parseExpression(input), type, span);
  switch (input.text) {
    case 'c':
      return parseString(input, type);
    case 'splat':
      return parseSplat(input, type);
    case 'blockaddress':
      return parseBlockAddress(input, type);
    case 'dso_local_equivalent':
    case 'no_cfi':
      return constantExpression(input.take() as 'no_cfi' | 'dso_local_equivalent', type, [parseConstant(input, type)]);
    case 'ptrauth':
      input.next();
      input.expect('(');
      return constantExpression('ptrauth', type, parseOperands(input));
    default:
      return input.expected('a value', suggestKey('', input.text, CONSTANT_WORDS) || '; names start with % or @');
  }
}

export function checkType(input: ParseState, constant: Constant, type: Type, span: Span): Constant {
  if (constant.type === type) return constant;
  if (constant.kind === 'expression' && constant.type === TYPE_FROM_USE) {
    return constantExpression(constant.opcode, type, constant.operands, constant.details);
  }
  input.fail(`this constant is ${printType(constant.type)}, but ${printType(type)} is expected here`, span);
}

function parseString(input: ParseState, type: Type): Constant {
  input.next();
  if (!input.at('string')) input.expected('a string in quotes');
  const { text } = input;
  if (type.kind !== 'array' || type.element !== I8 || type.length !== text.length) {
    failMismatch(input, `this string is [${text.length} x i8]`, type);
  }
  input.next();
  const bytes: Constant[] = [];
  const byteConstant = (byte: number): Constant => (bytes[byte] ??= intConstant(I8, byte));
  const elements = Array.from(text, (character) => byteConstant(character.charCodeAt(0)));
  return aggregateConstant(type, elements);
}

function parseSplat(input: ParseState, type: Type): Constant {
  if (type.kind !== 'vector') failMismatch(input, 'a splat is a vector', type);
  input.module.hasModernSpelling = true;
  input.next();
  input.expect('(');
  const span = input.span();
  const element = checkType(input, parseTypedConstant(input), type.element, span);
  input.expect(')');
  return splatConstant(type, element);
}

function brackets(type: Type): readonly TokenKind[] | undefined {
  if (type.kind === 'struct') return type.packed ? ['<', '{', '}', '>'] : ['{', '}'];
  return type.kind === 'array' ? ['[', ']'] : type.kind === 'vector' && !type.scalable ? ['<', '>'] : undefined;
}

function parseAggregate(input: ParseState, type: Type): Constant {
  const span = input.span();
  const marks = brackets(type);
  if (!marks || !input.at(marks[0])) input.expected(`a value of type ${printType(type)}`);
  const middle = marks.length / 2;
  for (const open of marks.slice(0, middle)) input.expect(open);
  let index = 0;
  const elements = input.list(marks[middle], () => {
    const place = input.span();
    const element = parseTypedConstant(input);
    return checkType(input, element, memberType(type, index++) ?? element.type, place);
  });
  for (const close of marks.slice(middle + 1)) input.expect(close);
  if (elements.length !== memberCount(type)) {
    input.fail(`${printType(type)} has ${memberCount(type)} members, but this constant has ${elements.length}`, span);
  }
  if (type.kind !== 'array' || type.length > 0) return aggregateConstant(type, elements);
  return input.module.hasModernSpelling ? poisonConstant(type) : undefConstant(type);
}

function parseBlockAddress(input: ParseState, type: Type): Constant {
  input.next();
  input.expect('(');
  if (!input.atGlobal) input.expected("a function's name");
  const [fn, span] = [input.globals.get(input.key), input.span()];
  input.next();
  input.expect(',');
  if (!input.atLocal) input.expected("a block's name");
  let address: Constant = undefConstant(type);
  if (input.isFirstPass) input.noteUnknown();
  else {
    if (fn?.kind !== 'function') input.fail('a block address needs a function that this module defines', span);
    const block = input.scopeOf(fn).useBlock(input.key);
    address = checkType(input, (block.address ??= new BlockAddress(type, fn, block)), type, span);
  }
  input.next();
  input.expect(')');
  return address;
}

const OTHER_EXPRESSIONS: ReadonlySet<string> = new Set<Opcode>([
  'getelementptr',
  'fneg',
  'icmp',
  'fcmp',
  'select',
  'extractelement',
  'insertelement',
  'shufflevector',
  'extractvalue',
  'insertvalue',
]);

export function atExpression(input: ParseState): boolean {
  if (!input.at('word')) return false;
  const opcodeClass = OPCODES[input.text as Opcode];
  return opcodeClass === 'cast' || opcodeClass === 'binary' || OTHER_EXPRESSIONS.has(input.text);
}

function parseOperands(input: ParseState, count?: number): Constant[] {
  const span = input.span();
  const operands = input.list(')', () => parseTypedConstant(input));
  if (count === undefined ? operands.length === 0 : operands.length !== count) {
    input.fail(`expected ${count ?? 'some'} operands, but found ${operands.length}`, span);
  }
  return operands;
}

/** A constant expression of any LLVM release. It tells its own type, and the verifier checks its operands'. */
export function parseExpression(input: ParseState): Constant {
  const span = input.span();
  const opcode = input.take() as Opcode;
  const flags = parseFlags(input, opcode);
  if (opcode === 'getelementptr') return parseGepExpression(input, flags, span);
  const make = (type: Type, operands: Constant[], details: ExpressionDetails = {}): Constant =>
    constantExpression(opcode, type, operands, { flags, ...details });

  if (opcode === 'icmp' || opcode === 'fcmp') {
    const predicate = input.expectOneOf(opcode === 'icmp' ? INT_PREDICATES : FLOAT_PREDICATES, 'a predicate');
    input.expect('(');
    const operands = parseOperands(input, 2);
    return make(withScalar(operands[0].type, I1), operands, { predicate });
  }
  input.expect('(');
  if (OPCODES[opcode] === 'cast') {
    const operand = parseTypedConstant(input);
    input.expectWord('to');
    const type = parseType(input);
    input.expect(')');
    return make(type, [operand]);
  }
  if (opcode === 'extractvalue' || opcode === 'insertvalue') {
    const operands = [parseTypedConstant(input)];
    if (opcode === 'insertvalue') {
      input.expect(',');
      operands.push(parseTypedConstant(input));
    }
    const indices = parseIndices(input);
    input.expect(')');
    const { type } = operands[0];
    return make(opcode === 'insertvalue' ? type : extractedType(input, type, indices, span), operands, { indices });
  }
  const isTernary = opcode === 'select' || opcode === 'insertelement' || opcode === 'shufflevector';
  const operands = parseOperands(input, isTernary ? 3 : opcode === 'fneg' ? 1 : 2);
  if (opcode === 'shufflevector') {
    const { type, lanes } = shuffleOf(input, operands[0], operands[2], span);
    return make(type, operands.slice(0, 2), { indices: lanes });
  }
  const { type } = operands[opcode === 'select' ? 1 : 0];
  return make(opcode === 'extractelement' ? scalarOf(type) : type, operands);
}

function parseGepExpression(input: ParseState, flags: number, span: Span): Constant {
  let inRange: ExpressionDetails['inRange'];
  if (input.acceptWord('inrange')) {
    input.expect('(');
    inRange = input.list(')', () => input.expect('integer', 'an offset')).join(', ');
  }
  input.expect('(');
  const sourceType = parseType(input);
  const operands: Constant[] = [];
  do {
    input.expect(',');
    if (input.acceptWord('inrange')) inRange = operands.length;
    operands.push(parseTypedConstant(input));
  } while (!input.accept(')'));
  const type = gepType(input, sourceType, operands, span);
  return constantExpression('getelementptr', type, operands, { flags, sourceType, inRange });
}
