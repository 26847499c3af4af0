// How each pass's time and memory grow when its input grows tenfold.

import { GCProfiler, getHeapStatistics } from 'node:v8';
import { runPipeline, scheduledName } from '../../src/compiler/pass/driver.ts';
import { schedule } from '../../src/compiler/pass/pass.ts';
import { defined } from '../../src/compiler/support/assert.ts';
import { readSource } from '../../src/engine/paste/read-source.ts';
import { planFor, startProgram, type PlanRequest } from '../../src/engine/plan.ts';
import { selectablePasses } from '../../src/engine/registry.ts';
import { printRow } from './rows.ts';
import { SHAPES } from './shapes.ts';

const MOST_GROWTH = 12;
/** Below these a ratio is noise. */
const FLOORS: Cost = { milliseconds: 1, megabytes: 0.1 };
const ROUNDS = 3;

interface Cost {
  readonly milliseconds: number;
  /** All that the pass allocates, which bounds what it holds at once. */
  readonly megabytes: number;
}

export function benchScaling(): void {
  const singles = selectablePasses().map((pass): PlanRequest => ({ target: 'none', passes: [schedule(pass)] }));
  for (const [name, shape] of Object.entries(SHAPES)) {
    const growths = [...singles, { target: 'gfx900' }].flatMap((request) => {
      // The large input goes first, so that the small one is not timed on cold code.
      const large = leastCosts(shape(10), request);
      const small = leastCosts(shape(1), request);
      return [...large].map(([pass, cost]) => ({ pass, cost, ...growth(defined(small.get(pass), pass), cost) }));
    });
    const over = growths.filter(({ time, memory }) => Math.max(time, memory) > MOST_GROWTH);
    printRow(`10x the ${name}`, `${growths.length - over.length} of ${growths.length} passes`, 'all within 12x');
    for (const { pass, cost, time, memory } of over.sort((a, b) => b.cost.milliseconds - a.cost.milliseconds)) {
      const reached = `${cost.milliseconds.toFixed(0)} ms, ${cost.megabytes.toFixed(0)} MB`;
      console.log(`    ${pass}: time ${time.toFixed(0)}x, memory ${memory.toFixed(0)}x (${reached})`);
    }
  }
}

function growth(small: Cost, large: Cost): { time: number; memory: number } {
  const ratio = (key: keyof Cost): number => large[key] / Math.max(small[key], FLOORS[key]);
  return { time: ratio('milliseconds'), memory: ratio('megabytes') };
}

/** By pass. A pass that refuses the input is left out. */
function leastCosts(text: string, request: PlanRequest): Map<string, Cost> {
  const least = new Map<string, Cost>();
  for (let round = 0; round < ROUNDS; round++) {
    const module = defined(readSource(text).module, 'a generated module');
    const plan = planFor(module, request);
    const steps = runPipeline(startProgram(module, plan), plan.passes, plan.options);
    for (const _ of plan.passes) {
      const { result: report, megabytes } = countAllocation(() => steps.next().value);
      if (report?.failure?.bug) throw report.failure.bug;
      if (!report || report.failure) break;
      const name = scheduledName(report.scheduled) + (request.passes ? '' : ` (backend step ${report.index})`);
      const known = least.get(name);
      least.set(name, {
        milliseconds: Math.min(report.milliseconds, known?.milliseconds ?? Infinity),
        megabytes: Math.min(megabytes, known?.megabytes ?? Infinity),
      });
    }
  }
  return least;
}

function countAllocation<T>(work: () => T): { result: T; megabytes: number } {
  const profiler = new GCProfiler();
  profiler.start();
  const before = getHeapStatistics().used_heap_size;
  const result = work();
  let bytes = getHeapStatistics().used_heap_size - before;
  for (const { beforeGC, afterGC } of profiler.stop().statistics) {
    bytes += beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize;
  }
  return { result, megabytes: bytes / 2 ** 20 };
}
