import type { Preprocessed } from '../../c-family/preprocess/preprocessor.ts';
import type { Reporter } from '../../c-family/reporter.ts';
import { Cursor } from '../../c-family/cursor.ts';
import { parseDeclaration, parseListedDeclaration, parseSpecifier } from './declarations.ts';
import { KEYWORDS, RESERVED } from './keywords.ts';
import type { KnownNames } from './known-names.ts';
import type { Declaration, Orientation } from './nodes.ts';
import type { Parser } from './parser.ts';
import { parseBlock } from './statements.ts';

function packingsOf({ pragmas }: Preprocessed, reporter: Reporter): { before: number; packing: Orientation }[] {
  return pragmas.flatMap(({ before, tokens: words }) => {
    if (words[0]?.text !== 'pack_matrix') return [];
    const packing = words[2]?.text;
    if (packing === 'row_major' || packing === 'column_major') return { before, packing };
    reporter.warning(words[0].span, '#pragma pack_matrix takes row_major or column_major, and is ignored');
    return [];
  });
}

/** Yields each declaration as it is read, so that errors of syntax and of meaning come in the order of the source. */
export function* parse(
  source: Preprocessed,
  names: KnownNames,
  hasTemplates: boolean,
  reporter: Reporter,
): Generator<Declaration> {
  const cursor = new Cursor(source, { language: 'HLSL', keywords: KEYWORDS, reserved: RESERVED }, reporter);
  const packings = packingsOf(source, reporter);
  const p: Parser = {
    cursor,
    names,
    hasTemplates,
    deadEnds: new Set(),
    postponed: [],
    packing: () => packings.findLast(({ before }) => before <= cursor.position)?.packing,
    specifier: () => parseSpecifier(p),
    declaration: (site, attributes) => parseDeclaration(p, site, attributes),
    block: () => parseBlock(p),
  };
  while (!cursor.atEnd()) {
    const declaration = parseListedDeclaration(p, 'file');
    if (declaration) yield declaration;
  }
}
