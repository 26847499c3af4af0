/** What `"target-cpu"` and `"target-features"` ask for. The user's own choices come before them. */
import { findAttribute } from '../../ir/attributes.ts';
import type { Func } from '../../ir/function.ts';
import type { Module } from '../../ir/module.ts';
import type { Options } from '../../pass/pass.ts';
import { InputError } from '../../support/diagnostics.ts';
import { findProcessor } from './isa/processors.ts';
import { createSubtarget, type Subtarget, type Switches, type WaveSize } from './isa/subtarget.ts';

/** The loader checks these once for a whole code object. Only processors that can replay have either. */
const MODULE_SWITCHES = ['sramecc', 'xnack'];

/** Options of llc's code generator. The features not named anywhere here only say what the processor has. */
// prettier-ignore
const IGNORED_FEATURES = new Set([
  'auto-waitcnt-before-barrier', 'enable-ds128', 'enable-flat-scratch', 'enable-prt-strict-null', 'flat-for-global',
  'load-store-opt', 'max-private-element-size-8', 'max-private-element-size-16', 'promote-alloca', 'real-true16',
  'relaxed-buffer-oob-mode', 'si-scheduler', 'tgsplit', 'trap-handler', 'unaligned-access-mode', 'unsafe-ds-offset-folding',
]);

/** Reads a list such as `+cumode,-xnack`. The last mention of a feature counts. */
export function parseSwitches(list: string | undefined): Switches {
  const entries = list?.split(',').filter((entry) => /^[+-]./.test(entry)) ?? [];
  return new Map(entries.map((entry) => [entry.slice(1), entry.startsWith('+')]));
}

function switchesOf({ attributes }: Func): Switches {
  return parseSwitches(findAttribute(attributes.function, 'target-features')?.value);
}

/** Under its main name, if we have it. */
export function statedProcessor({ attributes }: Func): string | undefined {
  const name = findAttribute(attributes.function, 'target-cpu')?.value;
  if (!name || name === 'generic' || name === 'generic-hsa') return undefined;
  return findProcessor(name)?.name ?? name;
}

/** Both sizes, if the function contradicts itself. */
export function statedWaveSizes(fn: Func): WaveSize[] {
  const switches = switchesOf(fn);
  return ([32, 64] as const).filter((size) => switches.get(`wavefrontsize${size}`));
}

/** The features of a function that would change llc's code and do not change ours. */
export function ignoredFeatures(fn: Func): string[] {
  return [...switchesOf(fn)]
    .filter(([name]) => IGNORED_FEATURES.has(name))
    .map(([name, isOn]) => `${isOn ? '+' : '-'}${name}`);
}

/** The settings that all the functions of a module share. */
export function sharedSwitches(module: Module, options: Options): Switches {
  const chosen = parseSwitches(options.features);
  if (!findProcessor(options.cpu ?? '')?.features.canReplay) return chosen;
  const shared = new Map(chosen);
  for (const fn of module.definitions()) {
    for (const [name, isOn] of switchesOf(fn)) {
      if (!MODULE_SWITCHES.includes(name) || chosen.has(name)) continue;
      if (shared.get(name) === !isOn) {
        throw new InputError(`@${fn.name} and an earlier function disagree on the feature ${name}`, fn.origin.span);
      }
      shared.set(name, isOn);
    }
  }
  return shared;
}

export function subtargetOf(fn: Func, options: Options, shared: Switches = parseSwitches(options.features)): Subtarget {
  const cpu = options.cpu ?? statedProcessor(fn);
  const possible = cpu === undefined ? undefined : findProcessor(cpu)?.waveSizes;
  return createSubtarget({
    cpu,
    triple: fn.module.triple,
    waveSize: options.waveSize ?? statedWaveSizes(fn).find((size) => possible?.includes(size)),
    switches: new Map([...switchesOf(fn), ...shared]),
  });
}
