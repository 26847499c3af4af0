import { divergenceProbe, Uniformity, type DivergenceCause } from '../../../compiler/analysis/uniformity.ts';
import { laneRulesFor } from '../../../compiler/analysis/uniformity/targets.ts';
import type { Block } from '../../../compiler/ir/block.ts';
import type { Argument, Func } from '../../../compiler/ir/function.ts';
import type { Instruction } from '../../../compiler/ir/instruction.ts';
import { VOID } from '../../../compiler/ir/types.ts';
import type { Names } from '../names.ts';
import type { Story } from '../story.ts';

type Found = Argument | Instruction;

export function tellDivergence(fn: Func, story: Story, names: Names): void {
  const found = new Map<Found, string>();
  const branches: Block[] = [];
  let pending: readonly Found[] = [];
  const label = (value: Found): string =>
    isBranch(value) ? `branch in ${names.plain(value.block)}` : names.plain(value);
  story.state = () => ({
    divergent: [...found.keys(), ...branches],
    tables: [
      {
        title: 'Worklist',
        columns: ['Users still to look at'],
        rows: pending
          .filter(matters)
          .toReversed()
          .map((value) => [label(value)]),
      },
      {
        title: 'Divergent',
        columns: ['Value', 'Because'],
        rows: [...found].map(([value, why]) => [label(value), why]),
      },
    ],
  });
  if (!laneRulesFor(fn)) {
    return story.end(
      'This function runs one lane at a time, for its target or its workgroup size, so nothing in it can diverge.',
    );
  }

  story.say(
    'A value is divergent if the lanes of a wave may disagree on it, and we take every value as uniform until we find a reason.',
  );
  divergenceProbe.watch(
    ({ value, cause, pending: worklist }) => {
      pending = worklist;
      if (!matters(value)) return;
      const { clause, brief, blame } = explain(cause, names);
      found.set(value, brief);
      if (isBranch(value)) branches.push(value.block);
      const subject = isBranch(value)
        ? `The branch in ${names.of(value.block)} can split the wave`
        : `${names.of(value)} is divergent`;
      story.say(`${subject}, because ${clause}.`, {
        current: value.kind === 'instruction' ? [value.block] : [],
        consulted: blame?.kind === 'instruction' ? [blame.block] : [],
        lines: blame ? [value, blame] : [value],
        edges: isBranch(value) ? value.successors().map((next) => [value.block, next]) : [],
      });
    },
    () => new Uniformity(fn),
  );
  story.end(
    found.size === 0
      ? 'Nothing here is a source of divergence, so every value and every branch is uniform.'
      : 'The worklist is empty, so every value that is not marked is uniform: a wave needs only one copy of it.',
  );
}

function isBranch(value: Found): value is Instruction {
  return value.kind === 'instruction' && value.isTerminator && value.successors().length > 1;
}

/** A store or a `ret` of a divergent value spreads nothing. */
function matters(value: Found): boolean {
  return value.type !== VOID || isBranch(value);
}

function explain(cause: DivergenceCause, { of, plain }: Names): { clause: string; brief: string; blame?: Found } {
  if (cause.kind === 'source') return { clause: cause.reason, brief: 'a source' };
  if (cause.kind === 'operand') {
    return {
      clause: `it uses the divergent ${of(cause.operand)}`,
      brief: `uses ${plain(cause.operand)}`,
      blame: cause.operand,
    };
  }
  const { branch: blame } = cause;
  if (cause.kind === 'join') {
    const clause = `lanes that parted at the branch in ${of(blame.block)} reach this phi by different edges, which bring different values`;
    return { clause, brief: `joins the paths from ${plain(blame.block)}`, blame };
  }
  const { header } = cause.cycle;
  if (cause.kind === 'loop-exit') {
    const clause = `it reads ${of(cause.operand)} after the loop of ${of(header)}, which the branch in ${of(blame.block)} lets lanes leave in different iterations`;
    return { clause, brief: `follows the loop of ${plain(header)}`, blame };
  }
  const clause = `the branch in ${of(blame.block)} puts lanes out of step in the irreducible cycle through ${of(header)}`;
  return { clause, brief: 'in an irreducible cycle', blame };
}
