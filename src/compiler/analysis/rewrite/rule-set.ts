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

/** Most rules fail at a glance at the operands, which costs far less than an attempt to match. */
interface Candidate {
  readonly rule: Rule;
  /** What its pattern asks to find among the operands: operators, or `CONSTANT`. */
  readonly needs: readonly string[];
}

const CONSTANT = 'a constant';

/** A table of rules, tried in order. It is parsed when first used. */
export class RuleSet {
  private readonly table: readonly string[];
  private byOperator: Map<string, Candidate[]> | undefined;

  constructor(table: readonly string[]) {
    this.table = table;
  }

  find(inst: Instruction, isWanted?: Judge): Rewrite | undefined {
    this.byOperator ??= indexByOperator(parseRules(this.table));
    const candidates = this.byOperator.get(operatorOf(inst));
    if (!candidates) return undefined;
    const present = operandSorts(inst);
    let match: Match | undefined;
    for (const { rule, needs } of candidates) {
      if (!hasAll(present, needs)) continue;
      const replacement = applyRule(rule, inst, (match ??= { bindings: new Map(), matched: [] }), isWanted);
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

function operandSorts({ operandUses, opcode }: Instruction): string[] {
  const sorts: string[] = [];
  for (let at = opcode === 'call' ? 1 : 0; at < operandUses.length; at++) {
    const { value } = operandUses[at];
    if (value.kind === 'instruction') {
      const operator = operatorOf(value);
      sorts.push(operator, mirrorOf(operator) ?? operator);
    } else if (isConstant(value)) sorts.push(CONSTANT);
  }
  return sorts;
}

function hasAll(present: readonly string[], needs: readonly string[]): boolean {
  for (const need of needs) if (!present.includes(need)) return false;
  return true;
}

function indexByOperator(rules: readonly Rule[]): Map<string, Candidate[]> {
  const index = new Map<string, Candidate[]>();
  for (const rule of rules) {
    const { operator, operands } = rule.pattern;
    const needs = operands.flatMap((term) => {
      if (term.kind === 'application') return [term.operator];
      return term.kind === 'literal' || term.isConstant ? [CONSTANT] : [];
    });
    for (const key of new Set([operator, mirrorOf(operator) ?? operator]))
      index.set(key, [...(index.get(key) ?? []), { rule, needs }]);
  }
  return index;
}
