/** Instructions that exist only inside the compiler. mir/function.ts shows how they fit together. */
import { family, type Opcode, type Row, type Traits } from './opcode.ts';

const NARROWS: Traits = { writesExec: 'narrow', writesScc: true };
const RESTORES: Traits = { writesExec: 'restore', writesScc: true };
const STAYS: Traits = { hasSideEffects: true };

const ROWS: Row[] = [
  ['inputs', '... =', 'Defines the registers that hold values when the function starts', STAYS],
  ['phi', '... = ...', 'The value that belongs to the edge taken'],
  ['copy', '... = ...', 'Copy a tuple or a constant; never from VGPRs to SGPRs'],
  ['implicit_def', '... =', 'Registers whose contents do not matter'],

  ['si_if', 'mask = mask', 'Keep the lanes of the condition; the result is EXEC as it was', NARROWS],
  ['si_if_else', 'mask = mask', 'Keep the lanes of the condition; the result is the others', NARROWS],
  ['si_flow', 'mask = mask', 'Wake the lanes that skipped the first arm; the result is those that ran it', RESTORES],
  ['si_else', 'mask', 'Park the lanes that ran the first arm', NARROWS],
  ['si_loop', 'mask', 'Park the lanes that have left the loop', NARROWS],
  ['si_end_cf', 'mask', 'Wake parked lanes', RESTORES],
  ['si_end_if', 'mask', 'Wake every lane that was active at an si_if', RESTORES],
  ['si_wqm', 'mask =', "Wake the rest of each live pixel's quad; the result is the live pixels", RESTORES],
  ['si_kill', 'mask = mask', 'Keep only these lanes in EXEC, and end the wave if none is left', { writesScc: true }],

  [
    'si_call',
    '... = ...',
    'Call the address in the first operand with the other operands',
    { ...STAYS, writesScc: true },
  ],
  ['si_return', '...', 'Return the operands to the caller, or to the shader epilogue', { flow: 'exit' }],
  ['inline_asm', '... = ...', 'Inline assembly, which is printed as it is written', { ...STAYS, writesScc: true }],
  ['global_address', 's2 = symbol', 'The address of a function or a global variable', { writesScc: true }],
  ['frame_base', 's1 =', "The private address of this function's frame", { writesScc: true }],
  ['memory_wait', '', 'Wait for every earlier access of the kinds given', STAYS],
  ['wave_barrier', '', 'Keeps memory accesses from moving across it; emits nothing', STAYS],

  ['spill', '...', 'Save registers in the spill slots that start at the offset', STAYS],
  ['reload', '... =', 'Restore registers from the spill slots that start at the offset'],
];

export function pseudoOpcodes(): Opcode[] {
  return family('pseudo', {}, ROWS);
}
