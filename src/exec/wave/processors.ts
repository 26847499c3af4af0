/** The processors that the emulator models. */
import { InputError } from '../../compiler/support/diagnostics.ts';

/** The major number of the instruction set. */
export type Generation = 6 | 9 | 10 | 11;

export interface Processor {
  readonly name: string;
  readonly generation: Generation;
  /** How many of s0, s1… there are. */
  readonly scalarRegisters: number;
}

const PROCESSORS: readonly Processor[] = [
  { name: 'gfx600', generation: 6, scalarRegisters: 104 },
  { name: 'gfx900', generation: 9, scalarRegisters: 102 },
  { name: 'gfx1030', generation: 10, scalarRegisters: 106 },
  { name: 'gfx1100', generation: 11, scalarRegisters: 106 },
];

export function findProcessor(name: string): Processor {
  const canonical = name === 'tahiti' ? 'gfx600' : name;
  const processor = PROCESSORS.find((candidate) => candidate.name === canonical);
  if (processor) return processor;
  throw new InputError(`the emulator runs ${PROCESSORS.map((known) => known.name).join(', ')}, and not ${name}`);
}
