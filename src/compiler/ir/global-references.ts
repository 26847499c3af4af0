// A global's use list misses mentions inside constants, so whole-module questions about globals are answered here.

import { calledFunction } from './calls.ts';
import { constantParts, isConstant, type Constant } from './constants.ts';
import { isGlobal, type Global } from './globals.ts';
import type { Instruction } from './instruction.ts';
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
  const isFunction = global.kind === 'function';
  const held = isFunction
    ? [global.prefix, global.prologue, global.personality].filter((constant) => constant !== undefined)
    : [global.kind === 'variable' ? global.initializer : global.target].filter((constant) => constant !== undefined);
  if (isFunction) global.forEachInstruction((inst) => addMentions(inst, 0, held));
  return globalsIn(held);
}

function addMentions({ operandUses }: Instruction, first: number, mentions: Constant[]): void {
  for (let at = first; at < operandUses.length; at++) {
    const { value } = operandUses[at];
    if (isConstant(value) && value.kind !== 'int' && value.kind !== 'float') mentions.push(value);
  }
}

/** The globals that are mentioned other than as the callee of a direct call. */
export function addressTakenGlobals(module: Module): Set<Global> {
  const mentions: Constant[] = [];
  for (const global of module.globals()) {
    if (global.kind !== 'function') {
      for (const used of globalsUsedBy(global)) mentions.push(used);
      continue;
    }
    global.forEachInstruction((inst) => addMentions(inst, calledFunction(inst) ? 1 : 0, mentions));
  }
  return globalsIn(mentions);
}
