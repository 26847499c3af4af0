/** Reports a wave's steps to a trace, in the form that the interpreter uses too. */
import type { TraceRecorder, TraceValue } from '../launch/trace.ts';
import type { Instruction } from './instruction.ts';
import { EXEC, NULL, VCC, isVector, registerName, registerOf } from './registers.ts';
import { slotOf, type Wave } from './wave.ts';

export function traceInitialRegisters(trace: TraceRecorder, wave: Wave): void {
  for (let register = 0; slotOf(register, 0) < wave.values.length; register++) {
    const isSet = wave.unknown[slotOf(register, 0)] === 0;
    if (isSet && register !== NULL && register !== NULL + 1 && register !== EXEC + 1)
      traceRegister(trace, wave, register);
  }
}

export function traceStep(trace: TraceRecorder, wave: Wave, { statement }: Instruction): void {
  trace.step({
    site: statement.span.line,
    function: statement.function,
    block: statement.block,
    active: laneMask(wave, EXEC),
  });
}

export function traceEffects(trace: TraceRecorder, wave: Wave, { writes }: Instruction): void {
  const registers = writes.map(registerOf).map((register) => maskOf(wave, register) ?? register);
  for (const register of new Set(registers)) traceRegister(trace, wave, register);
  trace.pending(wave.counters.inFlight());
}

/** EXEC and VCC are shown as one mask each, whichever half was written. */
function maskOf(wave: Wave, register: number): number | undefined {
  return [EXEC, VCC].find((mask) => register >= mask && register < mask + wave.size / 32);
}

function laneMask({ values, size }: Wave, register: number): bigint {
  return BigInt(values[register] >>> 0) | (size === 64 ? BigInt(values[register + 1] >>> 0) << 32n : 0n);
}

/** A word is shown as undefined only if neither half of it holds a value. */
function wordValue({ values, unknown }: Wave, slot: number): TraceValue {
  return unknown[slot] & 0xffff && unknown[slot] >>> 16 ? 'undef' : values[slot] >>> 0;
}

function traceRegister(trace: TraceRecorder, wave: Wave, register: number): void {
  if (register === EXEC || register === VCC) {
    trace.register({ name: register === EXEC ? 'exec' : 'vcc', values: [laneMask(wave, register)] });
    return;
  }
  const values = Array.from({ length: isVector(register) ? wave.size : 1 }, (_, lane) =>
    wordValue(wave, slotOf(register, lane)),
  );
  trace.register({ name: registerName(register), values });
}
