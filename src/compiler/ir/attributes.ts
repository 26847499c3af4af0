import type { Type } from './types.ts';

/** One attribute, kept as written so that unknown ones survive. */
export interface Attribute {
  readonly name: string;
  /** True for a string attribute such as `"target-cpu"="gfx900"`. */
  readonly quoted?: boolean;
  /** A string attribute's value, the number after `align`, or the text between the parentheses of `memory(…)`. */
  readonly value?: string;
  /** The type in `byval(…)` and its kin, or the one that starts `range(…)`. */
  readonly type?: Type;
}

export type AttributeSet = readonly Attribute[];

/** The attributes of a function or a call site. Lists are immutable and freely shared. */
export interface AttributeList {
  readonly function: AttributeSet;
  readonly result: AttributeSet;
  /** May be shorter than the parameter list. */
  readonly parameters: readonly AttributeSet[];
}

export const NO_ATTRIBUTES: AttributeList = { function: [], result: [], parameters: [] };

/** On an argument, what a made-up launch passes: this number, or for a pointer a buffer of this many zeros. */
export const MADE_UP = 'made-up';

export function findAttribute(set: AttributeSet | undefined, name: string): Attribute | undefined {
  return set?.find((attribute) => attribute.name === name);
}

export function hasAttribute(set: AttributeSet | undefined, name: string): boolean {
  return findAttribute(set, name) !== undefined;
}

/** A list with only function attributes, from spellings such as `nounwind` and `memory(none)`. */
export function functionAttributes(...spellings: string[]): AttributeList {
  const parse = (spelling: string): Attribute => {
    const open = spelling.indexOf('(');
    return open < 0 ? { name: spelling } : { name: spelling.slice(0, open), value: spelling.slice(open + 1, -1) };
  };
  return { ...NO_ATTRIBUTES, function: spellings.map(parse) };
}
