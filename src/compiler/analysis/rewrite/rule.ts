/**
 * The language of rewrite rules: `pattern => replacement`, perhaps followed by `if` and conditions that must all hold.
 *
 *     (add (add x A) B) => (add x (add A B))
 *     (udiv.exact? x A) => (lshr.exact? x (log2 A)) if (power-of-two A)
 *
 * | Form                   | Meaning                                                                            |
 * | ---------------------- | ---------------------------------------------------------------------------------- |
 * | `x`, `A`               | Any value; any constant number, or splat of one. The same name is the same value   |
 * | `0`, `-1`, `1.0`, `MIN`| A literal, of the type that its place calls for                                    |
 * | `(op a b)`             | An opcode, an `icmp` predicate or an intrinsic. It matches either way round if it commutes |
 * | `t@(op a b)`           | Also gives the matched instruction a name                                          |
 * | `add.nsw`, `add.nsw?`  | A flag; with `?`, one that the replacement gets only if the pattern had it         |
 * | `eq\|ne`               | One rule for each alternative. All such lists in a rule advance together           |
 *
 * Operations on constants are folded, so they serve as the arithmetic of replacements and conditions.
 */
import { Flag } from '../../ir/opcodes.ts';
import { assert, defined } from '../../support/assert.ts';

export type Term = Name | Literal | Application;

export interface Name {
  readonly kind: 'name';
  readonly name: string;
  readonly isConstant: boolean;
}

export interface Literal {
  readonly kind: 'literal';
  readonly text: string;
}

export interface Application {
  readonly kind: 'application';
  readonly operator: string;
  readonly operands: readonly Term[];
  readonly flags: number;
  readonly optionalFlags: number;
  readonly label: string | undefined;
}

export interface Rule {
  readonly text: string;
  readonly pattern: Application;
  readonly replacement: Term;
  readonly conditions: readonly Term[];
}

/** Each takes one operand, which stands where `x` does. */
const ABBREVIATIONS: Readonly<Record<string, string | undefined>> = {
  not: '(xor x -1)',
  neg: '(sub 0 x)',
  log2: '(cttz x false)',
  'power-of-two': '(eq (ctpop x) 1)',
};

export function parseRules(table: readonly string[]): Rule[] {
  return table.flatMap(expandAlternatives).map(parseRule);
}

function expandAlternatives(text: string): string[] {
  const list = /[^\s()|]+(\|[^\s()|]+)+/g;
  const count = text.match(list)?.[0].split('|').length ?? 1;
  return Array.from({ length: count }, (_, index) =>
    text.replace(list, (choices) => defined(choices.split('|')[index], `an alternative of ${text}`)),
  );
}

function parseRule(text: string): Rule {
  const [[pattern], [replacement], conditions = []] = text.split(/ => | if /).map((part) => parseTerms(part));
  assert(pattern.kind === 'application', `the pattern of ${text} is an operation`);
  return { text, pattern, replacement, conditions };
}

/** When it expands an abbreviation, `argument` is what `x` stands for. */
function parseTerms(text: string, argument?: Term): Term[] {
  const tokens = text.match(/(\w@)?\(|\)|[^\s()]+/g)?.reverse() ?? [];

  function readList(): Term[] {
    const terms: Term[] = [];
    for (let token = tokens.pop(); token !== undefined && token !== ')'; token = tokens.pop()) {
      if (token.endsWith('(')) terms.push(readApplication(token.length > 1 ? token[0] : undefined));
      else if (!/^[a-zA-Z]$/.test(token)) terms.push({ kind: 'literal', text: token });
      else terms.push(argument ?? { kind: 'name', name: token, isConstant: token === token.toUpperCase() });
    }
    return terms;
  }

  function readApplication(label: string | undefined): Term {
    const [operator, ...flags] = defined(tokens.pop(), 'an operator').split('.');
    const operands = readList();
    const abbreviation = ABBREVIATIONS[operator];
    if (abbreviation) return parseTerms(abbreviation, operands[0])[0];
    const optionalFlags = flagBits(flags.filter((flag) => flag.endsWith('?')));
    return { kind: 'application', operator, operands, flags: flagBits(flags) & ~optionalFlags, optionalFlags, label };
  }

  return readList();
}

function flagBits(names: readonly string[]): number {
  const bitOf = (name: string): number => defined(Flag[name.replace('?', '') as keyof typeof Flag], `the flag ${name}`);
  return names.reduce((bits, name) => bits | bitOf(name), 0);
}
