// The macros that DXC defines.

import type { HlslOptions, Target } from './options.ts';

// prettier-ignore
const STAGE_NUMBERS = {
  pixel: 0, vertex: 1, geometry: 2, hull: 3, domain: 4, compute: 5, library: 6, mesh: 13, amplification: 14,
};

const VERSION_NUMBERS = { '2018': 2018, '2021': 2021, '202x': 2029 };

/** Those that change with the profile. */
export const TARGET_MACROS: readonly string[] = ['__SHADER_TARGET_STAGE', '__SHADER_TARGET_MINOR'];

/** As `-D` would give them. */
export function predefinedMacros(options: HlslOptions, target: Target): string[] {
  return [
    '__hlsl_dx_compiler',
    '__DXC_VERSION_MAJOR=1',
    '__DXC_VERSION_MINOR=9',
    '__DXC_VERSION_RELEASE=2607',
    '__DXC_VERSION_COMMITS=0',
    `__HLSL_VERSION=${VERSION_NUMBERS[options.version ?? '2021']}`,
    ...(options.has16BitTypes ? ['__HLSL_ENABLE_16_BIT'] : []),
    ...Object.entries(STAGE_NUMBERS).map(([stage, number]) => `__SHADER_STAGE_${stage.toUpperCase()}=${number}`),
    `__SHADER_TARGET_STAGE=${STAGE_NUMBERS[target.stage ?? 'pixel']}`,
    '__SHADER_TARGET_MAJOR=6',
    `__SHADER_TARGET_MINOR=${target.minor}`,
  ];
}
