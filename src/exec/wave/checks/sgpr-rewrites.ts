/** On gfx12, once the vector unit has read a pair of SGPRs, nothing makes a reader wait for a new value in them. */
import { breakRule } from '../faults.ts';
import type { Instruction } from '../instruction.ts';
import { VCC, registerName, registerOf } from '../registers.ts';

type Cure = 'sa_sdst' | 'va_vcc' | 'va_sdst';

function sgprsOf(cells: Instruction['reads']): number[] {
  return cells.map(registerOf).filter((register) => register <= VCC + 1);
}

function vectorCure(register: number): Cure {
  return register >= VCC ? 'va_vcc' : 'va_sdst';
}

export class SgprRewriteHazard {
  private readonly pairsRead = new Set<number>();
  /** The registers of those pairs that are being written, each with the line and with what would wait for it. */
  private readonly unfinished = new Map<number, { readonly line: number; readonly cure: Cure }>();

  observe({ unit, reads, writes, traits: { drains }, statement }: Instruction): void {
    // These wait for every write of an SGPR.
    if (unit === 'scalar-memory' || /^(t?buffer|image)_/.test(statement.mnemonic)) this.unfinished.clear();
    if (drains?.scalarWrites) this.finish('sa_sdst');
    if (drains?.vectorWritesOfVcc) this.finish('va_vcc');
    if (drains?.vectorWritesOfSgprs) this.finish('va_sdst');
    if (unit !== 'vector' && unit !== 'scalar' && unit !== 'control') return;

    for (const register of sgprsOf(reads)) {
      if (unit === 'vector') this.pairsRead.add(register >> 1);
      // The scalar unit waits for the vector unit's results by itself.
      else this.finish(vectorCure(register));
      const write = this.unfinished.get(register);
      if (!write) continue;
      const problem = `line ${write.line} wrote ${registerName(register)} after the vector unit had read from its pair`;
      breakRule(`hazard: ${problem}; it needs s_wait_alu depctr_${write.cure}(0)`);
    }
    // The return address is ready by the time that the callee runs.
    if (statement.mnemonic === 's_swappc_b64') return;
    for (const register of sgprsOf(writes)) {
      const cure = unit === 'vector' ? vectorCure(register) : 'sa_sdst';
      if (this.pairsRead.has(register >> 1)) this.unfinished.set(register, { line: statement.span.line, cure });
    }
  }

  private finish(cure: Cure): void {
    for (const [register, write] of this.unfinished) if (write.cure === cure) this.unfinished.delete(register);
  }
}
