/** The examples. Each is a file in `sources/` and the pass that it opens on. */
import type { WorkspaceFields } from '../../formats/workspace.ts';
import hopsDump from './sources/hops-dump.txt?raw';

export interface Example {
  readonly title: string;
  readonly group: string;
  readonly workspace: WorkspaceFields;
}

const SOURCES = import.meta.glob<string>('./sources/*.ll', { query: '?raw', import: 'default', eager: true });

/** A kernel, opened on one of the backend's own steps. */
export function inBackend(file: string, pass: string, extra: Partial<WorkspaceFields> = {}): WorkspaceFields {
  return { source: SOURCES[`./sources/${file}.ll`], step: { name: pass, occurrence: 0 }, ...extra };
}

/** A function, with one pass and no backend. */
export function withPass(file: string, pass: string, extra: Partial<WorkspaceFields> = {}): WorkspaceFields {
  return inBackend(file, pass, { pipeline: pass, ...extra });
}

const GROUPS: Record<string, Record<string, WorkspaceFields>> = {
  'Divergent control flow': {
    'If and else': inBackend('if-else', 'structurizecfg'),
    'A loop that lanes leave one by one': inBackend('divergent-loop', 'si-annotate-control-flow'),
    'Early returns': inBackend('early-exits', 'amdgpu-unify-divergent-exit-nodes'),
    'A switch': inBackend('switch', 'lower-switch'),
    'A cycle with two entries': inBackend('irreducible', 'fix-irreducible'),
    'A loop with two exits': inBackend('two-exits', 'unify-loop-exits'),
  },
  Registers: {
    'Values that hold registers': inBackend('pressure', 'amdgpu-regalloc', { views: ['Assembly', 'Diff'] }),
  },
  'SSA and clean-up': {
    'Variables become phis': withPass('variables', 'mem2reg'),
    'A tangle of branches': withPass('tangle', 'simplifycfg'),
    'Dead code': withPass('dead-code', 'dce'),
    'Three returns': withPass('returns', 'mergereturn'),
    'A value used after its loop': withPass('loop-value', 'lcssa'),
  },
  DirectX: {
    'A compute shader, from LLVM IR to DXIL': inBackend('smooth', 'dxil-op-lower', { views: ['Assembly', 'Diff'] }),
    'Modern IR made fit for DXIL': withPass('modern-ir', 'dxil-prepare', { target: 'none', wholeModule: true }),
    'A constant switch with twin edges': withPass('constant-switch', 'dxil-remove-dead-blocks', { target: 'none' }),
  },
  'Intel IGC': {
    'Freezing poison': withPass('freeze', 'igc-evaluate-freeze'),
    'Ending an unreachable path': withPass('unreachable', 'igc-unreachable-handling'),
  },
};

export const EXAMPLES: readonly Example[] = Object.entries(GROUPS).flatMap(([group, examples]) =>
  Object.entries(examples).map(([title, workspace]) => ({ title, group, workspace })),
);

/** What a first visit shows. */
export const FIRST_EXAMPLE = EXAMPLES[0];

/**
 * What `opt-22 -print-changed` prints for a small kernel. Its `fix-irreducible` drops a phi entry, which Bisect finds.
 */
export const EXAMPLE_DUMP = { title: 'A bug in LLVM 22, to bisect', name: 'opt-22 -print-changed', text: hopsDump };
