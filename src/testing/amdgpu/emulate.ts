/** Wraps a few lines of assembly in a kernel and runs them on the wave emulator. */
import type { Launch } from '../../exec/launch/launch.ts';
import { resultElements, type RunOptions } from '../../exec/launch/results.ts';
import { emulate } from '../../exec/wave/emulate.ts';

export interface SnippetOptions extends RunOptions {
  readonly cpu?: string;
  readonly lanes?: number;
  /** The starting contents of the buffer. By default it has a zero for each lane. */
  readonly words?: readonly number[];
  /** Descriptor fields without their `.amdhsa_` prefix. */
  readonly descriptor?: Readonly<Record<string, number | string>>;
  /** Further functions, data or metadata. */
  readonly after?: string;
  readonly launch?: Partial<Launch>;
}

/**
 * Runs `body`, whose first line is line 1, and returns the buffer's words. It starts with the lane's number in v0 and
 * the address of the arguments in s[0:1]; the only argument is the buffer. ` / ` also separates lines.
 */
export function runSnippet(body: string, options: SnippetOptions = {}): number[] {
  const { cpu = 'gfx900', lanes = 4, words = Array.from({ length: lanes }, () => 0), after = '', trace } = options;
  const descriptor = {
    user_sgpr_kernarg_segment_ptr: 1,
    next_free_vgpr: 16,
    next_free_sgpr: 40,
    ...options.descriptor,
  };
  const fields = Object.entries(descriptor).map(([name, value]) => `.amdhsa_${name} ${value}`);
  const assembly = [`main: ${body}`, 's_endpgm', '.amdhsa_kernel main', ...fields, '.end_amdhsa_kernel', after];
  const launch: Launch = {
    workgroupSize: [lanes, 1, 1],
    workgroups: [1, 1, 1],
    args: [{ type: 'u32', buffer: words }],
    resources: {},
    ...options.launch,
  };
  return resultElements(emulate(assembly.join('\n').replaceAll(' / ', '\n'), launch, { cpu, trace }))[0].map(Number);
}

/** Runs `body` with the buffer's address in s[36:37] and the lane's word in v1, and returns what it leaves in v1. */
export function computeLanes(body: string, options: SnippetOptions = {}): number[] {
  const isGfx6 = options.cpu === 'gfx600';
  const access = (action: string): string => {
    if (isGfx6) return `buffer_${action}_dword v1, v15, s[36:39], 0 offen`;
    return action === 'load' ? 'global_load_dword v1, v15, s[36:37]' : 'global_store_dword v15, v1, s[36:37]';
  };
  const lines = [
    's_load_dwordx2 s[36:37], s[0:1], 0',
    's_mov_b32 s38, -1',
    's_mov_b32 s39, 0',
    'v_lshlrev_b32 v15, 2, v0',
    's_waitcnt lgkmcnt(0)',
    access('load'),
    's_waitcnt vmcnt(0)',
    body,
    access('store'),
  ];
  return runSnippet(lines.join('\n'), { lanes: options.words?.length, ...options });
}
