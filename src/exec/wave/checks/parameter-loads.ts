/** A parameter load writes its register out of turn, so it must wait for the vector instructions that still use it. */
import { breakRule } from '../faults.ts';
import type { Instruction } from '../instruction.ts';
import { cellName } from '../registers.ts';

/** The most vector instructions that can be in flight, which is also the loosest `wait_vdst`. */
const PIPELINE_DEPTH = 15;

export class ParameterLoadHazard {
  /** The vector instructions that may not have finished, newest first. */
  private inFlight: Instruction[] = [];

  observe(instruction: Instruction): void {
    const { unit, traits, writes } = instruction;
    if (unit === 'vector') {
      if (this.inFlight.unshift(instruction) > PIPELINE_DEPTH) this.inFlight.pop();
    } else if (traits.vectorsInFlight !== undefined) {
      // Transcendental instructions finish out of order, so among them only a wait for all says anything.
      const isOrdered = !this.inFlight.some((each) => each.traits.transcendental);
      if (isOrdered || traits.vectorsInFlight === 0) this.inFlight = this.inFlight.slice(0, traits.vectorsInFlight);
      const uses = ({ reads, writes: results }: Instruction): boolean => [...reads, ...results].includes(writes[0]);
      const user = this.inFlight.slice(0, isOrdered ? undefined : traits.vectorsInFlight).find(uses);
      if (!user) return;
      const [line, wait] = [user.statement.span.line, this.inFlight.indexOf(user)];
      breakRule(`hazard: line ${line} may still be using ${cellName(writes[0])}; this needs wait_vdst:${wait}`);
    } else if (unit === 'vector-memory' || unit === 'lds' || unit === 'export' || traits.drains?.vectorWrites) {
      this.inFlight = [];
    }
  }
}
