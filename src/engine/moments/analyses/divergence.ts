import { divergenceProbe, Uniformity, type DivergenceCause } from '../../../compiler/analysis/uniformity.ts';
import { laneRulesFor } from '../../../compiler/analysis/uniformity/targets.ts';
import { reachableFrom } from '../../../compiler/graph/orders.ts';
import type { Block } from '../../../compiler/ir/block.ts';
import type { Argument, Func } from '../../../compiler/ir/function.ts';
import type { Instruction } from '../../../compiler/ir/instruction.ts';
import { VOID } from '../../../compiler/ir/types.ts';
import type { Value } from '../../../compiler/ir/value.ts';
import type { Names } from '../names.ts';
import type { Story } from '../story.ts';
import { code } from '../words.ts';

type Found = Argument | Instruction;

interface Finding {
  readonly value: Found;
  readonly cause: DivergenceCause;
  readonly pending: readonly Found[];
}

const LEAST_TOLD_TOGETHER = 4;

export function tellDivergence(fn: Func, story: Story, names: Names): void {
  story.showsCode = 'always';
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
  const note = ({ value, cause, pending: worklist }: Finding): void => {
    pending = worklist;
    found.set(value, explain(cause, names).brief);
    if (isBranch(value)) branches.push(value.block);
  };
  const tell = (finding: Finding): void => {
    note(finding);
    const { value } = finding;
    const { clause, blame } = explain(finding.cause, names);
    const subject = isBranch(value)
      ? `The branch in ${names.of(value.block)} can split the wave`
      : `${names.of(value)} is divergent`;
    story.say(`${subject}, because ${clause}.`, {
      current: blocksOf([value]),
      consulted: blocksOf(blame ? [blame] : []),
      lines: blame ? [value, blame] : [value],
      edges: isBranch(value) ? value.successors().map((next) => [value.block, next]) : [],
    });
  };

  // The lesson is in the branches and phis, which a long run of other values would bury.
  const steering = valuesThatSteer(fn);
  const asides: Finding[] = [];
  const tellAsides = (): void => {
    const run = asides.splice(0);
    if (run.length < LEAST_TOLD_TOGETHER) return run.forEach(tell);
    run.forEach(note);
    const values = run.map(({ value }) => value);
    story.say(
      `One by one, ${names.all(values)} become divergent because each uses a divergent value, but no branch or phi depends on them.`,
      { consulted: blocksOf(values), lines: values },
    );
  };
  const explained = new Set<Value>();
  const lanes = divergenceProbe.watch(
    ({ value, cause, pending: worklist }) => {
      if (!matters(value)) return;
      if (cause.kind === 'loop-exit') explained.add(cause.operand);
      const finding = { value, cause, pending: [...worklist] };
      if (steering.size > 0 && cause.kind === 'operand' && !steering.has(value)) return void asides.push(finding);
      tellAsides();
      tell(finding);
    },
    () => new Uniformity(fn),
  );
  tellAsides();
  pending = [];
  // A store has no result to mark, and a reader may be divergent already, yet what it reads differs by lane.
  for (const { value, user, cycle } of lanes.temporalDivergences) {
    if (lanes.isDivergent(value) || explained.has(value)) continue;
    explained.add(value);
    const reader = user.type === VOID ? `the ${code(user.opcode)}` : names.of(user);
    story.say(
      `${names.of(value)} is uniform inside the loop of ${names.of(cycle.header)}, but lanes leave that loop in different iterations, so ${reader} in ${names.of(user.block)} may read a different value in each lane.`,
      { current: [user.block], consulted: [value.block], lines: [value, user] },
    );
  }
  story.end(
    found.size === 0
      ? 'Nothing here is a source of divergence, so every value and every branch is uniform.'
      : 'The worklist is empty, so every value that is not marked is uniform: the lanes that compute it together all get the same.',
  );
}

/** The branches and phis, with all that they are computed from. */
function valuesThatSteer(fn: Func): ReadonlySet<Value> {
  const roots: Value[] = fn.instructions().filter((inst) => inst.opcode === 'phi' || isBranch(inst));
  return reachableFrom(roots, (value) => (value.kind === 'instruction' ? value.operands() : []));
}

function blocksOf(values: readonly Found[]): Block[] {
  return values.flatMap((value) => (value.kind === 'instruction' ? [value.block] : []));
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
