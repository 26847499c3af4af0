// Times a wave that has its SIMD to itself, one instruction after another.

import type { Counter } from '../../compiler/targets/amdgpu/isa/features.ts';
import type { Subtarget } from '../../compiler/targets/amdgpu/isa/subtarget.ts';
import { timingOf } from '../../compiler/targets/amdgpu/isa/timing.ts';
import type { Operation } from './operations.ts';

export interface Turn {
  readonly issue: number;
  readonly stall: number;
  /** Of a wait: the row of the last access to finish among those that it covers. */
  readonly awaited: number | undefined;
}

interface Access {
  readonly row: number;
  readonly doneAt: number;
}

export class LoneWave {
  private now = 0;
  private readonly subtarget: Subtarget;
  private readonly readyAt = new Map<string, number>();
  /** The oldest first. */
  private readonly inFlight = new Map<Counter, Access[]>();

  constructor(subtarget: Subtarget) {
    this.subtarget = subtarget;
  }

  run({ pipe, reads, writes, access, waits = [], idles }: Operation, row: number): Turn {
    let awaited: Access | undefined;
    for (const [counter, most] of waits) {
      const accesses = this.inFlight.get(counter) ?? [];
      for (const each of accesses.splice(0, accesses.length - most))
        if (each.doneAt >= (awaited?.doneAt ?? 0)) awaited = each;
    }
    let start = Math.max(this.now + idles, awaited?.doneAt ?? 0);
    for (const register of reads) start = Math.max(start, this.readyAt.get(register) ?? 0);

    const { issue, latency } = timingOf(pipe, this.subtarget);
    for (const register of writes) this.readyAt.set(register, start + latency);
    if (access) {
      const counter = this.subtarget.counters[access];
      if (!this.inFlight.get(counter)?.push({ row, doneAt: start + latency }))
        this.inFlight.set(counter, [{ row, doneAt: start + latency }]);
    }
    const stall = start - this.now;
    this.now = start + issue;
    return { issue, stall, awaited: awaited?.row };
  }
}
