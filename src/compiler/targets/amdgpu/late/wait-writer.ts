/** Spells waits as instructions, and joins those that come close together. */
import type { Counter } from '../isa/features.ts';
import { hasOpcode } from '../isa/opcodes.ts';
import { MachineBuilder } from '../mir/builder.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { immediate } from '../mir/operand.ts';

export type Wait = { [counter in Counter]?: number };

/** A wait takes a turn itself, so it does not pay to have two only to let so few instructions start early. */
const MOST_BETWEEN_JOINED = 4;

export class WaitWriter extends MachineBuilder {
  private last: { readonly start: number; readonly end: number; readonly wait: Wait } | undefined;

  wait(wait: Wait): void {
    if (Object.keys(wait).length === 0) return;
    const { output, last } = this;
    const isJoined =
      last && output.length - last.end <= MOST_BETWEEN_JOINED && output.slice(last.end).every(isArithmetic);
    const since = isJoined ? output.splice(last.start).slice(last.end - last.start) : [];
    // A later wait on a counter is always the stricter.
    const [start, whole] = [output.length, isJoined ? { ...last.wait, ...wait } : wait];
    emitWait(this, whole);
    this.last = { start, end: output.length, wait: whole };
    output.push(...since);
  }
}

function isArithmetic({ opcode }: MachineInstr): boolean {
  return (opcode.unit === 'valu' || opcode.unit === 'salu') && !opcode.hasSideEffects;
}

function emitWait(builder: MachineBuilder, wait: Wait): void {
  if (!hasOpcode('s_waitcnt', builder.fn.subtarget)) return emitSplitWaits(builder, wait);
  const { vs, ...others } = wait;
  if (Object.keys(others).length > 0) builder.append('s_waitcnt', [], [], { wait: others });
  if (vs !== undefined) builder.append('s_waitcnt_vscnt', [], [immediate(vs)]);
}

const SPLIT_WAITS: Record<Counter, string> = {
  vm: 's_wait_loadcnt',
  vs: 's_wait_storecnt',
  sample: 's_wait_samplecnt',
  lgkm: 's_wait_dscnt',
  km: 's_wait_kmcnt',
  exp: 's_wait_expcnt',
};

/** Each counter has an instruction of its own, but LDS can share that of loads or stores. */
function emitSplitWaits(builder: MachineBuilder, wait: Wait): void {
  const partner = wait.lgkm === undefined ? undefined : (['vm', 'vs'] as const).find((counter) => counter in wait);
  for (const [counter, count] of Object.entries(wait)) {
    const name = SPLIT_WAITS[counter as Counter];
    if (counter === partner) builder.append(`${name}_dscnt`, [], [immediate((count << 8) | (wait.lgkm ?? 0))]);
    else if (counter !== 'lgkm' || !partner) builder.append(name, [], [immediate(count)]);
  }
}
