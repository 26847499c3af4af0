/** The register allocator. It may try several orders, and only the one that it keeps is told. */
import type { Program } from '../../../compiler/pass/pass.ts';
import { snapshotName } from '../../../compiler/pass/snapshot.ts';
import { counted } from '../../../compiler/pass/wording.ts';
import { defined } from '../../../compiler/support/assert.ts';
import { physicalName, physicalRegister } from '../../../compiler/targets/amdgpu/isa/registers.ts';
import { formatRegister, formatTuple } from '../../../compiler/targets/amdgpu/mir/format.ts';
import { tupleOf } from '../../../compiler/targets/amdgpu/mir/operand.ts';
import { allocationProbe, type Round } from '../../../compiler/targets/amdgpu/regalloc/allocate.ts';
import { writePositionsById } from '../../../compiler/targets/amdgpu/regalloc/build-ranges.ts';
import type { Cell, Group } from '../../../compiler/targets/amdgpu/regalloc/groups.ts';
import { placementProbe, type Placed } from '../../../compiler/targets/amdgpu/regalloc/place.ts';
import { Story, type Concern } from '../story.ts';
import { code, listed } from '../words.ts';

const MAX_NAMED_NEIGHBOURS = 12;

export function tellColouring(program: Program, functionName: string, run: () => void): Story {
  const fn = defined(
    program.machine?.functions.find(({ source }) => snapshotName(source) === functionName),
    'the function',
  );
  let listing = fn.snapshot().listing();
  const story = new Story(() => listing);
  story.showsCode = 'always';
  story.say(
    'Two values interfere if they are live at the same time, and colouring gives each value a register that nothing it interferes with has.',
  );
  let attempts: Placed[] = [];
  let isFirstRound = true;
  const hearRound = (round: Round): void => {
    if (round.fn.source === fn.source) {
      if (!isFirstRound) {
        listing = fn.snapshot().listing();
        story.state = () => ({ tables: [] });
        story.say(
          'Not everything fitted, so colouring starts again, after spilling what had no room or raising the limit.',
        );
      }
      isFirstRound = false;
      for (const { bases } of [round.placements.vgpr, round.placements.sgpr]) {
        tellBank(
          attempts.filter((placed) => placed.bases === bases),
          round,
          story,
        );
      }
    }
    attempts = [];
  };
  placementProbe.watch(
    (placed) => attempts.push(placed),
    () => allocationProbe.watch(hearRound, run),
  );
  listing = fn.snapshot().listing();
  story.end(
    'Every value has a register, so the code is rewritten with the real ones, and a copy from a register to itself goes.',
  );
  return story;
}

function tellBank(order: readonly Placed[], round: Round, story: Story): void {
  if (order.length === 0) return;
  const { bank } = order[0].problem;
  const title = `${bank.toUpperCase()}s`;
  const rows = order.map(({ candidate }) => [nameOf(candidate.group), '', '']);
  story.state = () => ({
    tables: [{ title, columns: ['Value', 'Register', 'Ruled out by interference'], rows: [...rows] }],
  });
  const kind = bank === 'vgpr' ? 'which hold a value for each lane' : 'which hold one value for the whole wave';
  story.say(`The ${title}, ${kind}, are given out in the order of the table, to ${counted(order.length, 'value')}.`);

  const positions = writePositionsById(round.live);
  const spell = (index: number, width: number): string => physicalName(physicalRegister(bank, index), width);
  const registerOf = ({ candidate, base }: Placed): string =>
    base === undefined ? 'no room' : spell(base, candidate.group.cells.length);
  order.forEach((placed, at) => {
    const { candidate, base, isPreferred } = placed;
    const { group } = candidate;
    // A tuple's registers may die at different times, so each counts for itself.
    const neighbours = order
      .slice(0, at)
      .flatMap(cellsOf)
      .filter(({ cell }) => group.cells.some(({ range }) => range.interferesWith(cell.range)))
      .sort((a, b) => a.index - b.index);
    const taken = new Set(neighbours.map(({ index }) => index));
    const takenText =
      taken.size > MAX_NAMED_NEIGHBOURS
        ? `${taken.size} registers`
        : [...taken].map((index) => spell(index, 1)).join(', ');
    rows[at] = [nameOf(group), registerOf(placed), takenText];

    const others = neighbours.map(
      ({ cell, index }) => `${code(formatRegister(cell.members[0]))} in ${code(spell(index, 1))}`,
    );
    const clash =
      others.length > 3
        ? `interferes with ${others.length} values, which have ${listed([...taken].map((index) => code(spell(index, 1))))}`
        : `interferes with ${listed(others) || 'no value that has a register yet'}`;
    const width = group.cells.length;
    const free =
      width === 1
        ? 'the lowest register that is free'
        : `the lowest ${group.alignment > 1 ? 'aligned ' : ''}run of ${width} that is free`;
    let outcome = `so it takes ${code(registerOf(placed))}, ${free} for its whole life`;
    if (base === undefined) outcome = `and finds no room among the first ${counted(placed.problem.limit, 'register')}`;
    else if (isPreferred)
      outcome = `and takes ${code(registerOf(placed))}, which saves a copy or allows a shorter encoding`;
    else if (width === 1 && [...taken].filter((index) => index < base).length < base)
      outcome += ' (others hold inputs or are reserved)';
    story.say(`${code(nameOf(group))} ${clash}, ${outcome}.`, whereLive(group, round, positions));
  });
}

/**
 * As the code spells it. Coalescing may have put several virtual registers in one cell, and a tuple has several cells.
 */
function nameOf({ cells }: Group): string {
  return formatTuple(tupleOf(cells.map(({ members }) => members[0]))).replace(/, .*, /, ' … ');
}

function cellsOf({ candidate, base }: Placed): { cell: Cell; index: number }[] {
  return base === undefined ? [] : candidate.group.cells.map((cell, offset) => ({ cell, index: base + offset }));
}

/** The blocks that define it are current, and the others that it lives in are consulted. */
function whereLive({ cells }: Group, { fn }: Round, positions: ReadonlyMap<number, number>): Concern {
  const definitions = new Set(
    cells.flatMap(({ range }) => range.segments.flatMap(({ definition }) => definition ?? [])),
  );
  const isLiveAt = (id: number): boolean => cells.some(({ range }) => range.covers((positions.get(id) ?? 0) - 1));
  return {
    current: fn.blocks.filter(({ instructions }) => instructions.some((instr) => definitions.has(instr))),
    consulted: fn.blocks.filter(({ instructions }) => instructions.some(({ id }) => isLiveAt(id))),
    lines: [...definitions],
  };
}
