/**
 * Tells the hardware which recent result a vector instruction needs, so that it runs another wave meanwhile.
 *
 * Upstream: AMDGPUInsertDelayAlu, which also follows results from block to block.
 */
import type { MachinePass } from '../../../pass/pass.ts';
import { delayOperand, MOST_SKIPPED, type Delay } from '../isa/delays.ts';
import type { Register } from '../isa/registers.ts';
import type { Subtarget } from '../isa/subtarget.ts';
import { pipeOf, timingOf } from '../isa/timing.ts';
import { MachineBuilder } from '../mir/builder.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { immediate } from '../mir/operand.ts';
import { machinePass } from '../mir/pass.ts';

export const insertDelays: MachinePass = machinePass({
  name: 'amdgpu-insert-delay-alu',
  summary: 'Say which vector instructions would stall',
  explanation:
    'From RDNA 3 on, an instruction whose operand is not ready holds up the vector unit. An `s_delay_alu` names the earlier ' +
    'result that is missing, so another wave gets the unit until it is there. It changes no result.',
  form: 'physical',
  run(fn, { options }) {
    if (options.optLevel === 0 || !fn.subtarget.extensions.has('rdna3')) return;
    for (const block of fn.blocks) {
      const builder = new MachineBuilder(fn);
      const results = new RecentResults(fn.subtarget);
      let open: { hint: MachineInstr; delay: Delay; skipped: number } | undefined;
      for (const issue of issuesOf(block.instructions)) {
        const delay = results.run(issue);
        builder.from = issue[0];
        if (delay && open && open.skipped <= MOST_SKIPPED) {
          open.hint.setUse(0, immediate(delayOperand(open.delay, open.skipped, delay)));
          open = undefined;
        } else if (delay) {
          open = { hint: builder.append('s_delay_alu', [], [immediate(delayOperand(delay))]), delay, skipped: 0 };
        }
        if (open) open.skipped += issue[0].modifiers.asm ? Infinity : 1;
        builder.output.push(...issue);
      }
      block.setInstructions(builder.output);
    }
  },
});

/** Each instruction by itself, or a pair together. */
function* issuesOf(instructions: readonly MachineInstr[]): Generator<MachineInstr[]> {
  for (let at = 0; at < instructions.length; at++)
    yield instructions[at].modifiers.dual ? [instructions[at], instructions[++at]] : [instructions[at]];
}

interface Result {
  readonly kind: Delay['kind'];
  /** How many instructions of its kind had started when it did. */
  readonly number: number;
  readonly readyAt: number;
}

const FURTHEST = { vector: 4, transcendental: 3, scalar: 1 } as const;

class RecentResults {
  private readonly subtarget: Subtarget;
  private readonly results = new Map<Register, Result>();
  private readonly started = { vector: 0, transcendental: 0, scalar: 0 };
  private now = 0;

  constructor(subtarget: Subtarget) {
    this.subtarget = subtarget;
  }

  /** Gives what a vector instruction waits longest for, if anything. */
  run(issue: readonly MachineInstr[]): Delay | undefined {
    const { opcode, reads, writes } = issue[0];
    const partner = issue.at(1);
    let delay: Delay | undefined;
    // A memory instruction or a wait takes long enough for every result.
    if (opcode.unit !== 'valu' && opcode.unit !== 'salu' && this.results.size > 0) this.results.clear();
    for (const register of partner ? reads.concat(partner.reads) : reads) {
      const result = this.results.get(register);
      if (!result || result.readyAt <= this.now) continue;
      this.now = result.readyAt;
      const distance = result.kind === 'scalar' ? 1 : this.started[result.kind] - result.number;
      if (opcode.unit === 'valu' && distance <= FURTHEST[result.kind]) delay = { kind: result.kind, distance };
    }
    const { issue: cycles, latency } = timingOf(pipeOf(opcode), this.subtarget);
    const kind = opcode.unit === 'salu' ? 'scalar' : opcode.transcendental ? 'transcendental' : 'vector';
    if (opcode.unit === 'valu' || opcode.unit === 'salu') {
      const result: Result = { kind, number: this.started[kind]++, readyAt: this.now + latency };
      for (const register of partner ? writes.concat(partner.writes) : writes) this.results.set(register, result);
    }
    this.now += cycles;
    return delay;
  }
}
