import type { Attribute, AttributeSet } from '../../ir/attributes.ts';
import { OPCODES } from '../../ir/opcodes.ts';
import { quote } from '../escapes.ts';
import { ATTRIBUTE_RANKS, CALLING_CONVENTION, TOP_LEVEL_KEYWORDS, TYPED_ATTRIBUTES } from '../keywords.ts';
import { suggestKey } from './reader.ts';
import type { ParseState } from './state.ts';
import { parseAlignment, parseType } from './types.ts';

const NONE: AttributeSet = [];
/** Words that may follow a function's attributes or a call's. */
const AFTER_ATTRIBUTES = /^(?:section|partition|comdat|gc|prefix|prologue|personality|to|tail|musttail|notail)$/;

function atKnownAttribute(input: ParseState): boolean {
  return input.at('string') || (input.at('word') && ATTRIBUTE_RANKS.has(input.text));
}

function parseAttribute(input: ParseState): Attribute {
  const quoted = input.at('string');
  const name = input.take();
  if (quoted) return { name, quoted, value: (input.accept('=') && input.expectString()) || undefined };
  const isAssigned = name.startsWith('align') && input.accept('=');
  if (isAssigned || (name === 'align' && !input.at('('))) return { name, value: String(parseAlignment(input)) };
  if (!input.accept('(')) return { name };
  if (name === 'align') {
    const value = String(parseAlignment(input));
    input.expect(')');
    return { name, value };
  }
  const type = TYPED_ATTRIBUTES.has(name) ? parseType(input) : undefined;
  const value = parseUpToClose(input);
  return type ? { name, type, value: value || undefined } : { name, value };
}

/** What is left inside a pair of parentheses, spaced as LLVM spaces it. */
function parseUpToClose(input: ParseState): string {
  let text = '';
  for (let depth = 1; ; input.next()) {
    if (input.at('end') || input.at('=') || input.at('{')) input.expected("')'");
    if (input.at('(')) depth++;
    if (input.at(')') && --depth === 0) break;
    const isAttached = text === '' || text.endsWith('(') || input.at(',') || input.at(')') || input.at(':');
    text += (isAttached ? '' : ' ') + (input.at('string') ? quote(input.text) : input.spelling);
  }
  input.next();
  return text;
}

/** Other toolchains and later releases have attributes of their own, but so does a slip of the hand. */
function parseUnknownAttribute(input: ParseState): Attribute {
  const hint = suggestKey('', input.text, ATTRIBUTE_RANKS.keys());
  if (input.isFirstPass || input.locals) {
    input.warn(`unknown attribute '${input.text}' is kept as written${hint}`, input.span());
  }
  return parseAttribute(input);
}

/** The attributes of a result or an argument. */
export function parseValueAttributes(input: ParseState): AttributeSet {
  if (!atKnownAttribute(input)) return NONE;
  const attributes: Attribute[] = [];
  while (atKnownAttribute(input)) attributes.push(parseAttribute(input));
  return attributes;
}

/** A parameter's attributes. No constant can follow, so a word before the name can only be one more. */
export function parseParameterAttributes(input: ParseState): AttributeSet {
  const attributes = [...parseValueAttributes(input)];
  while (input.at('word') && !input.lookAhead(() => input.at(',') || input.at(')'))) {
    attributes.push(parseUnknownAttribute(input), ...parseValueAttributes(input));
  }
  return attributes;
}

function atUnknownFunctionAttribute(input: ParseState): boolean {
  if (!input.at('word') || input.startsLine) return false;
  const { text } = input;
  return !AFTER_ATTRIBUTES.test(text) && !TOP_LEVEL_KEYWORDS.has(text) && !Object.hasOwn(OPCODES, text);
}

/** The attributes and `#groups` after a parameter list, an argument list or a variable. */
export function parseFunctionAttributes(input: ParseState): AttributeSet {
  let attributes = NONE;
  for (;;) {
    let more: AttributeSet;
    if (input.at('attribute-group')) more = parseGroupReference(input);
    else if (atKnownAttribute(input)) more = [parseAttribute(input)];
    else if (atUnknownFunctionAttribute(input)) more = [parseUnknownAttribute(input)];
    else return attributes;
    attributes = attributes.length === 0 ? more : merge(attributes, more);
  }
}

function parseGroupReference(input: ParseState): AttributeSet {
  const group = input.attributeGroups.mention(Number(input.text), input);
  input.next();
  input.noteUnknown();
  return group.attributes;
}

/** Of two attributes with one name, the later wins. */
function merge(first: AttributeSet, second: AttributeSet): AttributeSet {
  const byName = new Map<string, Attribute>();
  for (const attribute of [...first, ...second]) byName.set((attribute.quoted ? '"' : '') + attribute.name, attribute);
  return [...byName.values()];
}

/** What follows the keyword in `attributes #0 = { … }`. LLVM lets a group be given twice, and joins the two. */
export function parseAttributeGroup(input: ParseState): void {
  if (!input.at('attribute-group')) input.expected("a group's number, such as #0");
  const { attributeGroups } = input;
  const number = Number(input.text);
  attributeGroups.definedAt.delete(number);
  const group = attributeGroups.define(number, input);
  input.next();
  input.expect('=');
  input.expect('{');
  const attributes: Attribute[] = [];
  while (!input.accept('}')) {
    const isAttribute = input.at('string') || (input.at('word') && !TOP_LEVEL_KEYWORDS.has(input.text));
    attributes.push(isAttribute ? parseAttribute(input) : input.expected("an attribute or '}'"));
  }
  group.attributes = merge(group.attributes, attributes);
}

export function parseCallingConvention(input: ParseState): string | undefined {
  if (!input.at('word') || !CALLING_CONVENTION.test(input.text)) return undefined;
  const word = input.take();
  if (word === 'cc') return `cc${input.expectCount("a calling convention's number")}`;
  if (input.accept('(')) return `${word}(${parseUpToClose(input)})`;
  return word === 'ccc' ? undefined : word;
}
