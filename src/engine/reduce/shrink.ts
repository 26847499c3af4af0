/**
 * The search for a smaller module. It makes the changes of one kind in runs, from all at once down to one at a time, as
 * delta debugging does, and goes round the kinds until none helps. It knows nothing of what makes a module worth
 * keeping.
 */
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { verifyModule } from '../../compiler/analysis/verifier.ts';
import { isConstant } from '../../compiler/ir/constants.ts';
import type { Module } from '../../compiler/ir/module.ts';
import { hasErrors } from '../../compiler/support/diagnostics.ts';
import { parseModule } from '../../compiler/text/parser.ts';
import { printModule } from '../../compiler/text/printer.ts';
import { ANNOTATION_EDITS, dropDebugInfo } from './annotations.ts';
import { CODE_EDITS, instructionsOf, type Edit } from './edits.ts';
import { tidy } from './tidy.ts';

/** Valid IR. */
export interface Candidate {
  readonly text: string;
  readonly instructions: number;
  /** Operands that are not constants. */
  readonly uses: number;
}

/** Yields candidates, each smaller than the best so far, and must be told of each whether it is to be the new best. */
export type Search<Result = void> = Generator<Candidate, Result, boolean>;

/** Runs shrink faster than by halves, since a run of changes that fails seldom has a half that passes. */
const RUN_DIVISOR = 4;

export function candidateOf(module: Module, text: string = printModule(module)): Candidate {
  const instructions = instructionsOf(module);
  const uses = instructions.flatMap((inst) => inst.operands()).filter((value) => !isConstant(value)).length;
  return { text, instructions: instructions.length, uses };
}

export function readCandidate(text: string): Module {
  return parseModule(text, { missing: 'assume-in-fragment' }).module;
}

function isSmaller(a: Candidate, b: Candidate): boolean {
  return (a.instructions - b.instructions || a.uses - b.uses || a.text.length - b.text.length) < 0;
}

export function* shrink(start: Candidate): Search<Candidate> {
  let best = start;
  const tried = new Set<string>();

  function* attempt(module: Module): Search<boolean> {
    const text = printModule(module);
    const digest = bytesToHex(sha256(utf8ToBytes(text)));
    if (tried.has(digest)) return false;
    tried.add(digest);
    const candidate = candidateOf(module, text);
    if (!isSmaller(candidate, best) || !isValid(text) || !(yield candidate)) return false;
    best = candidate;
    return true;
  }

  function* apply(edit: Edit, tidies: boolean): Search {
    let count = edit(readCandidate(best.text)).length;
    for (let run = count; run > 0; run = run === 1 ? 0 : Math.ceil(run / RUN_DIVISOR)) {
      // From the end, so that a change that is kept does not renumber those still to come.
      for (let end = count; end > 0; end = Math.min(end - run, count)) {
        const module = readCandidate(best.text);
        for (const change of edit(module).slice(Math.max(0, end - run), end)) change();
        if (tidies) tidy(module);
        if (yield* attempt(module)) count = edit(readCandidate(best.text)).length;
      }
    }
  }

  function* applyAll(edits: readonly Edit[], tidies: boolean): Search<boolean> {
    const before = best;
    for (const edit of edits) yield* apply(edit, tidies);
    return best !== before;
  }

  yield* applyAll([dropDebugInfo, ...ANNOTATION_EDITS], false);
  for (;;) {
    while (yield* applyAll(CODE_EDITS, true));
    // A fault may need the very dead code or empty block that tidying removes.
    const untidily = (yield* isTidy()) ? [] : CODE_EDITS;
    if (!(yield* applyAll([...untidily, ...ANNOTATION_EDITS], false))) return best;
  }

  function* isTidy(): Search<boolean> {
    const module = readCandidate(best.text);
    tidy(module);
    return !isSmaller(candidateOf(module), best) || (yield* attempt(module));
  }
}

function isValid(text: string): boolean {
  const { module, diagnostics } = parseModule(text, { missing: 'assume-in-fragment' });
  return !hasErrors(diagnostics) && verifyModule(module).length === 0;
}
