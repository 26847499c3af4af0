/**
 * Notices when a derivative or a sample reads a lane of its quad that was not computed. Hardware takes whatever that
 * lane's register holds. Here the result is undefined, and an error once it matters.
 */
import { Trap } from '../../launch/run-error.ts';
import type { Instruction } from '../instruction.ts';
import { EXEC, FIRST_VGPR, isVectorCell, registerOf } from '../registers.ts';
import type { Wave } from '../wave.ts';

/** The lanes from which a level of detail comes. */
const FIRST_THREE = 0b0111;

export class QuadWatch {
  private readonly wave: Wave;
  /** For each VGPR, a bit for each quad in which it has been written since the quad's lanes last ran together. */
  private readonly split = new Uint16Array(256);
  private splitAnywhere = 0;
  /** The quads that run, but without one of their first three lanes. */
  private partial = 0;
  private lanes: readonly number[] | undefined;
  private pending: readonly [reader: number, lane: number] | undefined;
  /** The first read of a lane that was not computed. */
  private finding: string | undefined;

  constructor(wave: Wave) {
    this.wave = wave;
    this.followExec();
  }

  isComputed(register: number, lane: number): boolean {
    return ((this.split[register - FIRST_VGPR] >> (lane >> 2)) & 1) === 0;
  }

  noteUncomputed(reader: number, lane: number): void {
    this.pending ??= [reader, lane];
  }

  /** Call it after each instruction. */
  follow({ writes, statement }: Instruction): void {
    if (this.pending && !this.finding) {
      const [reader, lane] = this.pending;
      this.finding =
        `for lane ${reader}, the ${statement.mnemonic} on line ${statement.span.line} ` +
        `reads lane ${lane} of its quad, which was not computed`;
    }
    if (this.partial !== 0) {
      for (const cell of writes) if (isVectorCell(cell)) this.split[registerOf(cell) - FIRST_VGPR] |= this.partial;
      this.splitAnywhere |= this.partial;
    }
    if (this.wave.activeLanes !== this.lanes) this.followExec();
  }

  /** An output may be left undefined, unless such a read could be the reason. */
  blameExport(): void {
    if (this.finding) throw new Trap('undefined-behaviour', 'this export depends on an undefined value');
  }

  explain(error: unknown): unknown {
    const mayFollow = error instanceof Trap && error.kind === 'undefined-behaviour' && this.finding;
    return mayFollow ? new Trap(error.kind, `${error.message}: ${this.finding}`) : error;
  }

  private followExec(): void {
    const { values, size, activeLanes } = this.wave;
    let whole = 0;
    this.lanes = activeLanes;
    this.partial = 0;
    for (let quad = 0; quad < size / 4; quad++) {
      const active = (values[EXEC + (quad >> 3)] >>> (4 * quad)) & 0xf;
      if ((active & FIRST_THREE) === FIRST_THREE) whole |= 1 << quad;
      else if (active !== 0) this.partial |= 1 << quad;
    }
    if ((this.splitAnywhere & whole) === 0) return;
    this.splitAnywhere &= ~whole;
    for (let register = 0; register < this.split.length; register++) this.split[register] &= ~whole;
  }
}
