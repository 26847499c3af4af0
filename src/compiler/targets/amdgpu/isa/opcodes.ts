/** The one opcode table. It is built on first use, since most runs never reach the backend. */
import { defined } from '../../../support/assert.ts';
import { filled } from '../../../support/dense.ts';
import { graphicsOpcodes } from './graphics-opcodes.ts';
import { memoryOpcodes } from './memory-opcodes.ts';
import type { Subtarget } from './subtarget.ts';
import type { Extension } from './extensions.ts';
import type { Opcode } from './opcode.ts';
import { pseudoOpcodes } from './pseudo-opcodes.ts';
import { scalarOpcodes } from './scalar-opcodes.ts';
import { vectorOpcodes } from './vector-opcodes.ts';
import { matrixOpcodes } from './matrix-opcodes.ts';

let table: Map<string, Opcode> | undefined;

export function allOpcodes(): ReadonlyMap<string, Opcode> {
  table ??= new Map(
    [
      ...scalarOpcodes(),
      ...vectorOpcodes(),
      ...matrixOpcodes(),
      ...memoryOpcodes(),
      ...graphicsOpcodes(),
      ...pseudoOpcodes(),
    ].map((row) => [row.name, row]),
  );
  return table;
}

export function opcodeNamed(name: string): Opcode {
  return allOpcodes().get(name) ?? defined<Opcode>(undefined, `opcode ${name}`);
}

export function isAvailable({ needs }: Opcode, { extensions }: Subtarget): boolean {
  return needs === undefined || extensions.has(needs);
}

export function isKnownOpcode(name: string): boolean {
  return allOpcodes().has(name);
}

export function hasOpcode(name: string, subtarget: Subtarget): boolean {
  const opcode = allOpcodes().get(name);
  return opcode !== undefined && isAvailable(opcode, subtarget);
}

/** By the width of a mask and the stem, since a name that is put together is slow to look up. */
const MASK_OPCODES = [new Map<string, string>(), new Map<string, string>()];

/** The scalar opcode that fits a lane mask: `maskOpcode('s_and', subtarget)` is `s_and_b32` or `s_and_b64`. */
export function maskOpcode(stem: string, subtarget: Subtarget): string {
  const known = MASK_OPCODES[subtarget.maskWidth - 1];
  let name = known.get(stem);
  if (!name) known.set(stem, (name = opcodeNamed(`${stem}_b${subtarget.waveSize}`).name));
  return name;
}

export function mnemonicOf({ name, spelling, respellings }: Opcode, { extensions }: Subtarget): string {
  let mnemonic = spelling ?? name;
  if (!respellings) return mnemonic;
  for (const key in respellings) {
    const extension = key as Extension;
    if (extensions.has(extension)) mnemonic = respellings[extension] ?? mnemonic;
  }
  return mnemonic;
}

/** Works something out once for each opcode. */
export function byOpcode<T>(compute: (opcode: Opcode) => T): (opcode: Opcode) => T {
  let results: (T | undefined)[] | undefined;
  return (opcode) => ((results ??= filled(allOpcodes().size, undefined))[opcode.number] ??= compute(opcode));
}
