import { writeFileSync } from 'node:fs';
import type { Reduced } from '../engine/reduce/reduce.ts';
import { refuse, writeOutput } from './files.ts';

const PROGRESS_MILLISECONDS = { terminal: 100, log: 5000 };

/** Reports on standard error, and keeps the best so far in the output file, where even a kill leaves it. */
export class Progress {
  /** Undefined for standard output. */
  readonly path: string | undefined;
  private readonly hasLaunch: boolean;
  private readonly started = performance.now();
  private shownAt = this.started;
  private saved: string | undefined;

  constructor(path: string | undefined, hasLaunch: boolean) {
    this.hasLaunch = hasLaunch;
    this.path = path === '-' ? undefined : path;
  }

  show(best: Reduced): void {
    if (this.path !== undefined && best.text !== this.saved) save(this.path, (this.saved = best.text));
    if (best.tries === 0) this.begin(best);
    const { isTTY } = process.stderr;
    if (performance.now() - this.shownAt < PROGRESS_MILLISECONDS[isTTY ? 'terminal' : 'log']) return;
    this.shownAt = performance.now();
    this.clearLine();
    process.stderr.write(`${this.status(best)}${isTTY ? '' : '\n'}`);
  }

  async end(best: Reduced, isStopped: boolean): Promise<void> {
    this.clearLine();
    if (this.path === undefined) await writeOutput(best.text);
    this.say([`${isStopped ? 'stopped at' : 'reduced to'} ${this.status(best)}`, best.evidence]);
  }

  private begin({ instructions, evidence, notes, launch }: Reduced): void {
    const lines = [`reducing ${instructions} instructions; Ctrl+C stops`, evidence, ...notes];
    if (launch !== undefined && !this.hasLaunch) {
      const path = this.path && `${this.path}.launch.json`;
      if (path) save(path, launch);
      lines.push(`this shows only on wider inputs than the usual made-up ones, which are in ${path ?? 'the link'}`);
    }
    this.say(lines);
  }

  private status({ instructions, startingInstructions, tries }: Reduced): string {
    const seconds = ((performance.now() - this.started) / 1000).toFixed(1);
    return `${instructions} of ${startingInstructions} instructions (${tries} tries, ${seconds} s)`;
  }

  private say(lines: readonly string[]): void {
    process.stderr.write(`${lines.join('\n  ')}\n`);
  }

  private clearLine(): void {
    if (process.stderr.isTTY) process.stderr.write('\r\u001b[K');
  }
}

function save(path: string, text: string): void {
  try {
    writeFileSync(path, text);
  } catch (error) {
    refuse('write', path)(error as NodeJS.ErrnoException);
  }
}
