/**
 * Liveness as textbooks find it, by iterating the dataflow equations backwards. The CFG's overlay follows each value
 * from its uses instead, and a test compares the two. A stack slot that is only loaded and stored counts as a variable,
 * so code before SSA reads as it does in a book.
 */
import { blocksInReversePostorder } from '../../../compiler/analysis/block-graph.ts';
import type { Block } from '../../../compiler/ir/block.ts';
import type { Func } from '../../../compiler/ir/function.ts';
import { incomingValue } from '../../../compiler/ir/phi.ts';
import { VOID } from '../../../compiler/ir/types.ts';
import type { Value } from '../../../compiler/ir/value.ts';
import { isPromotable } from '../../../compiler/passes/scalar/promote.ts';
import type { Names } from '../names.ts';
import type { Story } from '../story.ts';
import { agreeing, code } from '../words.ts';

const MAX_SPELT = 6;

interface Facts {
  /** Read before any assignment in the block. */
  readonly uses: Set<Value>;
  readonly definitions: Set<Value>;
  liveIn: ReadonlySet<Value>;
  liveOut: ReadonlySet<Value>;
}

export function tellLiveness(fn: Func, story: Story, names: Names): void {
  const variables = new Set<Value>(
    [...fn.entry.instructions].filter((inst) => inst.is('alloca') && isPromotable(inst)),
  );
  const facts = new Map([...fn.blocks].map((block) => [block, localFacts(block, variables)]));
  const position = new Map<Value, number>([...fn.arguments, ...fn.instructions()].map((value, at) => [value, at]));
  // One order everywhere, so that the lists of a sentence can be compared with each other and with the table.
  const inOrder = (values: Iterable<Value>): Value[] =>
    [...values].sort((a, b) => (position.get(a) ?? 0) - (position.get(b) ?? 0));
  const textOf = (values: Iterable<Value>): string => names.set(inOrder(values));
  const listOf = (values: Iterable<Value>): string => names.all(inOrder(values));
  // A value that never leaves its block would only crowd the table.
  const crossing = new Set([...facts].flatMap(([block, { uses }]) => [...uses, ...readByPhisAfter(block)]));
  const local = [...facts].map(([block, { uses, definitions }]) => [
    names.plain(block),
    textOf(uses),
    textOf([...definitions].filter((value) => crossing.has(value))),
  ]);
  story.state = () => ({
    tables: [
      {
        title: 'Live',
        columns: ['Block', 'In', 'Out'],
        rows: [...facts].map(([block, { liveIn, liveOut }]) => [names.plain(block), textOf(liveIn), textOf(liveOut)]),
      },
      { title: 'Within each block', columns: ['Block', 'Reads first', 'Defines'], rows: local },
    ],
  });

  function visit(block: Block, round: number): boolean {
    const own = facts.get(block) as Facts;
    const successors = [...new Set(block.successors())];
    const forPhis = readByPhisAfter(block);
    const liveOut = new Set([...successors.flatMap((next) => [...(facts.get(next)?.liveIn ?? [])]), ...forPhis]);
    const liveIn = new Set([...own.uses, ...[...liveOut].filter((value) => !own.definitions.has(value))]);
    const grows = liveIn.size > own.liveIn.size || liveOut.size > own.liveOut.size;
    [own.liveIn, own.liveOut] = [liveIn, liveOut];

    const killed = [...liveOut].filter((value) => !liveIn.has(value));
    const deeds = [
      ...(own.uses.size > 0 ? [`reads ${listOf(own.uses)}`] : []),
      ...(killed.length > 0 ? [`defines ${listOf(killed)}`] : []),
    ];
    const needers = `${names.all(successors)}${forPhis.length > 0 ? ', phis included,' : ''}`;
    const after =
      successors.length === 0
        ? `nothing comes after ${names.of(block)}`
        : `${names.of(block)} leads to ${needers}, which ${agreeing(successors.length, 'needs', 'need')} ${listOf(liveOut) || 'nothing so far'}`;
    const within =
      deeds.length > 0
        ? `${names.of(block)} itself ${deeds.join(', and ')}`
        : `${names.of(block)} does not change that`;
    const before = `${liveIn.size > MAX_SPELT ? `${liveIn.size} values are` : `${code(textOf(liveIn))} is`} live into it`;
    story.say(
      grows || round === 1
        ? `Round ${round}: ${after}; ${within}, so ${before}.`
        : `Round ${round}: nothing new is live after ${names.of(block)}, so its sets stay as they are.`,
      { current: [block], consulted: successors, edges: successors.map((next) => [block, next]) },
    );
    return grows;
  }

  const slots = variables.size > 0 ? ' (a load reads a variable and a store defines it)' : '';
  story.say(
    `A value is live where some path ahead reads it before defining it${slots}, so we start with nothing live and work backwards from the exits.`,
  );
  const order = [...new Set([...blocksInReversePostorder(fn).toReversed(), ...fn.blocks])];
  for (let round = 1; ; round++) {
    if (order.filter((block) => visit(block, round)).length === 0) {
      return story.end(
        `Round ${round} changed nothing, so the sets are final: a live value needs a register, or a place in memory.`,
      );
    }
    story.say(`Round ${round} changed some sets, and others may depend on them, so we go round again.`);
  }
}

function isTracked(value: Value): boolean {
  return value.kind === 'argument' || value.kind === 'instruction';
}

/** A phi reads its operand at the end of the block that it comes from. */
function readByPhisAfter(block: Block): Value[] {
  return block
    .successors()
    .flatMap((next) => next.phis().map((phi) => incomingValue(phi, block)))
    .filter(isTracked);
}

function localFacts(block: Block, variables: ReadonlySet<Value>): Facts {
  const uses = new Set<Value>();
  const definitions = new Set<Value>();
  for (const inst of block.instructions) {
    for (const operand of inst.opcode === 'phi' ? [] : inst.operands().filter(isTracked)) {
      if (!variables.has(operand)) {
        if (operand.kind !== 'instruction' || operand.block !== block) uses.add(operand);
      } else if (inst.opcode === 'store') definitions.add(operand);
      else if (inst.opcode === 'load' && !definitions.has(operand)) uses.add(operand);
    }
    if (inst.type !== VOID && !variables.has(inst)) definitions.add(inst);
  }
  return { uses, definitions, liveIn: new Set(), liveOut: new Set() };
}
