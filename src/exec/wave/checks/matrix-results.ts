/** Nothing in the hardware waits for a matrix product, except that the next one can add to its result. */
import { breakRule } from '../faults.ts';
import type { Instruction } from '../instruction.ts';
import { cellName, type Cell } from '../registers.ts';

function sharedCell({ writes }: Instruction, cells: readonly Cell[]): Cell | undefined {
  return cells.find((cell) => cell >= writes[0] && cell < writes[0] + writes.length);
}

export class MatrixResultHazard {
  private unfinished: { readonly product: Instruction; left: number }[] = [];
  /** A WMMA, if the vector unit has run nothing since. */
  private lastWmma: Instruction | undefined = undefined;

  observe(instruction: Instruction): void {
    const { unit, reads, writes, traits } = instruction;
    const { matrix } = traits;
    if (matrix && this.lastWmma) this.check(this.lastWmma, matrix.factors, 'a v_nop');
    if (unit === 'vector') this.lastWmma = matrix?.waitStates === 0 ? instruction : undefined;
    for (const entry of this.unfinished) {
      const { product, left } = entry;
      this.check(product, matrix?.factors ?? [...reads, ...writes], `${left} more wait state${left === 1 ? '' : 's'}`);
      entry.left -= traits.waitStates ?? 1;
    }
    if (this.unfinished.length > 0) this.unfinished = this.unfinished.filter(({ left }) => left > 0);
    if (matrix && matrix.waitStates > 0) this.unfinished.push({ product: instruction, left: matrix.waitStates });
  }

  private check(product: Instruction, cells: readonly Cell[], cure: string): void {
    const cell = sharedCell(product, cells);
    if (cell === undefined) return;
    const { mnemonic, span } = product.statement;
    breakRule(
      `hazard: the ${mnemonic} on line ${span.line} is still writing ${cellName(cell)}; this needs ${cure} first`,
    );
  }
}
