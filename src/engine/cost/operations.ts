// What the estimate needs to know of a line of assembly. It goes by the text, so it serves any compiler's code.

import type { CountedAccess, Counter } from '../../compiler/targets/amdgpu/isa/features.ts';
import type { Subtarget } from '../../compiler/targets/amdgpu/isa/subtarget.ts';
import { pipeOf, type Pipe } from '../../compiler/targets/amdgpu/isa/timing.ts';
import { effectsOf } from '../machine/assembly/effects.ts';
import type { Statement } from '../machine/assembly/outline.ts';
import { namesIn, setOf } from '../machine/liveness.ts';
import { opcodeSpelled } from '../machine/meanings.ts';

export interface Operation {
  readonly pipe: Pipe;
  readonly reads: readonly string[];
  readonly writes: readonly string[];
  /** What it is to the counters, if they count it. */
  readonly access: CountedAccess | undefined;
  /** The most operations that it lets stay in flight on each counter. Undefined unless it waits. */
  readonly waits: readonly (readonly [Counter, number])[] | undefined;
  /** Cycles for which it does nothing on purpose. */
  readonly idles: number;
}

/** For what the opcode table lacks. The first that fits counts. */
const PIPES_BY_NAME: readonly (readonly [RegExp, Pipe])[] = [
  [/^s_(?:buffer_)?(?:load|store|atomic)/, 'scalarMemory'],
  [/^s_(?:c?branch|call|(?:set|swap)_?pc)/, 'branch'],
  [/^s_/, 'scalar'],
  [/^v_(?:s?mfma|s?wmma)/, 'matrix'],
  [/^v_.*_f64/, 'double'],
  [/^v_(?:s_)?(?:rcp|rsq|sqrt|exp|log|sin|cos)_/, 'transcendental'],
  [/^v_/, 'vector'],
  [/^l?ds_/, 'lds'],
  [/^exp(?:ort)?$/, 'export'],
  [/^(?:t?buffer|global|flat|scratch|image)_/, 'memory'],
];

/** The hardware takes these out before they would be issued. */
const HINT = /^s_(?:delay_alu|clause|code_end|(?:set_)?inst_prefetch)/;

// prettier-ignore
const COUNTERS: Readonly<Record<string, Counter>> = {
  vm: 'vm', load: 'vm', exp: 'exp', lgkm: 'lgkm', ds: 'lgkm', vs: 'vs', store: 'vs', sample: 'sample', km: 'km',
};

export function operationOf(statement: Statement, subtarget: Subtarget): Operation {
  const { mnemonic, operands } = statement;
  const effects = effectsOf(statement);
  const [reads, writes] = [effects.reads, effects.writes].map((registers) => namesIn(setOf(registers)));
  const opcode = opcodeSpelled(mnemonic);
  const guessed = PIPES_BY_NAME.find(([pattern]) => pattern.test(mnemonic))?.[1] ?? 'none';
  const pipe = HINT.test(mnemonic) ? 'none' : opcode ? pipeOf(opcode) : guessed;
  const idles = mnemonic === 's_nop' ? Number(operands) * subtarget.timings.scalar.issue || 0 : 0;
  return { pipe, reads, writes, access: accessOf(mnemonic, pipe, writes), waits: waitsOf(statement), idles };
}

function accessOf(mnemonic: string, pipe: Pipe, writes: readonly string[]): CountedAccess | undefined {
  if (pipe === 'scalarMemory') return 'scalar';
  if (pipe === 'export' || /^l?ds_(?:param|direct)/.test(mnemonic)) return 'export';
  if (pipe === 'lds') return 'lds';
  if (pipe !== 'memory' || /_(?:inv|wb|wbinv)/.test(mnemonic)) return undefined;
  return writes.length === 0 ? 'store' : /^image_(?:sample|gather|get_lod)/.test(mnemonic) ? 'sample' : 'load';
}

function waitsOf({ mnemonic, operands }: Statement): Operation['waits'] {
  if (mnemonic === 's_waitcnt') {
    if (Number(operands) === 0) return (['vm', 'exp', 'lgkm'] as const).map((counter) => [counter, 0]);
    return [...operands.matchAll(/(vm|exp|lgkm)cnt\((\w+)\)/g)].map(([, name, count]) => [
      COUNTERS[name],
      Number(count),
    ]);
  }
  const [, name, withLds] = /^s_wait(?:cnt)?_([a-z]+)cnt(_dscnt)?$/.exec(mnemonic) ?? [];
  if (!(name in COUNTERS)) return undefined;
  const count = Number(operands.split(',').at(-1));
  return withLds
    ? [
        [COUNTERS[name], count >> 8],
        ['lgkm', count & 0xff],
      ]
    : [[COUNTERS[name], count]];
}
