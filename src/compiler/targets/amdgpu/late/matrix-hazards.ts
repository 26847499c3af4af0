/** A matrix product takes many cycles, and nothing in the hardware waits for it. */
import { mfmaWaitStates } from '../isa/matrix-opcodes.ts';
import type { MatrixProduct } from '../isa/opcode.ts';
import type { Subtarget } from '../isa/subtarget.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { overlaps, sameRegisters, type Operand } from '../mir/operand.ts';
import { cycles, type History } from './history.ts';

const LONGEST_PRODUCT = 20;
/** Even the next product of a chain waits this long for one of the smallest. */
const SMALL_CHAIN = 4;
/** An f64 product also holds up other f64 arithmetic and memory instructions. */
const AFTER_F64 = 2;

export function followsMfma(instr: MachineInstr, history: History, subtarget: Subtarget): number {
  const windows = new Map<MachineInstr, number>();
  history.remaining(LONGEST_PRODUCT, cycles, (earlier) => {
    const { matrix } = earlier.opcode;
    if (matrix) windows.set(earlier, distanceNeeded(earlier, matrix, instr, subtarget));
    return false;
  });
  const missing = [...windows].map(([product, window]) =>
    history.remaining(window, cycles, (each) => each === product),
  );
  return Math.max(0, ...missing);
}

function distanceNeeded(
  product: MachineInstr,
  matrix: MatrixProduct,
  instr: MachineInstr,
  subtarget: Subtarget,
): number {
  const { name, opcode, defs, uses } = instr;
  const touches = (operands: readonly Operand[]): boolean => operands.some((each) => overlaps(each, product.defs[0]));
  const isChained = opcode === product.opcode && sameRegisters(defs[0], product.defs[0]) && !touches(uses.slice(0, 2));
  if (isChained) return matrix.rows === 4 ? SMALL_CHAIN : 0;
  const leaves = name === 's_swappc_b64' || name === 's_setpc_b64' || name === 'si_return';
  if (leaves || touches(uses) || touches(defs)) return mfmaWaitStates(matrix, subtarget);
  return matrix.inputBits === 64 && (instr.runsOn('vmem') || name === 'v_fma_f64') ? AFTER_F64 : 0;
}

export function multipliesWmmaResult({ opcode, uses }: MachineInstr, history: History): number {
  if (!opcode.matrix) return 0;
  return history.remaining(
    1,
    (earlier) => Number(earlier.opcode.unit === 'valu'),
    (earlier) => earlier.opcode.matrix !== undefined && uses.slice(0, 2).some((use) => overlaps(use, earlier.defs[0])),
  );
}
