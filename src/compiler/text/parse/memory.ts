// Instructions that allocate, access or order memory.

import { i32Constant } from '../../ir/constants.ts';
import { Instruction } from '../../ir/instruction.ts';
import { ATOMIC_OPERATIONS, ORDERINGS, type AccessData, type Ordering } from '../../ir/opcodes.ts';
import { I1, structType, VOID } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { parseFlags } from './operation.ts';
import type { ParseState } from './state.ts';
import { parseAddressSpace, parseAlignment, parseType } from './types.ts';
import { parseNextOperand, parseTypedValue } from './values.ts';

function parseOrdering(input: ParseState): Ordering {
  return input.expectOneOf(ORDERINGS, 'an ordering');
}

function parseAtomicity(input: ParseState): { syncScope: string | undefined; ordering: Ordering } {
  let syncScope: string | undefined;
  if (input.acceptWord('singlethread')) {
    syncScope = 'singlethread';
    input.noteSpelling('dxc');
  } else if (input.acceptWord('syncscope')) {
    input.expect('(');
    syncScope = input.expectString() || undefined;
    input.expect(')');
    input.noteSpelling('typed');
  }
  return { syncScope, ordering: parseOrdering(input) };
}

function parseTrailingAlignment(input: ParseState): number | undefined {
  if (!input.acceptListComma()) return undefined;
  input.expectWord('align');
  return parseAlignment(input);
}

function parseAccess(input: ParseState, isAtomic: boolean): AccessData {
  const atomicity = isAtomic ? parseAtomicity(input) : undefined;
  const align = parseTrailingAlignment(input);
  return atomicity ? { align, ...atomicity } : { align };
}

export function parseAlloca(input: ParseState): Instruction {
  const flags = parseFlags(input, 'alloca');
  const allocatedType = parseType(input);
  let count: Value = i32Constant(1);
  let align: number | undefined;
  let addressSpace = 0;
  while (input.acceptListComma()) {
    if (input.acceptWord('align')) align = parseAlignment(input);
    else if (input.atWord('addrspace')) addressSpace = parseAddressSpace(input);
    else count = parseTypedValue(input);
  }
  const type = input.module.pointerTo(allocatedType, addressSpace);
  return new Instruction('alloca', type, [count], { allocatedType, align }, flags);
}

export function parseLoad(input: ParseState): Instruction {
  const isAtomic = input.acceptWord('atomic');
  const flags = parseFlags(input, 'load');
  const type = parseType(input);
  if (!input.at(',')) input.expected("','", "; the loaded type comes first, as in 'load i32, ptr %p'");
  const pointer = parseNextOperand(input);
  return new Instruction('load', type, [pointer], parseAccess(input, isAtomic), flags);
}

export function parseStore(input: ParseState): Instruction {
  const isAtomic = input.acceptWord('atomic');
  const flags = parseFlags(input, 'store');
  const operands = [parseTypedValue(input), parseNextOperand(input)];
  return new Instruction('store', VOID, operands, parseAccess(input, isAtomic), flags);
}

export function parseFence(input: ParseState): Instruction {
  return new Instruction('fence', VOID, [], parseAtomicity(input));
}

export function parseCmpxchg(input: ParseState): Instruction {
  const flags = parseFlags(input, 'cmpxchg');
  const operands = [parseTypedValue(input), parseNextOperand(input), parseNextOperand(input)];
  const atomicity = parseAtomicity(input);
  const failureOrdering = parseOrdering(input);
  const data = { align: parseTrailingAlignment(input), ...atomicity, failureOrdering };
  return new Instruction('cmpxchg', structType([operands[1].type, I1]), operands, data, flags);
}

export function parseAtomicRmw(input: ParseState): Instruction {
  const flags = parseFlags(input, 'atomicrmw');
  const operation = input.expectOneOf(ATOMIC_OPERATIONS, 'an operation');
  const operands = [parseTypedValue(input), parseNextOperand(input)];
  const atomicity = parseAtomicity(input);
  const data = { align: parseTrailingAlignment(input), ...atomicity, operation };
  return new Instruction('atomicrmw', operands[1].type, operands, data, flags);
}
