import { NO_ATTRIBUTES, type AttributeSet } from '../../ir/attributes.ts';
import { InlineAsm } from '../../ir/inline-asm.ts';
import { Instruction } from '../../ir/instruction.ts';
import type { CallData, CallOpcode } from '../../ir/opcodes.ts';
import { functionType, type FunctionType, type Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import type { Span } from '../../support/diagnostics.ts';
import { printType } from '../print/types.ts';
import { parseCallingConvention, parseFunctionAttributes, parseValueAttributes } from './attributes.ts';
import { atExpression, checkType, parseConstant, parseExpression } from './constants.ts';
import { parseArgument } from './metadata.ts';
import { parseFlags } from './operation.ts';
import { resolveGlobal } from './references.ts';
import type { ParseState } from './state.ts';
import { parseAddressSpace, parseResultType, parseType } from './types.ts';
import { parseLabel } from './values.ts';

const ASM_KEYWORDS = ['sideeffect', 'alignstack', 'inteldialect', 'unwind'];

/** A callee is written before the arguments that decide its type, so it is made once they have been read. */
type Callee = (pointer: Type, calledAs: FunctionType) => Value;

export function parseCall(input: ParseState, opcode: CallOpcode, tail?: CallData['tail']): Instruction {
  const flags = parseFlags(input, opcode);
  const callingConvention = parseCallingConvention(input);
  const result = parseValueAttributes(input);
  const addressSpace = parseAddressSpace(input, input.module.declaredAddressSpace('P'));
  const written = parseResultType(input);
  const span = input.span();
  const makeCallee = parseCallee(input, span);
  const { values, parameters } = parseArguments(input);

  const argumentTypes = values.map(({ type }) => type);
  const type = written.kind === 'function' ? written : functionType(written, argumentTypes);
  const callee = makeCallee(input.module.pointerTo(type, addressSpace), type);
  if (callee.kind === 'function' && callee.functionType !== type) {
    const declared = printType(callee.functionType);
    input.warn(`this calls a function of type ${declared} as ${printType(type)}`, span);
  }

  const ofFunction = parseFunctionAttributes(input);
  const isBare = ofFunction.length + result.length + parameters.length === 0;
  const attributes = isBare ? NO_ATTRIBUTES : { function: ofFunction, result, parameters };
  const operands = [callee].concat(values);
  const bundles = input.accept('[') ? input.list(']', () => parseBundle(input, operands)) : undefined;
  if (opcode !== 'call') parseDestinations(input, opcode, operands);
  const data = { functionType: type, argumentCount: values.length, attributes, callingConvention, tail, bundles };
  return new Instruction(opcode, type.result, operands, data, flags);
}

function parseCallee(input: ParseState, span: Span): Callee {
  const { key, locals } = input;
  if (input.atGlobal) {
    input.next();
    return (type, calledAs) => resolveGlobal(input, { key, type, span, calledAs });
  }
  if (input.atLocal && locals) {
    input.next();
    return (type) => locals.use(key, type, span);
  }
  if (input.acceptWord('asm')) return parseInlineAsm(input);
  if (atExpression(input)) {
    const expression = parseExpression(input);
    return (type) => checkType(input, expression, type, span);
  }
  return putOffConstant(input);
}

function parseInlineAsm(input: ParseState): Callee {
  const keywords = ASM_KEYWORDS.filter((keyword) => input.acceptWord(keyword));
  const text = input.expectString();
  input.expect(',');
  const constraints = input.expectString();
  return (type) => new InlineAsm(type, text, constraints, keywords);
}

/** Steps over a callee such as `null` or `no_cfi @f`, and comes back to it when its type is known. */
function putOffConstant(input: ParseState): Callee {
  const start = input.mark();
  const word = input.expect('word', 'the function to call');
  if (word === 'ptrauth' || word === 'blockaddress') input.skipParentheses();
  else if (input.atGlobal) input.next();
  return (type) => {
    const resume = input.mark();
    input.rewind(start);
    const callee = parseConstant(input, type);
    input.rewind(resume);
    return callee;
  };
}

function parseArguments(input: ParseState): { values: Value[]; parameters: AttributeSet[] } {
  const values: Value[] = [];
  const parameters: AttributeSet[] = [];
  input.expect('(');
  input.list(')', () => {
    if (input.accept('...')) return;
    const type = parseType(input);
    parameters.push(parseValueAttributes(input));
    values.push(parseArgument(input, type));
  });
  while (parameters.at(-1)?.length === 0) parameters.pop();
  return { values, parameters };
}

function parseBundle(input: ParseState, operands: Value[]): { tag: string; size: number } {
  const tag = input.expectString();
  input.expect('(');
  const { length } = input.list(')', () => operands.push(parseArgument(input, parseType(input))));
  return { tag, size: length };
}

function parseDestinations(input: ParseState, opcode: 'invoke' | 'callbr', operands: Value[]): void {
  input.expectWord('to');
  operands.push(parseLabel(input));
  if (opcode === 'invoke') {
    input.expectWord('unwind');
    operands.push(parseLabel(input));
  } else {
    input.expect('[');
    input.list(']', () => operands.push(parseLabel(input)));
  }
}
