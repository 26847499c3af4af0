// What a compilation hands over at its end, for the command line and the API.

import type { Module } from '../compiler/ir/module.ts';
import type { Program } from '../compiler/pass/pass.ts';
import { disassemble } from '../compiler/targets/dxil/disassembly.ts';
import type { Plan } from './plan.ts';

/** Why the plan will have no backend's output, if it will not. */
export function missingBackend({ triple }: Module, { target }: Plan): string | undefined {
  if (target.name !== 'none') return undefined;
  return triple ? `there is no backend for '${triple}'` : 'the module names no target';
}

/** The text of a program that has been through a backend. */
export function outputText({ module, machine }: Program): string {
  return machine?.assembly ?? disassemble(module);
}
