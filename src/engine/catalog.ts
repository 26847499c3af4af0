import type { Catalog } from '../protocol/index.ts';
import { PRESETS } from './pipelines/presets.ts';
import { PASSES } from './registry.ts';
import { TARGETS } from './targets.ts';

export function catalog(): Catalog {
  return {
    passes: PASSES.map(({ name, summary, explanation, unit }) => ({
      name,
      summary,
      explanation,
      selectable: unit !== 'machine',
    })),
    presets: PRESETS,
    targets: TARGETS.map(({ name, summary, family, product, waveSizes }) => ({
      name,
      summary,
      family,
      product,
      waveSizes,
    })),
  };
}
