// What can be wrong with the IR of a step: by its pass's doing, or because the dump does not hold all of it.

import { verifyModule } from '../../compiler/analysis/verifier.ts';
import { isCallSite } from '../../compiler/ir/calls.ts';
import type { Instruction } from '../../compiler/ir/instruction.ts';
import type { Module } from '../../compiler/ir/module.ts';
import { hasErrors, type Diagnostic } from '../../compiler/support/diagnostics.ts';
import { parseModule } from '../../compiler/text/parser.ts';

export interface Flaw {
  readonly message: string;
  /** Whether the parser met a word that it does not know or a size past its limits, which valid IR may hold. */
  readonly mayBeOurs: boolean;
}

/** What LLVM prints in place of an operand that is gone. */
const DANGLING = /<badref>|<null operand!>|<Invalid operator>|<cannot get addrspace!>/;

function firstError(diagnostics: readonly Diagnostic[]): Diagnostic | undefined {
  return diagnostics.find(({ severity }) => severity === 'error');
}

export function findFlaw(text: string): Flaw | undefined {
  const { module, diagnostics, unfamiliarLines } = parseModule(text, { missing: 'assume' });
  const error = firstError(diagnostics) ?? firstError(verifyModule(module));
  if (!error) return undefined;
  const line = error.span?.line ?? 0;
  const source = text.split('\n', line).at(-1) ?? '';
  const dangling = DANGLING.exec(source)?.[0];
  if (dangling) return { message: `'${source.trim()}' refers to a value that is gone`, mayBeOurs: false };
  return { message: error.message, mayBeOurs: unfamiliarLines.has(line) };
}

/** Whether the print of a module stops early: within a line, or before something that it refers to. */
export function lacksDefinitions(text: string): boolean {
  const strictError = firstError(parseModule(text).diagnostics);
  if (!strictError) return false;
  const { diagnostics } = parseModule(text, { missing: 'assume' });
  return !hasErrors(diagnostics) || !/(?:\n|\n\})$/.test(text);
}

/** Whether one of the functions calls another with a signature that it does not have. */
export function hasMismatchedCall(module: Module, functionNames: ReadonlySet<string>): boolean {
  const isMismatched = (inst: Instruction): boolean => {
    if (!isCallSite(inst)) return false;
    const callee = inst.operand(0);
    return callee.kind === 'function' && !callee.isDeclaration && callee.functionType !== inst.data.functionType;
  };
  return module.definitions().some((fn) => functionNames.has(fn.name) && [...fn.instructions()].some(isMismatched));
}
