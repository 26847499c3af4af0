/**
 * Names an instruction or block without its id, so that it can be found in a compile with other options: by the pass
 * that made it, what from, its opcode, and its place among those that agree in all three. If their number differs in
 * the other compile there is no telling which is which, and nothing is found.
 */
import { IN_INPUT_ONLY, passOf, type Mark } from '../../protocol/index.ts';
import { leadingWord } from '../diff/spelling.ts';
import type { Steps } from '../steps.ts';
import { lineageOf, type Birth, type Lineage } from './lineage.ts';

interface Anchors {
  readonly byId: ReadonlyMap<number, string>;
  readonly ids: ReadonlyMap<string, number>;
}

const known = new WeakMap<Lineage, Anchors>();

export function followMarks(steps: Steps | undefined, marks: readonly Mark[]): readonly (Mark | null)[] {
  const lineage = lineageOf(steps);
  if (!steps || !lineage) return marks;
  const anchors = known.get(lineage) ?? anchorsOf(steps, lineage);
  known.set(lineage, anchors);
  return marks.map((mark) => {
    const isOwnId = mark.anchor === IN_INPUT_ONLY ? lineage.births.get(mark.id)?.step === 0 : !mark.anchor;
    const anchor = isOwnId ? anchors.byId.get(mark.id) : mark.anchor;
    const id = anchor === undefined ? undefined : anchors.ids.get(anchor);
    return id === undefined ? null : { id, anchor };
  });
}

function anchorsOf(steps: Steps, { births }: Lineage): Anchors {
  const byId = new Map<number, string>();
  const name = (members: readonly Birth[], kindOf: (birth: Birth) => string): void => {
    const kinds = new Map<string, number[]>();
    for (const birth of members) {
      const kind = `@${birth.function} ${kindOf(birth)}`;
      const ids = kinds.get(kind);
      if (ids) ids.push(birth.id);
      else kinds.set(kind, [birth.id]);
    }
    for (const [kind, ids] of kinds) ids.forEach((id, at) => byId.set(id, `${kind} ${at + 1}/${ids.length}`));
  };
  const all = [...births.values()];
  name(
    all.filter(({ step }) => step === 0),
    opcodeOf,
  );
  // What comes from nothing in the source has only its text to go by.
  name(
    all.filter(({ step }) => step > 0),
    (birth) =>
      `${opcodeOf(birth)} by ${passOf(steps.summaries[birth.step])} from ${byId.get(birth.root ?? 0) ?? withoutNumbers(birth.text)}`,
  );
  return { byId, ids: new Map([...byId].map(([id, anchor]) => [anchor, id])) };
}

/** Generations spell the rest of a mnemonic differently: `global_store_dword` is `global_store_b32`. */
function opcodeOf({ text }: Birth): string {
  return withoutNumbers(leadingWord(text) ?? '')
    .split('_', 2)
    .join('_');
}

/** They count registers and namesakes, and give the width of a lane mask. */
function withoutNumbers(text: string): string {
  return text.trim().replace(/\d+/g, '');
}
