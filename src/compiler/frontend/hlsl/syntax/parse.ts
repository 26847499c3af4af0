import type { Preprocessed } from '../preprocess/preprocessor.ts';
import type { Reporter } from '../reporter.ts';
import { Cursor } from './cursor.ts';
import { parseDeclaration, parseListedDeclaration, parseSpecifier } from './declarations.ts';
import type { KnownNames } from './known-names.ts';
import type { Declaration } from './nodes.ts';
import type { Parser } from './parser.ts';
import { parseBlock } from './statements.ts';

/** Yields each declaration as it is read, so that errors of syntax and of meaning come in the order of the source. */
export function* parse(
  source: Preprocessed,
  names: KnownNames,
  hasTemplates: boolean,
  reporter: Reporter,
): Generator<Declaration> {
  const cursor = new Cursor(source, reporter);
  const p: Parser = {
    cursor,
    names,
    hasTemplates,
    deadEnds: new Set(),
    postponed: [],
    specifier: () => parseSpecifier(p),
    declaration: (site, attributes) => parseDeclaration(p, site, attributes),
    block: () => parseBlock(p),
  };
  while (!cursor.atEnd()) {
    const declaration = parseListedDeclaration(p, 'file');
    if (declaration) yield declaration;
  }
}
