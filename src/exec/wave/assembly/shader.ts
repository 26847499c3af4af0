/** A pixel or vertex shader as its PAL metadata describes it. */
import { InputError } from '../../../compiler/support/diagnostics.ts';
import { checkedInterface } from '../../driver/interface.ts';
import type { StageName } from '../../driver/stage.ts';
import { atSpan, refuse } from '../faults.ts';
import type { Image } from './image.ts';
import { DEFAULT_DESCRIPTOR, type Kernel } from './kernel.ts';
import type { Listing } from './listing.ts';
import { INTERFACE_KEY, fieldOf, listAt, optionalNumber, parseMetadata, textAt } from './metadata.ts';

export interface StageArguments {
  readonly stage: StageName;
  /** What the first SGPRs and VGPRs hold, by the names of the binding convention. */
  readonly scalar: readonly string[];
  readonly vector: readonly string[];
}

const STAGES: Readonly<Record<string, StageName>> = { '.ps': 'pixel', '.vs': 'vertex' };

export function findShader({ listing, processor }: Image, { span, lines }: NonNullable<Listing['metadata']>): Kernel {
  return atSpan(span, () => {
    const root = parseMetadata(lines);
    const stages = fieldOf(listAt(root, 'amdpal.pipelines')?.at(0), '.hardware_stages');
    const key = Object.keys(STAGES).find((each) => listAt(fieldOf(stages, each), '.sgpr_arguments'));
    if (key === undefined) {
      refuse(
        'of code for a graphics driver, the emulator runs the pixel and vertex shaders that come from DXIL or HLSL',
      );
    }
    if (!processor.graphics) refuse(`the emulator runs no pixel or vertex shaders on ${processor.name}`);
    const stage = fieldOf(stages, key);
    const required = (field: string): number => optionalNumber(stage, field) ?? refuse(`the metadata lacks ${field}`);
    const name = textAt(stage, '.entry_point_symbol') ?? refuse('the metadata lacks .entry_point_symbol');
    const entry = listing.codeLabels.get(name);
    if (entry === undefined || entry === listing.statements.length) throw new InputError(`${name} has no code`, span);
    if (required('.vgpr_count') > 256) refuse('a wave has at most 256 VGPRs');
    const names = (field: string): string[] => (listAt(stage, field) ?? []).map(String);
    return {
      name,
      span,
      entry,
      waveSize: processor.hasWave32 && required('.wavefront_size') === 32 ? 32 : 64,
      descriptor: {
        ...DEFAULT_DESCRIPTOR,
        private_segment_fixed_size: required('.scratch_memory_size'),
        next_free_sgpr: required('.sgpr_count'),
        next_free_vgpr: required('.vgpr_count'),
        float_denorm_mode_32: required('.float_mode') >> 4,
        float_denorm_mode_16_64: required('.float_mode') >> 6,
        ieee_mode: Number(textAt(stage, '.ieee_mode') === 'true'),
      },
      metadata: undefined,
      interface: checkedInterface(fieldOf(root, INTERFACE_KEY)),
      arguments: { stage: STAGES[key], scalar: names('.sgpr_arguments'), vector: names('.vgpr_arguments') },
    };
  });
}
