// Reads a compiler's last words: whether it died, why, and in which pass.

import { isManager, isPrinter, isVerifier } from './pass-names.ts';

export interface Crash {
  /** The line that says what happened, if there is one. */
  readonly reason: string | undefined;
  /** The pass that the report holds responsible, if it names one. */
  readonly pass: string | undefined;
  /**
   * `running`: the pass that was at work. `printed`: the one that was printed last, whose output a checker or the
   * printer then choked on. `unknown`: a check that runs long after the mistake, or something that is no pass's doing.
   */
  readonly culprit: 'running' | 'printed' | 'unknown';
}

/** How LLVM, clang, DXC, the C libraries, sanitisers and shells report a death. The most telling come first. */
const LAST_WORDS: readonly RegExp[] = [
  /^\*\*\* Bad machine code: .*/m,
  /^(?:\S*(?:error|failed) ?: )?LLVM ERROR: .*|^(?:\S+: )?(?:fatal )?error: error in backend: .*/m,
  /^[^\s;@!].*: Assertion .* failed\.?$|^Assertion .*failed\b.*|^Error: (?:assert\(|\t).*/m,
  /^UNREACHABLE executed.*|^(?:error: )?(?:llvm::)?cast<X>\(\) argument of incompatible type!/m,
  /^(?:\S+ failed : )?Internal [Cc]ompiler [Ee]rror.*|^terminate called .*|^Exception Code: 0x.*/m,
  /^=*\d*=*ERROR: \w+Sanitizer.*|^error: validation errors.*/m,
  /^(?![\s;@!%])(?:.*[\d:\]] +)?(?:Segmentation fault|Abort(?:ed| trap)|Illegal (?:hardware )?instruction|Bus error|Floating point exception|Trace\/\w+ trap)(?::| {2}| \(core| \w*$|$).*/im,
];
const STACK_DUMP = /^(?:Stack dump:|PLEASE submit a bug report)/m;
const RUNNING = /^\d+\.\s+Running pass ['"](.*?)['"] on /gm;
const BROKEN_AFTER = /Broken \w+(?: function)? found after pass "(.*?)"/;
const BROKEN = /Broken \w+ found|validation errors/;
const NO_PASS_S_DOING = /IO failure on output stream/;

/** The report follows the last banner, so IR that merely quotes such words in an earlier print does not count. */
export function findCrash(log: string): Crash | undefined {
  const tail = log.slice(Math.max(0, log.lastIndexOf('*** IR ')));
  const reason = LAST_WORDS.map((words) => words.exec(tail)?.[0].trim()).find((line) => line !== undefined);
  if (reason === undefined && !STACK_DUMP.test(tail)) return undefined;

  const named = BROKEN_AFTER.exec(reason ?? '')?.[1];
  if (named !== undefined) return { reason, pass: named, culprit: 'running' };
  const innermost = [...tail.matchAll(RUNNING)].at(-1)?.[1];
  const pass = innermost === undefined || isManager(innermost) ? undefined : innermost;
  if (NO_PASS_S_DOING.test(reason ?? '')) return { reason, pass: undefined, culprit: 'unknown' };
  if (reason?.includes('Bad machine code') && (pass === undefined || isVerifier(pass))) {
    return { reason, pass: undefined, culprit: 'printed' };
  }
  if (pass !== undefined && isPrinter(pass)) return { reason, pass: undefined, culprit: 'printed' };
  const isLateCheck = pass === undefined ? BROKEN.test(reason ?? '') : isVerifier(pass);
  return { reason, pass, culprit: isLateCheck ? 'unknown' : 'running' };
}
