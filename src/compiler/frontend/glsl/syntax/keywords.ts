import type { Vocabulary } from '../../c-family/cursor.ts';

const words = (list: string): ReadonlySet<string> => new Set(list.split(' '));

export const QUALIFIERS = words('const in out inout uniform attribute varying invariant highp mediump lowp');

/** Earlier versions lack these, so they are ordinary names wherever no type follows. */
export const SOFT_QUALIFIERS = words(
  'buffer shared flat smooth noperspective centroid sample patch precise coherent volatile restrict readonly writeonly ' +
    'devicecoherent queuefamilycoherent workgroupcoherent subgroupcoherent nonprivate nonuniformEXT subroutine pervertexEXT',
);

export const VOCABULARY: Vocabulary = {
  language: 'GLSL',
  keywords: new Set([
    ...QUALIFIERS,
    ...words('break case continue default discard do else false for if precision return struct switch true while'),
  ]),
  reserved: words(
    'asm class enum extern goto inline long namespace short sizeof static template this typedef union unsigned using',
  ),
};
