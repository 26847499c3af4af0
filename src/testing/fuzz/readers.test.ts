import { expect, test } from 'vitest';
import { InputError } from '../../compiler/support/diagnostics.ts';
import { loadSeeds } from './reader-seeds.ts';
import { READER_NAMES, readerTrial, runReaderTrial } from './readers.ts';

const seeds = loadSeeds();

test.each(READER_NAMES)('damaged input to the %s reader ends in a result or a clear error', async (reader) => {
  let accepted = 0;
  for (let seed = 0; seed < 100; seed++) {
    const trial = runReaderTrial(readerTrial(reader, seeds, seed));
    await expect(trial, `npm run fuzz -- readers --only ${reader} --from ${seed} --count 1`).resolves.toBeDefined();
    if (await trial) accepted++;
  }
  // Damage that is always refused at the door would test nothing behind it.
  expect(accepted).toBeGreaterThan(0);
});

test('a trial fails on any other exception, and on a garbled message', async () => {
  const failing = (error: Error) => runReaderTrial({ input: '', read: () => Promise.reject(error) });
  await expect(failing(new TypeError('x is undefined'))).rejects.toThrow('x is undefined');
  await expect(failing(new InputError("unknown type 'undefined'"))).rejects.toThrow('a clear message');
});
