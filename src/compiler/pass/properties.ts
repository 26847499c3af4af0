import { cycleInfo } from '../analysis/loops.ts';
import { findUnstructuredBranch } from '../analysis/structure.ts';
import type { Func } from '../ir/function.ts';
import type { Identified } from '../ir/origin.ts';
import { InputError } from '../support/diagnostics.ts';
import type { Pass, Property } from './pass.ts';

interface PropertyTest {
  /** Completes "cannot handle …". */
  readonly obstacle: string;
  readonly providedBy: string;
  findViolation(fn: Func): Identified | undefined;
}

const TESTS: Record<Property, PropertyTest> = {
  'no-switch': {
    obstacle: 'a switch',
    providedBy: 'lower-switch',
    findViolation: (fn) => [...fn.blocks].map((block) => block.terminator).find((end) => end.opcode === 'switch'),
  },
  reducible: {
    obstacle: 'a cycle with several entries',
    providedBy: 'fix-irreducible',
    findViolation: (fn) => cycleInfo(fn).all.find((cycle) => !cycle.isReducible)?.header,
  },
  structured: {
    obstacle: 'a divergent branch that is neither an if nor the end of a loop',
    providedBy: 'amdgpu-unify-divergent-exit-nodes and structurizecfg',
    findViolation: (fn) => findUnstructuredBranch(fn)?.terminator,
  },
};

/** Turns a pipeline that lacks a pass into a message that names it. */
export function checkRequirements(pass: Pass, fn: Func): void {
  for (const property of pass.requires ?? []) {
    const test = TESTS[property];
    const violation = test.findViolation(fn);
    if (violation) {
      const message = `${pass.name} cannot handle ${test.obstacle}: run ${test.providedBy} before it`;
      throw new InputError(message, violation.origin.span);
    }
  }
}
