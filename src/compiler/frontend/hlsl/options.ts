// What DXC's flags say about the language and the target.

import type { Stage } from '../tree/program.ts';

export type HlslVersion = '2018' | '2021' | '202x';

export interface HlslOptions {
  readonly entry?: string;
  /** Such as `ps_6_0`. */
  readonly profile?: string;
  /** Each is `NAME` or `NAME=VALUE`. */
  readonly defines?: readonly string[];
  readonly includeDirectories?: readonly string[];
  /** 2021 by default. */
  readonly version?: HlslVersion;
  readonly has16BitTypes?: boolean;
  readonly isRowMajor?: boolean;
  readonly isStrict?: boolean;
  readonly subnormals?: 'any' | 'preserve' | 'ftz';
}

export interface Target {
  readonly stage: Stage | undefined;
  /** Of shader model 6.`minor`. */
  readonly minor: number;
}

/** Without a profile. Many drivers lack later models. */
export const DEFAULT_MINOR = 6;
const LATEST_MINOR = 8;

const STAGE_PREFIXES: Readonly<Record<Stage, string>> = { pixel: 'ps', vertex: 'vs', compute: 'cs' };
const REFUSED_PREFIXES = new Map([
  ['gs', 'geometry shaders'],
  ['hs', 'hull shaders'],
  ['ds', 'domain shaders'],
  ['ms', 'mesh shaders'],
  ['as', 'amplification shaders'],
  ['lib', 'libraries'],
]);

export function profileName(stage: Stage, minor: number): string {
  return `${STAGE_PREFIXES[stage]}_6_${minor}`;
}

/** The target, or why there is none. As in DXC, models 4 and 5 mean 6.0. */
export function parseProfile(profile: string): Target | string {
  const [, prefix = '', major, minor] = /^([a-z]+)_([4-6])_(\d+|x)$/.exec(profile) ?? [];
  const refused = REFUSED_PREFIXES.get(prefix);
  if (refused)
    return `${refused} are not supported; the profile must be a pixel, vertex or compute one, such as ps_6_0`;
  const stage = (['pixel', 'vertex', 'compute'] as const).find((each) => STAGE_PREFIXES[each] === prefix);
  if (!stage) return `unknown profile '${profile}'; expected one such as ps_6_0, vs_6_0 or cs_6_6`;
  if (major !== '6') return { stage, minor: 0 };
  if (Number(minor) <= LATEST_MINOR) return { stage, minor: Number(minor) };
  return `shader model 6.${minor} is not supported; the latest is 6.${LATEST_MINOR}`;
}
