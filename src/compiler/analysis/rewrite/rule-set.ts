import { isConstant } from '../../ir/constants.ts';
import { flushesSubnormals } from '../../ir/fold/evaluate.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { subnormalModes } from '../../ir/subnormal-modes.ts';
import { mustFlush } from '../flushing.ts';
import { type Draft, Drafter } from './draft.ts';
import { type Match, matchTerm } from './match.ts';
import { parseRules, type Rule } from './rule.ts';
import { mirrorOf, operatorOf } from './vocabulary.ts';

export interface Rewrite {
  readonly rule: Rule;
  readonly replacement: Draft;
}

/** Lets the caller turn down a replacement that is right but unwanted. */
export type Judge = (replacement: Draft, match: Match) => boolean;

/** A table of rules, tried in order. It is parsed when first used. */
export class RuleSet {
  private readonly table: readonly string[];
  private byOperator: Map<string, Rule[]> | undefined;

  constructor(table: readonly string[]) {
    this.table = table;
  }

  find(inst: Instruction, isWanted?: Judge): Rewrite | undefined {
    this.byOperator ??= indexByOperator(parseRules(this.table));
    const match: Match = { bindings: new Map(), matched: [] };
    for (const rule of this.byOperator.get(operatorOf(inst)) ?? []) {
      const replacement = applyRule(rule, inst, match, isWanted);
      if (replacement) return { rule, replacement };
    }
    return undefined;
  }
}

/** `match` is scratch space, and is left empty. */
function applyRule(rule: Rule, inst: Instruction, match: Match, isWanted?: Judge): Draft | undefined {
  let replacement: Draft | undefined;
  const isApplicable = matchTerm(rule.pattern, inst, match, () => {
    const drafter = new Drafter(match, inst.function.module.layout, subnormalModes(inst.function));
    if (!rule.conditions.every((condition) => drafter.holds(condition))) return false;
    replacement = drafter.draft(rule.replacement, inst.type);
    if (replacement === undefined || replacement === inst || !keepsFlushing(inst, replacement)) return false;
    return isWanted?.(replacement, match) ?? true;
  });
  return isApplicable ? replacement : undefined;
}

/** Rules move signs about, which flushing to +0 does not allow. */
function keepsFlushing(inst: Instruction, replacement: Draft): boolean {
  if (!mustFlush(inst) || (replacement.kind !== 'new' && isConstant(replacement))) return true;
  const { single, other } = subnormalModes(inst.function);
  const keepsSigns = [single.input, other.input].every((input) => input === 'ieee' || input === 'preserve-sign');
  return keepsSigns && replacement.kind === 'new' && flushesSubnormals(replacement);
}

function indexByOperator(rules: readonly Rule[]): Map<string, Rule[]> {
  const index = new Map<string, Rule[]>();
  for (const rule of rules) {
    const { operator } = rule.pattern;
    for (const key of new Set([operator, mirrorOf(operator) ?? operator]))
      index.set(key, [...(index.get(key) ?? []), rule]);
  }
  return index;
}
