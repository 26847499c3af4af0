/**
 * Two instructions that no processor has. They stand in for the saving and restoring that a compiler has yet to insert
 * around a call, or around a spill of the whole wave.
 */
import { refuse } from '../faults.ts';
import type { Instruction } from '../instruction.ts';
import { MODE } from '../registers.ts';
import { slotOf, type Wave } from '../wave.ts';
import type { OperandReader } from './reader.ts';

const MAX_KEPT = 256;

const kept = new WeakMap<Wave, Pick<Wave, 'values' | 'unknown'>[]>();

export function decodeUnfinished(reader: OperandReader): Instruction | undefined {
  if (reader.statement.mnemonic === 'keep_registers') return reader.finish('control', keep);
  if (reader.statement.mnemonic !== 'restore_registers') return undefined;
  // Its operands are the results, which stay as they are.
  const results = [{ first: MODE, count: 1 }];
  while (reader.remaining > 0) {
    const operand = reader.operand();
    results.push(operand.kind === 'register' ? operand : refuse(`expected a register, not ${operand.text}`));
  }
  return reader.finish('control', (wave) => {
    const earlier = kept.get(wave)?.pop() ?? refuse('no registers were kept');
    for (const field of ['values', 'unknown'] as const) {
      for (const { first, count } of results)
        earlier[field].set(wave[field].subarray(slotOf(first, 0), slotOf(first + count, 0)), slotOf(first, 0));
      wave[field].set(earlier[field]);
    }
  });
}

function keep(wave: Wave): void {
  const stack = kept.get(wave) ?? [];
  if (stack.length === MAX_KEPT) refuse(`calls nest more than ${MAX_KEPT} deep`);
  stack.push({ values: wave.values.slice(), unknown: wave.unknown.slice() });
  kept.set(wave, stack);
}
