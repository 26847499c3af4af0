import type { Block } from '../../../compiler/ir/block.ts';
import type { Instruction } from '../../../compiler/ir/instruction.ts';
import { incomingEntries } from '../../../compiler/ir/phi.ts';
import { branchCondition } from '../../../compiler/ir/terminators.ts';
import { VOID } from '../../../compiler/ir/types.ts';
import { sccpProbe, type Solver, type State } from '../../../compiler/passes/scalar/sccp.ts';
import type { Names } from '../names.ts';
import { agreeing } from '../words.ts';
import type { Scene } from './scene.ts';

export function tellSccp({ fn, story, names, run }: Scene): void {
  story.showsCode = 'always';
  const { of, plain, all } = names;
  const { version } = fn;
  const values = fn.instructions().filter((inst) => inst.hasUses);
  let solver: Solver | undefined;
  const textOf = (state: State = 'unseen'): string =>
    typeof state === 'object' ? plain(state) : state === 'unseen' ? '⊤ none yet' : '⊥ varies';
  const label = (inst: Instruction): string => (inst.isTerminator ? `end of ${plain(inst.block)}` : plain(inst));
  const matters = (inst: Instruction): boolean => inst.isTerminator || (inst.type !== VOID && inst.hasUses);
  story.state = () => {
    const waiting = [...(solver?.pending ?? [])].filter(matters).map(label);
    return {
      faded: [...fn.blocks].filter((block) => !solver?.enteredFrom.has(block)),
      tables: [
        { title: 'Worklist', columns: ['To look at, in order'], rows: [[waiting.join(', ') || 'empty']] },
        {
          title: 'Lattice',
          columns: ['Value', 'State'],
          rows: values.map((inst) => [plain(inst), textOf(solver?.stateOf(inst))]),
        },
      ],
    };
  };

  story.say(
    'The pass starts from hope: no block runs and no value is known (⊤), until evidence makes a value a constant, or shows that it varies (⊥).',
  );
  sccpProbe.watch((event) => {
    if ('solver' in event) solver = event.solver;
    switch (event.kind) {
      case 'entered': {
        const { block, from } = event;
        return story.say(whyEntered(from, block, event.solver, names), {
          current: [block],
          consulted: [from],
          edges: [[from, block]],
        });
      }
      case 'lowered':
        return story.say(whyLowered(event.inst, event.solver, names), {
          current: [event.inst.block],
          lines: [event.inst],
        });
      case 'solved':
        return story.say(
          'The worklist is empty, so every constant in the lattice holds on all paths that can run, and rewriting can start.',
        );
      case 'replaced':
        return story.say(`${of(event.inst)} is always ${of(event.constant)}, so the constant replaces it.`, {
          lines: [event.inst],
        });
      case 'folded':
        return story.say(
          `The condition in ${of(event.block)} is a constant, so its branch becomes a jump to ${of(event.target)}.`,
          {
            current: [event.block],
          },
        );
      case 'erased': {
        const { blocks } = event;
        if (blocks.length > 0)
          story.say(
            `No edge that can run leads to ${all(blocks, 'or')}, so ${agreeing(blocks.length, 'it goes', 'they go')}.`,
            { current: blocks },
          );
      }
    }
  }, run);
  story.end(
    fn.version === version
      ? 'No value turned out to be a constant, so the function stays as it was.'
      : 'The pass is done: every constant that it found is in place.',
  );
}

function whyEntered(from: Block, block: Block, solver: Solver, { of }: Names): string {
  if (block === block.function.entry)
    return `${of(block)} runs whenever the function does, so its instructions go on the worklist.`;
  const condition = branchCondition(from.terminator);
  const state = condition && solver.stateOf(condition);
  let reason = `${of(from)} goes on to ${of(block)}`;
  if (condition && typeof state === 'object' && state.kind === 'int') {
    const value =
      state === condition ? `The condition in ${of(from)} is ${of(state)}` : `${of(condition)} is ${of(state)} so far`;
    reason = `${value}, so ${of(from)} takes only its edge to ${of(block)}`;
  } else if (condition) {
    reason = `${of(condition)} may be anything, so ${of(from)} can take its edge to ${of(block)}`;
  }
  if (solver.enteredFrom.get(block)?.size === 1) return `${reason}, whose instructions go on the worklist.`;
  return block.phis().length > 0
    ? `${reason}, whose phis must be looked at again with this edge.`
    : `${reason}, which was already known to run.`;
}

function whyLowered(inst: Instruction, solver: Solver, { of, all }: Names): string {
  const state = solver.stateOf(inst);
  const inputs = inst.is('phi')
    ? incomingEntries(inst).flatMap(({ block, value }) =>
        solver.enteredFrom.get(inst.block)?.has(block) ? [value] : [],
      )
    : inst.operands();
  if (typeof state === 'object') {
    return inst.opcode === 'phi'
      ? `The edges known to run bring the phi ${of(inst)} only ${of(state)}, so it is that constant for now.`
      : `With what is known of its operands, ${of(inst)} works out to ${of(state)}, so it is that constant for now.`;
  }
  const varying = inputs.find((input) => solver.stateOf(input) === 'varying');
  if (varying && inst.opcode !== 'load' && inst.opcode !== 'call') {
    const what =
      varying.kind === 'argument'
        ? `the argument ${of(varying)}, which may be anything`
        : `${of(varying)}, which varies`;
    return `${of(inst)} depends on ${what}, so it varies too.`;
  }
  const constants = new Set(inputs.map((input) => solver.stateOf(input)).filter((input) => typeof input === 'object'));
  return inst.opcode === 'phi' && constants.size > 1
    ? `The edges known to run bring the phi ${of(inst)} different constants, ${all(constants)}, so it varies.`
    : `The result of the ${inst.opcode} ${of(inst)} cannot be known before the program runs, so it varies.`;
}
