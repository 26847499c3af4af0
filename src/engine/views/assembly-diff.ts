import type { Diff } from '../../protocol/index.ts';
import { diffRows } from '../diff/align.ts';
import { scanModule } from '../diff/scan.ts';
import { listText } from '../diff/text-listing.ts';
import { viewListing } from './listing.ts';

/** Compares the assembly of two compiles, which share no ids and so are matched by their text. */
export function diffAssembly(texts: { readonly before: string; readonly after: string }): Diff {
  const before = listText(scanModule(texts.before, 'asm'), undefined);
  const after = listText(scanModule(texts.after, 'asm'), before);
  return {
    before: viewListing({ kind: 'assembly', listing: before }),
    after: viewListing({ kind: 'assembly', listing: after }),
    rows: diffRows(before, after),
  };
}
