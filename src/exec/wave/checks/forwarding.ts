/**
 * The hazards of gfx11, some of which gfx12 keeps, where hardware tracks dependencies itself except in the cases below.
 */
import { breakRule } from '../faults.ts';
import type { Instruction } from '../instruction.ts';
import type { Processor } from '../processors.ts';
import { CELL_COUNT, EXEC, VCC, cellName, isVectorCell, registerOf, type Cell } from '../registers.ts';

/** A vector instruction, with its place among the wave's vector and transcendental instructions. */
interface VectorWrite {
  readonly instruction: Instruction;
  readonly vectorCount: number;
  readonly transcendentalCount: number;
}

type Drains = NonNullable<Instruction['traits']['drains']>;

const DRAIN_VECTOR = 's_waitcnt_depctr depctr_va_vdst(0)';

function lineOf({ statement }: Instruction): number {
  return statement.span.line;
}

function writesExec({ writes }: Instruction): boolean {
  return writes.some((cell) => registerOf(cell) === EXEC || registerOf(cell) === EXEC + 1);
}

function cureFor(writer: Instruction, cell: Cell): { drain: keyof Drains; counter: string } {
  if (writer.unit === 'scalar') return { drain: 'scalarWrites', counter: 'sa_sdst' };
  const isVcc = registerOf(cell) === VCC || registerOf(cell) === VCC + 1;
  return isVcc
    ? { drain: 'vectorWritesOfVcc', counter: 'va_vcc' }
    : { drain: 'vectorWritesOfSgprs', counter: 'va_sdst' };
}

export class ForwardingHazards {
  private readonly processor: Processor;
  private readonly isWave64: boolean;
  private readonly lastWrites = Array.from<VectorWrite | undefined>({ length: CELL_COUNT });
  private vectorCount = 0;
  private transcendentalCount = 0;
  /** The vector instructions up to this one are known to have written their results. */
  private drainedCount = 0;
  private vectorCountAtExecWrite = 0;
  private lastVector: Instruction | undefined;
  private followsNop = false;
  /** A lane mask that the vector unit may still be reading, and its registers that have since been written. */
  private maskInUse: readonly Cell[] = [];
  private readonly maskOverwrites = new Map<Cell, Instruction>();

  constructor(processor: Processor, waveSize: number) {
    this.processor = processor;
    this.isWave64 = waveSize === 64 && processor.hasWave64Hazards;
  }

  observe(instruction: Instruction): void {
    const { unit, traits, statement } = instruction;
    if (statement.mnemonic === 's_sendmsg' && !this.followsNop)
      breakRule('hazard: an s_nop must come before the VGPRs are released');
    this.followsNop = statement.mnemonic === 's_nop';
    if (unit === 'vector') this.observeVector(instruction);
    else if (unit === 'scalar' && this.isWave64) this.observeScalar(instruction);
    // Nothing is followed across a call or a return, which takes longer than any of these hazards lasts.
    const isCall = /^s_(setpc|swappc|call)_/.test(statement.mnemonic);
    const waitsForAll = traits.drains?.vectorWrites || traits.vectorsInFlight === 0;
    if (unit === 'vector-memory' || unit === 'lds' || unit === 'export' || waitsForAll || isCall) {
      this.drainedCount = this.vectorCount;
    }
    if (traits.drains?.scalarWrites || isCall) this.maskInUse = [];
    for (const [cell, writer] of this.maskOverwrites) {
      if (isCall || traits.drains?.[cureFor(writer, cell).drain]) this.maskOverwrites.delete(cell);
    }
  }

  private observeVector(instruction: Instruction): void {
    const { reads, writes, traits } = instruction;
    if (this.processor.hasTranscendentalHazard) this.checkTranscendentalUse(reads);
    this.checkPermuteAfterCmpx(instruction);
    if (this.isWave64) {
      this.checkPartialForwarding(traits.vectorSources ?? []);
      this.trackMaskOverwrites(instruction);
      // Any further use of the scalar registers queues behind the read of the mask.
      const usesScalars = traits.hasLiteral || !reads.every(isVectorCell) || !writes.every(isVectorCell);
      if (usesScalars) this.maskInUse = traits.maskSource ?? [];
    }
    this.vectorCount++;
    if (traits.transcendental) this.transcendentalCount++;
    const write = { instruction, vectorCount: this.vectorCount, transcendentalCount: this.transcendentalCount };
    for (const cell of writes) if (isVectorCell(cell)) this.lastWrites[cell] = write;
    if (!instruction.statement.mnemonic.startsWith('v_nop')) this.lastVector = instruction;
  }

  private observeScalar(instruction: Instruction): void {
    this.trackMaskOverwrites(instruction);
    if (writesExec(instruction)) this.vectorCountAtExecWrite = this.vectorCount;
  }

  private trackMaskOverwrites(instruction: Instruction): void {
    for (const cell of instruction.reads) {
      const writer = this.maskOverwrites.get(cell);
      // The scalar unit waits for the vector unit's results by itself.
      if (!writer || (writer.unit === 'vector' && instruction.unit === 'scalar')) continue;
      const problem = `line ${lineOf(writer)} wrote ${cellName(cell)} while the vector unit used it as a mask`;
      breakRule(`hazard: ${problem}; it needs s_waitcnt_depctr depctr_${cureFor(writer, cell).counter}(0)`);
    }
    for (const cell of instruction.writes)
      if (this.maskInUse.includes(cell)) this.maskOverwrites.set(cell, instruction);
  }

  private undrainedWrite(cell: Cell): VectorWrite | undefined {
    const write = this.lastWrites[cell];
    return write && write.vectorCount > this.drainedCount ? write : undefined;
  }

  /** A transcendental result is ready after six vector instructions, or two transcendental ones. */
  private checkTranscendentalUse(reads: readonly Cell[]): void {
    for (const cell of reads) {
      const write = this.undrainedWrite(cell);
      if (!write?.instruction.traits.transcendental) continue;
      if (this.vectorCount - write.vectorCount > 5 || this.transcendentalCount - write.transcendentalCount > 1)
        continue;
      const { mnemonic, span } = write.instruction.statement;
      breakRule(
        `hazard: ${cellName(cell)} is read too soon after the ${mnemonic} on line ${span.line}; it needs ${DRAIN_VECTOR}`,
      );
    }
  }

  private checkPermuteAfterCmpx({ statement }: Instruction): void {
    const previous = this.lastVector;
    if (!statement.mnemonic.startsWith('v_permlane') || !previous || !writesExec(previous)) return;
    breakRule(`hazard: a vector instruction must stand between this and the write of EXEC on line ${lineOf(previous)}`);
  }

  /** In wave64, two sources written just before and just after a scalar write of EXEC cannot both be forwarded. */
  private checkPartialForwarding(sources: readonly (readonly Cell[])[]): void {
    let before = 0;
    let after = 0;
    for (const cells of sources) {
      const position = Math.max(...cells.map((cell) => this.undrainedWrite(cell)?.vectorCount ?? 0));
      if (position > this.vectorCountAtExecWrite) after = Math.max(after, position);
      else before = Math.max(before, position);
    }
    if (before === 0 || after === 0 || after - before - 1 > 2 || this.vectorCount - after > 4) return;
    breakRule(`hazard: the sources were written on either side of a change to EXEC; this needs ${DRAIN_VECTOR}`);
  }
}
