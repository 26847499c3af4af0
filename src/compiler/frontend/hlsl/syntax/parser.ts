import type { Cursor } from '../../c-family/cursor.ts';
import type { KnownNames } from './known-names.ts';
import type { Attribute, Block, Declaration, Orientation, Specifier } from './nodes.ts';

/** Where a declaration stands. */
export type Site = 'file' | 'record' | 'block';

/** What the rules share. The functions are those rules that earlier files call back into. */
export interface Parser {
  readonly cursor: Cursor;
  readonly names: KnownNames;
  readonly hasTemplates: boolean;
  /**
   * Positions of each `<` that starts no template arguments and each `(` that starts no type, so none is tried twice.
   */
  readonly deadEnds: Set<number>;
  /** Reads the bodies of the methods of the classes being read. */
  readonly postponed: (() => void)[];
  /** What the last `#pragma pack_matrix` said. */
  readonly packing: () => Orientation | undefined;
  readonly specifier: () => Specifier;
  readonly declaration: (site: Site, attributes: readonly Attribute[]) => Declaration | undefined;
  readonly block: () => Block;
}
