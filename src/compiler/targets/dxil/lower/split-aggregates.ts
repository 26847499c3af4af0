/**
 * Takes each member of a struct or array value from where it was put in, through any phis and selects. The aggregates
 * are then unused, and left for `adce`.
 *
 * LLVM 21 has no such pass, and relies on the optimiser having done it.
 */
import { Builder } from '../../../ir/builder.ts';
import { eraseUnreachableBlocks } from '../../../ir/cfg-edits.ts';
import { constantMember, isConstant } from '../../../ir/constants.ts';
import type { Func } from '../../../ir/function.ts';
import { isOp, type Instruction } from '../../../ir/instruction.ts';
import { addIncoming, incomingEntries } from '../../../ir/phi.ts';
import { isAggregate } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import type { PassContext } from '../../../pass/pass.ts';
import { counted } from '../../../pass/wording.ts';
import { isChoice } from './choices.ts';
import { loweringPass } from './lowering-pass.ts';

export const dxilSplitAggregates = loweringPass({
  name: 'dxil-split-aggregates',
  summary: 'Replace struct and array values with their members',
  explanation:
    'In DXIL only an operation may return a struct, and nothing may build one or choose between two. This pass ' +
    'follows each `extractvalue` back to the `insertvalue` that set the member, and gives the member phis and selects ' +
    'of its own on the way.',
  run(module, context) {
    for (const fn of module.definitions()) splitAggregates(fn, context);
  },
});

type Path = readonly number[];

function splitAggregates(fn: Func, context: PassContext): void {
  const readers = (): Instruction[] =>
    fn
      .instructions()
      .filter((inst) => inst.is('extractvalue') && !isAggregate(inst.type) && !isOp(inst.operand(0), 'call'));
  if (readers().length === 0) return;
  // Only unreachable code can insert into itself.
  eraseUnreachableBlocks(fn);
  const splitter = new Splitter(readers());
  const count = splitter.run();
  if (count > 0) context.remark(`Traced ${counted(count, 'read')} of a member to its value in @${fn.name}`, fn);
}

class Splitter {
  private readonly readers: Instruction[];
  /** By the choice's id and the member's path. */
  private readonly chosenMembers = new Map<string, Value>();

  constructor(readers: Instruction[]) {
    this.readers = readers;
  }

  /** Returns how many readers it replaced. */
  run(): number {
    let count = 0;
    for (const reader of this.readers) {
      if (!reader.is('extractvalue')) continue;
      const [source, path] = trace(reader.operand(0), reader.data.indices);
      if (path.length === 0) reader.replaceWith(source);
      else if (isChoice(source)) reader.replaceWith(this.chosenMember(source, path, reader));
      else if (source !== reader.operand(0)) reader.replaceWith(Builder.before(reader).extractValue(source, path));
      if (!reader.parent) count++;
    }
    return count;
  }

  private chosenMember(choice: Instruction, path: Path, { type }: Instruction): Value {
    const key = [choice.id, ...path].join();
    const known = this.chosenMembers.get(key);
    if (known) return known;
    const read = (option: Value, place: Instruction): Value => {
      const reader = Builder.before(place).extractValue(option, path);
      this.readers.push(reader);
      return reader;
    };
    const builder = Builder.before(choice);
    const member = choice.is('phi')
      ? builder.phi(type)
      : builder.select(choice.operand(0), read(choice.operand(1), choice), read(choice.operand(2), choice));
    if (choice.is('phi') && member.is('phi')) {
      const entries = incomingEntries(choice);
      // Twin edges must carry the very same value.
      const values = new Map(entries.map(({ value, block }) => [block, read(value, block.terminator)]));
      for (const { value, block } of entries) addIncoming(member, values.get(block) ?? value, block);
    }
    this.chosenMembers.set(key, member);
    return member;
  }
}

/** The earliest value that holds a scalar or vector member, and the path to it there. */
function trace(aggregate: Value, member: Path): [Value, Path] {
  let [source, path] = [aggregate, member];
  while (path.length > 0) {
    if (isOp(source, 'extractvalue')) {
      [source, path] = [source.operand(0), [...source.data.indices, ...path]];
    } else if (isOp(source, 'insertvalue')) {
      const { indices } = source.data;
      const isSetHere = indices.every((index, depth) => index === path[depth]);
      [source, path] = isSetHere ? [source.operand(1), path.slice(indices.length)] : [source.operand(0), path];
    } else {
      const inner = isConstant(source) ? constantMember(source, path[0]) : undefined;
      if (!inner) break;
      [source, path] = [inner, path.slice(1)];
    }
  }
  return [source, path];
}
