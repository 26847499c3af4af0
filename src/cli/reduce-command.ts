// The user's command as the compiler under test.

import { planFor } from '../engine/plan.ts';
import { readEnding, type CompilerUnderTest } from '../engine/reduce/output.ts';
import { readCandidate } from '../engine/reduce/shrink.ts';
import { settledShader } from '../engine/run/settled-shader.ts';
import { runChild } from './child-process.ts';

/** LLVM otherwise spends seconds on the names in each stack dump. */
const ENVIRONMENT = { LLVM_DISABLE_SYMBOLIZATION: '1' };

export function commandCompiler(words: readonly string[], seconds: number, stop: AbortSignal): CompilerUnderTest {
  return {
    async compile(input) {
      const limit = new AbortController();
      const abort = (): void => limit.abort();
      const timer = setTimeout(abort, seconds * 1000);
      stop.addEventListener('abort', abort);
      const ending = await runChild(words, { input, env: ENVIRONMENT, signal: limit.signal }).finally(() => {
        clearTimeout(timer);
        stop.removeEventListener('abort', abort);
      });
      if (stop.aborted) return { kind: 'refusal', reason: 'was stopped' };
      if (!limit.signal.aborted) return readEnding(ending);
      return { kind: 'crash', reason: `does not end within ${seconds} s (see -timeout)`, signature: 'timeout' };
    },
    settle(source) {
      const module = readCandidate(source);
      return settledShader(module, planFor(module, { target: 'none' }));
    },
  };
}
