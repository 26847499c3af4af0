/** Before gfx10, the flag that `s_cbranch_vccz` tests does not always follow VCC. */
import { breakRule } from '../faults.ts';
import type { Instruction } from '../instruction.ts';
import type { Processor } from '../processors.ts';
import { VCC, cellsOf } from '../registers.ts';
import type { Wave } from '../wave.ts';

const [LOW_CELL, , HIGH_CELL] = cellsOf({ first: VCC, count: 2 });

export class StaleVcczHazard {
  private readonly loadsCorrupt: boolean;
  /** Why the flag cannot be trusted, while it cannot. */
  private spoiledBy: string | undefined;

  constructor({ loadsCorruptVccz }: Processor) {
    this.loadsCorrupt = loadsCorruptVccz;
  }

  observe({ statement, unit, writes }: Instruction, wave: Wave): void {
    if (this.spoiledBy && statement.mnemonic.startsWith('s_cbranch_vcc')) {
      breakRule(`hazard: VCCZ may not match VCC, because ${this.spoiledBy}; write the whole of vcc again`);
    }
    const { line } = statement.span;
    const [low, high] = [writes.includes(LOW_CELL), writes.includes(HIGH_CELL)];
    if (this.loadsCorrupt && unit === 'scalar-memory') {
      this.spoiledBy = `the scalar load on line ${line} came after VCC was written`;
    } else if (low !== high) {
      this.spoiledBy = `line ${line} wrote only half of VCC`;
    } else if (low) {
      const raced = this.loadsCorrupt && wave.counters.scalarLoadInFlight;
      this.spoiledBy = raced ? `line ${line} wrote VCC while a scalar load was in flight` : undefined;
    }
  }
}
