import { existsSync } from 'node:fs';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import open from 'open';
import { OptionError } from '../engine/pipelines/parse.ts';
import type { OpenedFile } from '../protocol/index.ts';
import { DEFAULT_PORT, pageUrl } from './address.ts';
import type { Command } from './arguments.ts';
import { readInput, writeOutput } from './files.ts';
import { Exit } from './report.ts';
import { startServer } from './server.ts';

/** The build puts the page beside the command line's own folder. */
const PAGE_FOLDER = fileURLToPath(new URL(/* @vite-ignore */ '../page/', import.meta.url));

export const command: Command = {
  usage: '[serve] [FILE] [FLAGS]',
  summary: 'Serve the playground on 127.0.0.1',
  flags: {
    port: { value: 'N', summary: `The port (default ${DEFAULT_PORT}, or any free one if that is taken)` },
    'no-open': { summary: 'Do not open a browser' },
  },

  async run(args) {
    if (!existsSync(PAGE_FOLDER)) throw new OptionError("the page is not built: run 'npm run build'");
    const port = args.integer('port', 0, 65535);
    const file = args.file === undefined ? undefined : await readInput(args.file);
    const server = await listen(port, file);
    const url = pageUrl((server.address() as AddressInfo).port) + (file ? '#open' : '');
    await writeOutput(`Reconverge is at ${url}\n`);
    // A machine without a desktop has no browser to open, and the address above is enough.
    if (!args.isSet('no-open') && process.stdout.isTTY) await open(url).catch(() => undefined);
    return Exit.success;
  },
};

async function listen(port: number | undefined, file: OpenedFile | undefined): Promise<Server> {
  try {
    return await startServer(PAGE_FOLDER, port ?? DEFAULT_PORT, file);
  } catch (error) {
    if (port === undefined) return startServer(PAGE_FOLDER, 0, file);
    throw new OptionError(`cannot serve on port ${port}: ${(error as Error).message}`);
  }
}
