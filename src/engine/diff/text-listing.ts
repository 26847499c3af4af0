// Gives printed text the ids that our own listings are born with, so that every view works on it unchanged.

import type { ListedBlock } from '../../compiler/text/listing.ts';
import { matchLines, UNMATCHED } from './match.ts';
import { scanEdges, type ScannedText } from './scan.ts';
import type { ScopedListing } from './spelling.ts';

export interface TextListing extends ScopedListing {
  readonly text: ScannedText;
  /** The highest id that this version or an earlier one has used. */
  readonly lastId: number;
}

const DIVERGENT_MACHINE_BRANCH = /\bSI_(IF|ELSE|LOOP)\b|\bS_CBRANCH_EXECN?Z\b/;

/** Lines that continue a line of `earlier` keep its id. The others get ids above `usedIds`. */
export function listText(
  text: ScannedText,
  earlier?: TextListing,
  usedIds: number = earlier?.lastId ?? 0,
): TextListing {
  const partners = earlier && matchLines(earlier.text, text);
  let lastId = usedIds;
  const localIds = new Map<string, number>();
  for (const name of text.implicitNames) {
    const inherited = earlier?.text.implicitNames.includes(name) ? earlier.localIds.get(name) : undefined;
    localIds.set(name, inherited ?? ++lastId);
  }
  const ids = Int32Array.from(text.scanned, ({ shape, defines }, line) => {
    if (shape === undefined) return 0;
    const id = earlier && partners && partners[line] !== UNMATCHED ? earlier.ids[partners[line]] : ++lastId;
    if (defines) localIds.set(defines, id);
    return id;
  });
  const { language, lines, scopes } = text;
  const blocks = scopes ? [] : listBlocks(text, localIds);
  return { language, lines, scopes, ids, origins: [], localIds, blocks, text, lastId };
}

function listBlocks(text: ScannedText, localIds: ReadonlyMap<string, number>): ListedBlock[] {
  const edges = scanEdges(text);
  if (!edges) return [];
  return text.blocks.map(({ name, start, end }, index) => ({
    id: localIds.get(name) ?? 0,
    name: name.slice(1),
    start,
    end,
    successors: edges[index],
    divergent:
      text.language === 'mir' && text.lines.slice(start, end).some((line) => DIVERGENT_MACHINE_BRANCH.test(line)),
  }));
}
