/** The processors that the emulator models. */
import { InputError } from '../../compiler/support/diagnostics.ts';

/** The major number of the instruction set. */
export type Generation = 6 | 9 | 10 | 11;

export interface Processor {
  readonly name: string;
  readonly generation: Generation;
  /** How many of s0, s1… there are. */
  readonly scalarRegisters: number;
  /** A transcendental result can be read before it is ready. */
  readonly hasTranscendentalHazard?: boolean;
}

function family(names: string, traits: Omit<Processor, 'name'>): Processor[] {
  return names.split(' ').map((name) => ({ name, ...traits }));
}

const PROCESSORS: readonly Processor[] = [
  ...family('gfx600 gfx601 gfx602', { generation: 6, scalarRegisters: 104 }),
  ...family('gfx900 gfx902 gfx904 gfx906 gfx909 gfx90c', { generation: 9, scalarRegisters: 102 }),
  ...family('gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036', { generation: 10, scalarRegisters: 106 }),
  ...family('gfx1100 gfx1101 gfx1102 gfx1103', { generation: 11, scalarRegisters: 106, hasTranscendentalHazard: true }),
  ...family('gfx1150 gfx1151 gfx1152 gfx1153', { generation: 11, scalarRegisters: 106 }),
];

export function findProcessor(name: string): Processor {
  const processor = PROCESSORS.find((candidate) => candidate.name === name);
  if (processor) return processor;
  throw new InputError(`the emulator runs ${PROCESSORS.map((known) => known.name).join(', ')}, and not ${name}`);
}
