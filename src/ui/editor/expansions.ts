/** How a problem names its place, and the macros that made the text there. */
import type { Span } from '../../protocol/index.ts';
import { baseName } from '../state/files.ts';

const MACROS_SHOWN = 4;

export function placeOf({ file, line, column }: Span): string {
  return `${file === undefined ? '' : `${baseName(file)}:`}${line}:${column}`;
}

/** From the outermost in. */
export function expansionsOf(span: Span | undefined): NonNullable<Span['expansion']>[] {
  const chain = [];
  for (let next = span?.expansion; next && chain.length < MACROS_SHOWN; next = next.spelling.expansion)
    chain.push(next);
  return chain;
}
