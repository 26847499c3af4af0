// Cuts three-address code into basic blocks at its leaders, as the books do.

import { InputError, type Span } from '../../../support/diagnostics.ts';
import { MAX_BLOCKS } from '../graph.ts';
import { freeName } from '../kernel.ts';
import { isNumber, targetsOf, type Name, type Statement } from './syntax.ts';

export interface CodeBlock extends Name {
  readonly statements: Statement[];
  /** Indices of blocks. Of two, the first is for a true condition. */
  successors: number[];
}

/** The first block has no predecessor, and the last does not fall off the end with a branch. */
export function cutIntoBlocks(written: readonly Statement[]): CodeBlock[] {
  const statements = withEnd(written);
  const jumps = statements.flatMap(({ action }) => targetsOf(action));
  const targets = new Set(jumps.map(({ name }) => name));
  const taken = new Set(statements.flatMap(({ labels }) => labels.map(({ name }) => name)));
  const blocks: CodeBlock[] = [];
  const blockAt = new Map<string, number>();
  const open = (name: string, span: Span): void => {
    if (blocks.length === MAX_BLOCKS) throw new InputError(`a sketch may have at most ${MAX_BLOCKS} blocks`, span);
    blocks.push({ name, span, statements: [], successors: [] });
  };

  // Variables get their slots in a block of their own, unless the code has such a block.
  const [first] = statements;
  if (!first.labels.some(({ name }) => name === 'entry') || first.labels.some(({ name }) => targets.has(name)))
    open(freeName('entry', taken), first.span);
  statements.forEach((statement, at) => {
    const { labels, span } = statement;
    const label = labels.find((each) => !isNumber(each));
    const followsJump = at === 0 || !['assign', 'nothing'].includes(statements[at - 1].action.kind);
    if (label || followsJump || labels.some(({ name }) => targets.has(name)))
      open(label?.name ?? freeName(at < written.length ? `B${blocks.length}` : 'exit', taken), label?.span ?? span);
    blocks[blocks.length - 1].statements.push(statement);
    for (const { name, span: where } of labels) {
      if (blockAt.has(name)) throw new InputError(`there is already a ${describeLabel(name)}`, where);
      blockAt.set(name, blocks.length - 1);
    }
  });

  const find = ({ name, span }: Name): number => {
    const found = blockAt.get(name);
    if (found === undefined) throw new InputError(`there is no ${describeLabel(name)}`, span);
    return found;
  };
  blocks.forEach((block, at) => {
    const action = block.statements.at(-1)?.action;
    if (action?.kind === 'goto') block.successors = [find(action.target)];
    else if (action?.kind === 'branch')
      block.successors = [action.ifTrue, action.ifFalse].map((target) => (target ? find(target) : at + 1));
    else if (action?.kind !== 'return' && at + 1 < blocks.length) block.successors = [at + 1];
  });
  return blocks;
}

function describeLabel(name: string): string {
  return /^\d/.test(name) ? `statement numbered ${name}` : `label '${name}'`;
}

/** Code may fall off its end from a branch, or jump to the number after its last. */
function withEnd(statements: readonly Statement[]): readonly Statement[] {
  const { labels, action, span } = statements[statements.length - 1];
  const name = String(Number(labels.find(isNumber)?.name) + 1);
  const isTarget = statements.some((each) => targetsOf(each.action).some((target) => target.name === name));
  const isFree = !statements.some((each) => each.labels.some((label) => label.name === name));
  const fallsOff = action.kind === 'branch' && !(action.ifTrue && action.ifFalse);
  if (!fallsOff && !(isTarget && isFree)) return statements;
  return [...statements, { labels: isTarget && isFree ? [{ name, span }] : [], action: { kind: 'return' }, span }];
}
