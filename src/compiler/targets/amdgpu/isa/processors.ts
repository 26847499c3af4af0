/**
 * The processors we compile for. The members of a family run the same code, and differ in their register files, their
 * errata and a few extra instructions. One that needs other code, such as gfx908 or gfx1010, is not a member.
 */
import { revised } from './extensions.ts';
import { GFX10, GFX11, GFX12, GFX6, GFX9, GFX90A, GFX942, type Features } from './features.ts';

export type WaveSize = 32 | 64;

export interface Processor {
  readonly name: string;
  /** LLVM's other names for it. */
  readonly aliases: readonly string[];
  readonly family: string;
  /** A product that has it, if one is known. */
  readonly product: string | undefined;
  /** The native size comes first. */
  readonly waveSizes: readonly WaveSize[];
  readonly features: Features;
}

type Member = readonly [names: string, product?: string, differences?: Partial<Features>];

function family(name: string, shared: Features, members: readonly Member[]): Processor[] {
  return members.map(([names, product, differences]) => ({
    name: names.split(' ')[0],
    aliases: names.split(' ').slice(1),
    family: name,
    product,
    waveSizes: shared.hasWorkgroupProcessors ? [32, 64] : [64],
    features: { ...shared, ...differences },
  }));
}

const SMALL_VGPR_FILE: Partial<Features> = { vgprFile: GFX10.vgprFile };

const CDNA_4: Features = {
  ...GFX942,
  extensions: revised(GFX942.extensions, ['cdna4'], ['cdna3Only']),
  ldsBytes: 163840,
  ldsGranule: 1280,
};

const RDNA_3_5: Features = {
  ...GFX11,
  extensions: revised(GFX11.extensions, ['scalarFloats']),
  hasEarlyClobberBug: false,
  hazards: GFX11.hazards.filter((name) => name !== 'transcendentalUse'),
  needsExportPriority: true,
  padsUserSgprs: false,
};

export const PROCESSORS: readonly Processor[] = [
  ...family('GCN 1', GFX6, [
    ['gfx600 tahiti', 'Radeon HD 7970'],
    ['gfx601 pitcairn verde', 'Radeon HD 7870'],
    ['gfx602 hainan oland', 'Radeon R7 240'],
  ]),
  ...family('GCN 5', GFX9, [
    ['gfx900', 'Radeon RX Vega'],
    ['gfx902', 'Ryzen 5 2400G'],
    ['gfx904', 'Radeon Pro Vega 20'],
    [
      'gfx906',
      'Radeon VII',
      { extensions: revised(GFX9.extensions, ['deepLearning', 'signedDots']), canCorrectErrors: true },
    ],
    ['gfx909'],
    ['gfx90c', 'Ryzen 7 4700G'],
  ]),
  ...family('CDNA 2', GFX90A, [['gfx90a', 'Instinct MI250']]),
  ...family('CDNA 3', GFX942, [['gfx942', 'Instinct MI300']]),
  ...family('CDNA 4', CDNA_4, [['gfx950', 'Instinct MI350']]),
  ...family('RDNA 2', GFX10, [
    ['gfx1030', 'Radeon RX 6800'],
    ['gfx1031', 'Radeon RX 6700 XT'],
    ['gfx1032', 'Radeon RX 6600'],
    ['gfx1033', 'Steam Deck'],
    ['gfx1034', 'Radeon RX 6500 XT'],
    ['gfx1035', 'Radeon 680M'],
    ['gfx1036', 'Ryzen 9 7950X'],
  ]),
  ...family('RDNA 3', GFX11, [
    ['gfx1100', 'Radeon RX 7900'],
    ['gfx1101', 'Radeon RX 7800 XT', { padsUserSgprs: false }],
    ['gfx1102', 'Radeon RX 7600', SMALL_VGPR_FILE],
    ['gfx1103', 'Radeon 780M', { ...SMALL_VGPR_FILE, padsUserSgprs: false }],
  ]),
  ...family('RDNA 3.5', RDNA_3_5, [
    ['gfx1150', 'Radeon 890M', SMALL_VGPR_FILE],
    ['gfx1151', 'Radeon 8060S'],
    ['gfx1152', 'Radeon 860M', SMALL_VGPR_FILE],
    ['gfx1153', undefined, SMALL_VGPR_FILE],
  ]),
  ...family('RDNA 4', GFX12, [
    ['gfx1200', 'Radeon RX 9060 XT'],
    ['gfx1201', 'Radeon RX 9070'],
  ]),
];

export function findProcessor(name: string): Processor | undefined {
  return PROCESSORS.find((processor) => processor.name === name || processor.aliases.includes(name));
}

/** By the start of a name. Anything older gets gfx900, which unlike gfx600 has flat addresses. */
const NEAREST: readonly (readonly [RegExp, string])[] = [
  [/^gfx908/, 'gfx90a'],
  [/^gfx9([1-9]|-4)/, 'gfx942'],
  [/^gfx10/, 'gfx1030'],
  [/^gfx11/, 'gfx1100'],
  [/^gfx1[2-9]/, 'gfx1201'],
];

/** The processor to offer in place of one that we lack. */
export function nearestProcessor(name: string): string {
  return NEAREST.find(([pattern]) => pattern.test(name))?.[1] ?? 'gfx900';
}
