import { describe, expect, test } from 'vitest';
import { checkRule } from '../../../../testing/ir/rule-check.ts';
import { IDENTITIES } from '../../../analysis/rewrite/identities.ts';
import { parseRules } from '../../../analysis/rewrite/rule.ts';
import { COMBINING_RULES } from './rules.ts';

describe.each([
  ['identity', IDENTITIES],
  ['combining rule', COMBINING_RULES],
])('%s', (_, table) => {
  test.each(parseRules(table))('$text', (rule) => {
    const { applications, counterexample } = checkRule(rule);
    expect(counterexample).toBeUndefined();
    expect(applications).toBeGreaterThan(0);
  });
});

test.each([
  '(sdiv x A) => (ashr x (log2 A)) if (power-of-two A)',
  '(sub.nsw? x A) => (add.nsw? x (neg A))',
  '(select c x false) => (and c x)',
  '(fadd x 0.0) => x',
])('the check refutes %s', (text) => {
  expect(checkRule(parseRules([text])[0]).counterexample).toBeDefined();
});
