/** How a problem names its place, and the macros that made the text there. */
import type { Span } from '../../protocol/index.ts';
import { baseName } from '../state/files.ts';

const MACROS_SHOWN = 4;

export function placeOf({ file, line, column }: Span): string {
  return `${file === undefined ? '' : `${baseName(file)}:`}${line}:${column}`;
}

/** From the outermost in. A macro from the flags has no place of its own, and is spelled where it is used. */
export function expansionsOf(span: Span | undefined): NonNullable<Span['expansion']>[] {
  const chain = [];
  for (let next = span?.expansion; next && chain.length < MACROS_SHOWN; next = next.spelling.expansion)
    chain.push(next);
  return chain.filter(({ spelling }) => span && (spelling.file !== span.file || placeOf(spelling) !== placeOf(span)));
}
