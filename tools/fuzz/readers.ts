// Feeds damaged input to every reader. The trials run in a child process, which is replaced if one hangs or fills its
// heap.

import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { loadSeeds } from '../../src/testing/fuzz/reader-seeds.ts';
import { READER_NAMES, readerTrial, runReaderTrial } from '../../src/testing/fuzz/readers.ts';

/** Processor time, so that a busy machine fails nothing. */
const MAX_SECONDS = 3;
const MAX_MEGABYTES = 1024;
const HANG_SECONDS = 60;

/** Sent when a trial ends, and with no `trial` when the child is ready to start. */
interface Progress {
  readonly trial?: number;
  readonly accepted?: boolean;
  readonly fault?: string;
}

const { values } = parseArgs({
  allowPositionals: true,
  options: {
    from: { type: 'string', default: '0' },
    count: { type: 'string', default: '200' },
    only: { type: 'string', default: READER_NAMES.join(',') },
    corpus: { type: 'string' },
    out: { type: 'string', default: 'fuzz-failures' },
    'child-from': { type: 'string' },
  },
});
const [from, count] = [values.from, values.count].map(Number);
const wanted = values.only.split(',');
const readers = READER_NAMES.filter((name) => wanted.includes(name));
if (readers.length < wanted.length || ![from, count].every((n) => Number.isInteger(n) && n >= 0)) {
  console.error('usage: npm run fuzz -- readers [--from N] [--count N] [--only A,B] [--corpus DIR] [--out DIR]');
  console.error(`readers: ${READER_NAMES.join(', ')}`);
  process.exit(2);
}

const seeds = loadSeeds(values.corpus);
const trialCount = count * readers.length;
const readerOf = (trial: number): (typeof readers)[number] => readers[trial % readers.length];
const seedOf = (trial: number): number => from + Math.floor(trial / readers.length);

async function runTrials(first: number): Promise<void> {
  const send = (progress: Progress): Promise<unknown> => new Promise((sent) => process.send?.(progress, sent));
  await send({});
  for (let trial = first; trial < trialCount; trial++) {
    const prepared = readerTrial(readerOf(trial), seeds, seedOf(trial));
    const started = process.cpuUsage();
    const outcome = await runReaderTrial(prepared).then(
      (accepted) => ({ accepted }),
      (error: Error) => ({ fault: (error.stack ?? String(error)).split('\n', 5).join('\n') }),
    );
    // The heap's own cap does not count typed arrays. The peak never falls, so the next trial needs a new process.
    if (process.resourceUsage().maxRSS / 1024 > MAX_MEGABYTES) process.exit(1);
    const seconds = process.cpuUsage(started).user / 1e6;
    await send({ trial, ...outcome, ...(seconds > MAX_SECONDS && { fault: `took ${Math.ceil(seconds)} s` }) });
  }
}

const accepted = new Map(readers.map((reader) => [reader, 0]));
const faults = new Map<string, number>();

/** Prints and saves the first fault of each kind. */
function record({ trial = 0, accepted: isAccepted, fault }: Progress): void {
  const [reader, seed] = [readerOf(trial), seedOf(trial)];
  if (isAccepted) accepted.set(reader, (accepted.get(reader) ?? 0) + 1);
  if (fault === undefined) return;
  const kind = `${reader}: ${fault
    .split('\n', 1)[0]
    .replaceAll(/'.*'|[%@]\S+/g, '_')
    .replaceAll(/\d+(?!\d* s$)/g, '_')}`;
  faults.set(kind, (faults.get(kind) ?? 0) + 1);
  if (faults.get(kind) !== 1) return;
  const path = join(values.out, `${reader}-${seed}`);
  mkdirSync(values.out, { recursive: true });
  writeFileSync(path, readerTrial(reader, seeds, seed).input);
  console.log(`${path}: ${fault}`);
}

/** Gives the first trial that is still to be run. */
async function superviseChild(first: number): Promise<number> {
  const child = fork(process.argv[1], [...process.argv.slice(2), `--child-from=${first}`], {
    execArgv: [...process.execArgv, `--max-old-space-size=${MAX_MEGABYTES}`],
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  let next = first;
  let watchdog: NodeJS.Timeout | undefined;
  child.on('message', (progress: Progress) => {
    (watchdog ??= setTimeout(() => child.kill('SIGKILL'), HANG_SECONDS * 1000)).refresh();
    if (progress.trial === undefined) return;
    record(progress);
    next = progress.trial + 1;
  });
  await once(child, 'close');
  clearTimeout(watchdog);
  if (next === trialCount) return next;
  record({ trial: next, fault: child.killed ? 'hung' : `died, or needed over ${MAX_MEGABYTES} MB` });
  return next + 1;
}

if (values['child-from'] === undefined) {
  for (let next = 0; next < trialCount;) next = await superviseChild(next);
  for (const [kind, times] of faults) console.log(`${times} × ${kind}`);
  console.log(`accepted of ${count}: ${[...accepted].map((entry) => entry.join(' ')).join(', ')}`);
  console.log(`${trialCount} inputs, ${[...faults.values()].reduce((sum, times) => sum + times, 0)} faults`);
  process.exitCode = faults.size > 0 ? 1 : 0;
} else {
  await runTrials(Number(values['child-from']));
  process.disconnect();
}
