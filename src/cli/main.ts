#!/usr/bin/env node
import { ChunkLoader } from './chunk-loader.ts';
import type * as commands from './commands.ts';

// A reader such as `head` may close the pipe early, which is no fault of ours.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

const { runCommandLine } = new ChunkLoader(import.meta.dirname).load('commands.js') as typeof commands;
void runCommandLine(process.argv.slice(2)).then((code) => (process.exitCode = code));
