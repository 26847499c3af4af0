/** The query behind "Step through". The newest story is kept, so that stepping only draws. */
import { counted } from '../../compiler/pass/wording.ts';
import { isUnavailable, type Answer, type Moment, type MomentRequest, type MomentTable } from '../../protocol/index.ts';
import type { Steps } from '../steps.ts';
import { tellAnalysis } from './analyses/index.ts';
import { tellPass } from './passes/index.ts';
import { shortTag, Stage } from './stage.ts';
import type { Story, Table } from './story.ts';

export const MAX_BLOCKS = 200;
export const MAX_LINES = 3000;

type StoryRequest = Pick<MomentRequest, 'step' | 'function' | 'algorithm'>;

interface Kept {
  readonly key: string;
  readonly story: Answer<Story>;
  /** By whether they show code. */
  readonly stages: Map<boolean, Stage>;
}

const kept = new WeakMap<Steps, Kept>();

export function momentOf(steps: Steps, request: MomentRequest): Answer<Moment> {
  const key = `${request.step} ${request.algorithm} ${request.function}`;
  let newest = kept.get(steps);
  if (newest?.key !== key) kept.set(steps, (newest = { key, story: storyOf(steps, request), stages: new Map() }));
  const { story, stages } = newest;
  if (isUnavailable(story)) return story;

  const { moments } = story;
  const codeIsOptional = story.showsCode === 'optional';
  const showsCode = codeIsOptional ? !request.namesOnly : story.showsCode === 'always';
  const stage = stages.get(showsCode) ?? new Stage(moments, showsCode);
  stages.set(showsCode, stage);
  const index = Math.min(request.moment, moments.length - 1);
  const { sentence, marks, tables } = moments[index];
  return {
    index,
    count: moments.length,
    sentence,
    codeIsOptional,
    drawing: stage.draw(moments[index]),
    marks: { ...marks, tags: new Map([...marks.tags].map(([id, tag]) => [id, shortTag(tag)])) },
    tables: tables.map((table) => withChanges(table, moments[Math.max(index - 1, 0)].tables)),
  };
}

export function storyOf(steps: Steps, { step, function: name, algorithm }: StoryRequest): Answer<Story> {
  const shown = steps.listing(step, name);
  if (isUnavailable(shown)) return shown;
  if (shown.kind === 'text' || shown.kind === 'absent') return { unavailable: 'This step has no IR to step through.' };
  const before = algorithm === 'pass' && step > 0 ? steps.listing(step - 1, name) : shown;
  for (const { listing } of isUnavailable(before) ? [shown] : [before, shown]) {
    const { blocks, lines } = listing;
    if (blocks.length > MAX_BLOCKS || lines.length > MAX_LINES) {
      const size = `${counted(blocks.length, 'block')} and ${counted(lines.length, 'line')}`;
      return {
        unavailable: `Step through takes at most ${MAX_BLOCKS} blocks and ${MAX_LINES} lines, and @${name} has ${size}.`,
      };
    }
  }
  if (shown.listing.blocks.length === 0) return { unavailable: `@${name} has no blocks at this step.` };
  return algorithm === 'pass' ? tellPass(steps, step, name) : tellAnalysis(algorithm, steps, step, name, shown.listing);
}

/** A table that is new has nothing to be compared with. */
function withChanges({ title, columns, rows }: Table, earlier: readonly Table[]): MomentTable {
  const before = earlier.find((table) => table.title === title)?.rows ?? rows;
  const byName = new Map(before.map((row) => [row[0], row]));
  const cellsOf = (row: readonly string[]): MomentTable['rows'][number] =>
    row.map((text, column) => ({ text, changed: text !== '' && byName.get(row[0])?.[column] !== text }));
  return { title, columns, rows: rows.map(cellsOf) };
}
