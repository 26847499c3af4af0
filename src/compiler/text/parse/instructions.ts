// Instructions, from the opcode to the last operand. Types are checked only as far as building one needs: the rest is
// the verifier's job, which must do it for the output of passes anyway.

import type { Block } from '../../ir/block.ts';
import { Instruction } from '../../ir/instruction.ts';
import { FLOAT_PREDICATES, INT_PREDICATES, OPCODES, type Opcode } from '../../ir/opcodes.ts';
import { I1, scalarOf, VOID, withScalar } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { parseCall } from './calls.ts';
import * as control from './control.ts';
import * as memory from './memory.ts';
import { extractedType, gepType, parseFlags, parseIndices, shuffleOf } from './operation.ts';
import { suggestKey } from './reader.ts';
import type { ParseState } from './state.ts';
import { isTypeWord, parseType } from './types.ts';
import { parseBlockName, parseNextOperand, parseTypedValue, parseValue } from './values.ts';

const TAIL_MARKERS = ['tail', 'musttail', 'notail'] as const;
/** Gives the table's own copy of each name, which compares faster than a slice of the source. */
const OPCODE_NAMES = new Map(Object.keys(OPCODES).map((name) => [name, name as Opcode]));

export function atInstruction(input: ParseState): boolean {
  return input.at('word') && (OPCODE_NAMES.has(input.text) || TAIL_MARKERS.some((marker) => marker === input.text));
}

export function failAtInstruction(input: ParseState): never {
  input.expected('an instruction', hintAtInstruction(input));
}

function hintAtInstruction(input: ParseState): string {
  if (input.source.startsWith('//', input.start)) return "; comments start with ';'";
  if (!input.at('word')) return '';
  if (input.lookAhead(() => input.at('='))) return "; a value's name starts with %";
  if (input.startsLine && input.lookAhead(() => input.startsLine) && input.column === 1)
    return "; a label ends with ':'";
  return suggestKey('', input.text, OPCODE_NAMES.keys());
}

export function parseInstruction(input: ParseState): Instruction {
  const opcode = input.at('word') ? OPCODE_NAMES.get(input.text) : undefined;
  if (opcode) {
    input.next();
    return parseAfterOpcode(input, opcode);
  }
  const tail = input.acceptOneOf(TAIL_MARKERS) ?? failAtInstruction(input);
  input.expectWord('call');
  return parseCall(input, 'call', tail);
}

function parseAfterOpcode(input: ParseState, opcode: Opcode): Instruction {
  switch (opcode) {
    case 'call':
    case 'invoke':
    case 'callbr':
      return parseCall(input, opcode);
    case 'br':
      return control.parseBr(input);
    case 'load':
      return memory.parseLoad(input);
    case 'store':
      return memory.parseStore(input);
    case 'alloca':
      return memory.parseAlloca(input);
    case 'fence':
      return memory.parseFence(input);
    case 'cmpxchg':
      return memory.parseCmpxchg(input);
    case 'atomicrmw':
      return memory.parseAtomicRmw(input);
    case 'ret':
      return control.parseRet(input);
    case 'switch':
      return control.parseSwitch(input);
    case 'indirectbr':
      return control.parseIndirectBr(input);
    case 'catchswitch':
      return control.parseCatchSwitch(input);
    case 'catchret':
      return control.parseCatchRet(input);
    case 'cleanupret':
      return control.parseCleanupRet(input);
    case 'catchpad':
    case 'cleanuppad':
      return control.parseFuncletPad(input, opcode);
    case 'landingpad':
      return control.parseLandingPad(input);
    case 'resume':
      return new Instruction(opcode, VOID, [parseTypedValue(input)], undefined);
    case 'unreachable':
      return new Instruction(opcode, VOID, [], undefined);
    default:
      return parseComputation(input, opcode, parseFlags(input, opcode));
  }
}

function parseComputation(input: ParseState, opcode: Opcode, flags: number): Instruction {
  switch (opcode) {
    case 'phi':
      return parsePhi(input, flags);
    case 'getelementptr':
      return parseGep(input, flags);
    case 'icmp':
    case 'fcmp': {
      const predicate = input.expectOneOf(opcode === 'icmp' ? INT_PREDICATES : FLOAT_PREDICATES, 'a predicate');
      const operands = parsePair(input);
      return new Instruction(opcode, withScalar(operands[0].type, I1), operands, { predicate } as never, flags);
    }
    case 'fneg':
    case 'freeze': {
      const operand = parseTypedValue(input);
      return new Instruction(opcode, operand.type, [operand], undefined, flags);
    }
    case 'select':
    case 'insertelement': {
      const operands = [parseTypedValue(input), parseNextOperand(input), parseNextOperand(input)];
      return new Instruction(opcode, operands[opcode === 'select' ? 1 : 0].type, operands, undefined, flags);
    }
    case 'extractelement': {
      const operands = [parseTypedValue(input), parseNextOperand(input)];
      return new Instruction(opcode, scalarOf(operands[0].type), operands, undefined);
    }
    case 'shufflevector': {
      const span = input.span();
      const operands = [parseTypedValue(input), parseNextOperand(input)];
      const { type, lanes } = shuffleOf(input, operands[0], parseNextOperand(input), span);
      return new Instruction(opcode, type, operands, { mask: lanes });
    }
    case 'extractvalue': {
      const span = input.span();
      const aggregate = parseTypedValue(input);
      const indices = parseIndices(input);
      return new Instruction(opcode, extractedType(input, aggregate.type, indices, span), [aggregate], { indices });
    }
    case 'insertvalue': {
      const operands = [parseTypedValue(input), parseNextOperand(input)];
      return new Instruction(opcode, operands[0].type, operands, { indices: parseIndices(input) });
    }
    case 'va_arg': {
      const list = parseTypedValue(input);
      input.expect(',');
      return new Instruction(opcode, parseType(input), [list], undefined);
    }
    default:
      return OPCODES[opcode] === 'cast' ? parseCast(input, opcode, flags) : parseBinary(input, opcode, flags);
  }
}

/** `type left, right` */
function parsePair(input: ParseState): Value[] {
  const left = parseTypedValue(input);
  input.expect(',');
  if (input.at('word') && isTypeWord(input.text)) input.fail('the type is written once, before the first operand');
  return [left, parseValue(input, left.type)];
}

function parseBinary(input: ParseState, opcode: Opcode, flags: number): Instruction {
  const operands = parsePair(input);
  return new Instruction(opcode, operands[0].type, operands, undefined, flags);
}

function parseCast(input: ParseState, opcode: Opcode, flags: number): Instruction {
  const operand = parseTypedValue(input);
  input.expectWord('to');
  return new Instruction(opcode, parseType(input), [operand], undefined, flags);
}

function parsePhi(input: ParseState, flags: number): Instruction {
  const type = parseType(input);
  const values: Value[] = [];
  const blocks: Block[] = [];
  for (let more = input.at('['); more; more = input.acceptListComma()) {
    input.expect('[');
    values.push(parseValue(input, type));
    input.expect(',');
    blocks.push(parseBlockName(input));
    input.expect(']');
  }
  // A copy has no spare capacity, which for most phis would be most of the array.
  return new Instruction('phi', type, values, { blocks: blocks.slice() }, flags);
}

function parseGep(input: ParseState, flags: number): Instruction {
  const span = input.span();
  const sourceType = parseType(input);
  const operands = [parseNextOperand(input)];
  while (input.acceptListComma()) operands.push(parseTypedValue(input));
  return new Instruction('getelementptr', gepType(input, sourceType, operands, span), operands, { sourceType }, flags);
}
