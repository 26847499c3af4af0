// Checks the rules that every pass may rely on and must preserve: well-formed blocks, operand types, phis that agree
// with the edges, and definitions that dominate their uses. Debug-info fields and exotic attributes are not checked.

import type { Func } from '../ir/function.ts';
import type { Module } from '../ir/module.ts';
import type { Diagnostic } from '../support/diagnostics.ts';
import { checkBlocks, checkDominance, checkPhis } from './verifier/control-flow.ts';
import { checkAliasCycles, checkGlobal, ConstantChecker } from './verifier/globals.ts';
import { Problems } from './verifier/problems.ts';
import { typeProblem } from './verifier/types.ts';

export function verifyModule(module: Module): Diagnostic[] {
  const problems = new Problems();
  const constants = new ConstantChecker(module, problems);
  checkAliasCycles(module, problems);
  for (const global of module.globals()) {
    checkGlobal(global, constants, problems);
    if (global.kind === 'function') checkBody(global, constants, problems);
  }
  return problems.inSourceOrder();
}

export function verifyFunction(fn: Func): Diagnostic[] {
  const problems = new Problems();
  checkBody(fn, new ConstantChecker(fn.module, problems), problems);
  return problems.inSourceOrder();
}

function checkBody(fn: Func, constants: ConstantChecker, problems: Problems): void {
  // The other checks walk the graph, so they need one.
  if (fn.isDeclaration || !checkBlocks(fn, problems)) return;
  for (let block = fn.blocks.first; block; block = block.next) {
    checkPhis(block, problems);
    for (let inst = block.instructions.first; inst; inst = inst.next) {
      const problem = typeProblem(inst);
      if (problem) problems.add(inst, problem);
      for (const { value } of inst.operandUses) constants.check(value, inst);
    }
  }
  checkDominance(fn, problems);
}
