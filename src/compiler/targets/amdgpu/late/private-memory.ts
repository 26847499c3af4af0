/** Real instructions for private memory: `scratch_*` where the hardware manages it, and otherwise `buffer_*`. */
import { transferOpcode } from '../isa/memory-opcodes.ts';
import type { Transfer } from '../isa/opcode.ts';
import type { MachineBuilder } from '../mir/builder.ts';
import type { FrameLayout } from '../mir/frame.ts';
import type { Modifiers } from '../mir/instruction.ts';
import { immediate, OFF, overlaps, slice, type Operand, type Tuple } from '../mir/operand.ts';

export interface PrivateAccess {
  readonly direction: 'load' | 'store';
  readonly size: Omit<Transfer, 'family'>;
  readonly data: Tuple;
  /** A VGPR, or `OFF`. */
  readonly address: Operand;
  /** An SGPR that is added to the address, scaled as the stack pointer is. */
  readonly base?: Tuple;
  readonly modifiers: Modifiers;
}

export function emitPrivateAccess(builder: MachineBuilder, { resource }: FrameLayout, access: PrivateAccess): void {
  const { direction, size, data, address, base, modifiers } = access;
  const isLoad = direction === 'load';
  if (!resource) {
    const uses = isLoad ? [address, base ?? OFF] : [address, data, base ?? OFF];
    builder.append(
      transferOpcode('scratch', direction, size.bytes, size.signed),
      isLoad ? [data] : [],
      uses,
      modifiers,
    );
    return;
  }
  // The buffer interleaves the lanes dword by dword, so no access may be wider. The address is overwritten last.
  const pieces = data.registers.map((_, index) => ({
    piece: slice(data, index),
    offset: (modifiers.offset ?? 0) + 4 * index,
  }));
  if (isLoad) pieces.sort((a, b) => Number(overlaps(a.piece, address)) - Number(overlaps(b.piece, address)));
  const name = transferOpcode('buffer', direction, Math.min(4, size.bytes), size.signed);
  const where = [address, resource, base ?? immediate(0)];
  for (const { piece, offset } of pieces) {
    builder.append(name, isLoad ? [piece] : [], isLoad ? where : [piece, ...where], {
      ...modifiers,
      offset,
      offen: address !== OFF,
    });
  }
}
