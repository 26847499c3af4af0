// A global's use list misses mentions inside constants, so whole-module questions about globals are answered here.

import { calledFunction } from './calls.ts';
import { constantParts, isConstant, type Constant } from './constants.ts';
import { isGlobal, type Global } from './globals.ts';
import type { Module } from './module.ts';

/** The globals that `constants` mention, at any depth. Initializers are not followed. */
export function globalsIn(constants: Iterable<Constant>): Set<Global> {
  const seen = new Set(constants);
  const globals = new Set<Global>();
  for (const constant of seen) {
    if (isGlobal(constant)) globals.add(constant);
    for (const part of constantParts(constant)) seen.add(part);
  }
  return globals;
}

/** The globals that a global's initializer, target or body mentions. Metadata does not count. */
export function globalsUsedBy(global: Global): Set<Global> {
  const held =
    global.kind === 'function'
      ? [
          global.prefix,
          global.prologue,
          global.personality,
          ...global.instructions().flatMap((inst) => inst.operands()),
        ]
      : [global.kind === 'variable' ? global.initializer : global.target];
  return globalsIn(held.filter((value): value is Constant => value !== undefined && isConstant(value)));
}

/** The globals that are mentioned other than as the callee of a direct call. */
export function addressTakenGlobals(module: Module): Set<Global> {
  const mentions: Constant[] = [];
  for (const global of module.globals()) {
    if (global.kind !== 'function') {
      for (const used of globalsUsedBy(global)) mentions.push(used);
      continue;
    }
    for (const inst of global.instructions()) {
      for (const value of inst.operands().slice(calledFunction(inst) ? 1 : 0))
        if (isConstant(value)) mentions.push(value);
    }
  }
  return globalsIn(mentions);
}
