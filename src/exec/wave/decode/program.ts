/** A kernel's instructions. Its own body is decoded at once, and other code when a wave first reaches it. */
import { RunError } from '../../launch/run-error.ts';
import type { Image } from '../assembly/image.ts';
import type { Kernel } from '../assembly/kernel.ts';
import { atSpan, refuse } from '../faults.ts';
import type { Instruction } from '../instruction.ts';
import { M0 } from '../registers.ts';
import type { Wave } from '../wave.ts';
import { decodeControl } from './control.ts';
import { decodeCrossLane } from './cross-lane.ts';
import { decodeExport } from './exports.ts';
import { decodeHardwareRegister } from './hardware-registers.ts';
import { decodeImage } from './images.ts';
import { decodeInterpolation } from './interpolation.ts';
import { decodeLds } from './lds.ts';
import { decodeMatrixProduct } from './matrices.ts';
import { OperandReader, type Displacement } from './reader.ts';
import { decodeScalarAlu } from './scalar-alu.ts';
import { decodeScalarMemory } from './scalar-memory.ts';
import { decodeUnfinished } from './unfinished.ts';
import { decodeVectorAlu, withoutEncoding } from './vector-alu.ts';
import { decodeVectorMemory } from './vector-memory.ts';

function decodeByPrefix(reader: OperandReader): Instruction | undefined {
  const { mnemonic } = reader.statement;
  if (/^(v_interp|l?ds_param)_/.test(mnemonic)) return decodeInterpolation(reader, withoutEncoding(mnemonic));
  if (/^v_(mfma|wmma)_/.test(mnemonic)) return decodeMatrixProduct(reader, withoutEncoding(mnemonic));
  if (mnemonic.startsWith('image_')) return decodeImage(reader);
  if (mnemonic === 'exp' || mnemonic === 'export') return decodeExport(reader);
  if (mnemonic.startsWith('v_')) {
    return decodeCrossLane(reader, withoutEncoding(mnemonic)) ?? decodeVectorAlu(reader) ?? decodeControl(reader);
  }
  if (mnemonic.startsWith('s_')) {
    return (
      decodeScalarAlu(reader) ?? decodeControl(reader) ?? decodeScalarMemory(reader) ?? decodeHardwareRegister(reader)
    );
  }
  if (mnemonic.startsWith('ds_')) return decodeCrossLane(reader, mnemonic) ?? decodeLds(reader);
  return decodeVectorMemory(reader) ?? decodeControl(reader);
}

export class Program {
  private readonly image: Image;
  private readonly kernel: Kernel;
  private readonly isUnfinished: boolean;
  private readonly instructions: (Instruction | undefined)[];
  /** An instruction under relative addressing names other registers for each index, so each is decoded apart. */
  private readonly displaced = new Map<string, Instruction>();

  constructor(image: Image, kernel: Kernel, isUnfinished: boolean = false) {
    this.isUnfinished = isUnfinished;
    this.image = image;
    this.kernel = kernel;
    // What follows a trap in its block talks to the debugger, and cannot be reached here.
    let trappedBlock: string | undefined;
    this.instructions = image.listing.statements.map((statement, index) => {
      if (statement.function !== kernel.name || statement.block === trappedBlock) return undefined;
      trappedBlock = statement.mnemonic === 's_trap' ? statement.block : undefined;
      return this.decode(index);
    });
  }

  /** The instruction that the wave runs next. */
  fetch(wave: Wave): Instruction {
    const index = wave.next;
    if (index === this.instructions.length) {
      const { span } = this.image.listing.statements[index - 1];
      throw new RunError('hardware-rule', 'the wave ran past the end of the code', span);
    }
    const instruction = (this.instructions[index] ??= this.decode(index));
    const operands = instruction.traits.indexed ?? (instruction.unit === 'vector' ? wave.indexMode : 0);
    return operands === 0
      ? instruction
      : atSpan(instruction.statement.span, () => this.displace(wave, instruction, operands));
  }

  private displace(wave: Wave, { statement, traits }: Instruction, operands: number): Instruction {
    if (!traits.indexed && withoutEncoding(statement.mnemonic) !== 'v_mov_b32') {
      refuse('the emulator models only v_mov_b32 while s_set_gpr_idx_on is in effect');
    }
    const offset = traits.indexed ? wave.require(M0, 0, 'the register index') >>> 0 : wave.values[M0] & 0xff;
    const key = `${wave.next} ${operands} ${offset}`;
    const instruction = this.displaced.get(key) ?? this.decode(wave.next, { operands, offset });
    this.displaced.set(key, instruction);
    return instruction;
  }

  private decode(index: number, displacement?: Displacement): Instruction {
    const statement = this.image.listing.statements[index];
    return atSpan(statement.span, () => {
      const reader = new OperandReader(this.image, this.kernel, statement, displacement);
      const instruction = decodeByPrefix(reader) ?? (this.isUnfinished ? decodeUnfinished(reader) : undefined);
      return instruction ?? refuse(`the emulator does not know the instruction ${statement.mnemonic}`);
    });
  }
}
