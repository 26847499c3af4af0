/** The processors that the emulator models. */
import { InputError } from '../../compiler/support/diagnostics.ts';
import { GFX10, GFX11, GFX12, GFX6, GFX9, GFX90A, GFX942, type Features } from './features.ts';

/** Code asks for its features, and never for its name. */
export interface Processor extends Features {
  readonly name: string;
}

function family(names: string, features: Features): Processor[] {
  return names.split(' ').map((name) => ({ name, ...features }));
}

const PROCESSORS: readonly Processor[] = [
  ...family('gfx600 gfx601 gfx602', GFX6),
  ...family('gfx900 gfx902 gfx904 gfx906 gfx909 gfx90c', GFX9),
  ...family('gfx90a', GFX90A),
  ...family('gfx942', GFX942),
  ...family('gfx950', { ...GFX942, ldsBytes: 163840 }),
  ...family('gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036', GFX10),
  ...family('gfx1100 gfx1101 gfx1102 gfx1103', GFX11),
  ...family('gfx1150 gfx1151 gfx1152 gfx1153', { ...GFX11, hasTranscendentalHazard: false, hasScalarFloats: true }),
  ...family('gfx1200 gfx1201', GFX12),
];

export function findProcessor(name: string): Processor {
  const processor = PROCESSORS.find((candidate) => candidate.name === name);
  if (processor) return processor;
  throw new InputError(`the emulator runs ${PROCESSORS.map((known) => known.name).join(', ')}, and not ${name}`);
}
