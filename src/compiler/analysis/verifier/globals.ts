import { constantParts, type Constant } from '../../ir/constants.ts';
import type { Func } from '../../ir/function.ts';
import { isGlobal, type Global, type GlobalAlias } from '../../ir/globals.ts';
import type { Module } from '../../ir/module.ts';
import type { Identified } from '../../ir/origin.ts';
import { VOID } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { printType } from '../../text/printer.ts';
import { intrinsicProblem } from './intrinsics.ts';
import { quoted, type Problem, type Problems } from './problems.ts';
import { expressionProblem } from './types.ts';

/** Checks each constant once, however many instructions share it. */
export class ConstantChecker {
  private readonly module: Module;
  private readonly problems: Problems;
  private readonly seen = new Set<Constant>();

  constructor(module: Module, problems: Problems) {
    this.module = module;
    this.problems = problems;
  }

  check(value: Value | undefined, user: Identified): void {
    if (!value || !(value.kind === 'expression' || value.kind === 'aggregate' || isGlobal(value))) return;
    const pending: Constant[] = [value];
    for (let constant; (constant = pending.pop());) {
      if (this.seen.has(constant)) continue;
      this.seen.add(constant);
      const problem = this.problemWith(constant);
      if (problem) this.problems.add(user, problem);
      for (const part of constantParts(constant)) pending.push(part);
    }
  }

  private problemWith(constant: Constant): Problem {
    if (constant.kind === 'expression') return expressionProblem(constant);
    const isStray = isGlobal(constant) && constant.parent !== this.module;
    return isStray ? `'@${constant.name}' is used but is not in the module` : undefined;
  }
}

export function checkGlobal(global: Global, constants: ConstantChecker, problems: Problems): void {
  let problem: Problem;
  if (global.kind === 'function') {
    for (const constant of [global.prefix, global.prologue, global.personality]) constants.check(constant, global);
    problem = signatureProblem(global);
  } else if (global.kind === 'alias') {
    constants.check(global.target, global);
  } else {
    const { initializer, valueType } = global;
    constants.check(initializer, global);
    if (initializer && initializer.type !== valueType) {
      problem = `${quoted(global)} holds ${printType(valueType)}, but starts as ${printType(initializer.type)}`;
    }
  }
  if (problem) problems.add(global, problem);
}

function signatureProblem(fn: Func): Problem {
  const isKernel = fn.callingConvention === 'amdgpu_kernel';
  if (isKernel && fn.functionType.result !== VOID) return `kernel ${quoted(fn)} must return void`;
  if (fn.isDeclaration && fn.hasLocalLinkage) return `${quoted(fn)} is ${fn.linkage}, so it needs a body`;
  return fn.hasUses ? intrinsicProblem(fn) : undefined;
}

export function checkAliasCycles(module: Module, problems: Problems): void {
  const walkOf = new Map<GlobalAlias, GlobalAlias>();
  for (const start of module.aliases) {
    let next: Constant | undefined = start;
    for (; next?.kind === 'alias' && !walkOf.has(next); next = next.target) walkOf.set(next, start);
    if (next?.kind === 'alias' && walkOf.get(next) === start)
      problems.add(next, `${quoted(next)} is an alias of itself`);
  }
}
