/** Lays out a data section: where each label falls, and which bytes and values it holds. */
import { atSpan, refuse } from '../faults.ts';
import type { DataDirective, DataSection, Text } from './listing.ts';
import { splitOutsideBrackets } from './operands.ts';

/** `repeat` copies of a value that may name symbols, and so is evaluated once every section has its address. */
export interface DataValue extends Text {
  readonly offset: number;
  readonly size: number;
  readonly repeat: number;
}

export interface SectionLayout {
  size: number;
  readonly labels: Map<string, number>;
  readonly values: DataValue[];
  readonly strings: { readonly offset: number; readonly bytes: Uint8Array }[];
}

const VALUE_SIZES: ReadonlyMap<string, number> = new Map([
  ['.byte', 1],
  ['.short', 2],
  ['.2byte', 2],
  ['.long', 4],
  ['.int', 4],
  ['.4byte', 4],
  ['.quad', 8],
  ['.8byte', 8],
]);

const ESCAPES: Readonly<Record<string, number>> = { b: 8, t: 9, n: 10, f: 12, r: 13 };

export function alignUp(value: number, alignment: number): number {
  return Math.ceil(value / alignment) * alignment;
}

export function layOutSection(section: DataSection, evaluate: (text: string) => number): SectionLayout {
  const layout: SectionLayout = { size: 0, labels: new Map(), values: [], strings: [] };
  const count = (text: string): number => {
    const value = evaluate(text);
    return value < 0 ? refuse(`a size cannot be ${value}`) : value;
  };
  for (const item of section.contents) {
    if ('label' in item) layout.labels.set(item.label, layout.size);
    else atSpan(item.span, () => append(layout, item, count));
  }
  return layout;
}

function append(layout: SectionLayout, { name, text, span }: DataDirective, count: (text: string) => number): void {
  function addValue(value: string, size: number, repeat: number = 1): void {
    layout.values.push({ text: value, span, offset: layout.size, size, repeat });
    layout.size += size * repeat;
  }
  if (name === '.ascii' || name === '.asciz' || name === '.string') {
    const bytes = stringBytes(text);
    layout.strings.push({ offset: layout.size, bytes });
    layout.size += bytes.length + (name === '.ascii' ? 0 : 1);
    return;
  }
  const fields = splitOutsideBrackets(text, ',');
  const [first = ''] = fields;
  const size = VALUE_SIZES.get(name);
  if (size) for (const field of fields) addValue(field, size);
  else if (name === '.zero' || name === '.space' || name === '.skip') addValue(fields.at(1) ?? '0', 1, count(first));
  else if (name === '.fill') addValue(fields.at(2) ?? '0', count(fields.at(1) ?? '1'), count(first));
  else if (name === '.p2align') layout.size = alignUp(layout.size, 2 ** Math.min(32, count(first)));
  else if (name === '.balign' || name === '.align') layout.size = alignUp(layout.size, count(first) || 1);
  else refuse(`the emulator does not know the directive ${name}`);
}

function stringBytes(literal: string): Uint8Array {
  const [, body] = /^"(.*)"$/.exec(literal) ?? refuse('expected a string in double quotes');
  const encoder = new TextEncoder();
  const bytes = [...body.matchAll(/\\([0-7]{1,3})|\\x([\da-f]+)|\\(.)|[^\\]+/gi)].flatMap(
    ([plain, octal, hex, escaped]) => {
      if (octal) return parseInt(octal, 8);
      if (hex) return parseInt(hex, 16);
      return escaped ? (ESCAPES[escaped] ?? escaped.charCodeAt(0)) : [...encoder.encode(plain)];
    },
  );
  return Uint8Array.from(bytes);
}
