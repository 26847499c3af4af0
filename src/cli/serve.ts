import { existsSync } from 'node:fs';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import open from 'open';
import { decodeText } from '../engine/paste/read-source.ts';
import { OptionError } from '../engine/pipelines/parse.ts';
import { encodeDocumentFile, isDocumentFile } from '../formats/document-file.ts';
import { findLink } from '../formats/link.ts';
import { createWorkspace } from '../formats/workspace.ts';
import { MAX_SOURCE_BYTES, type OpenedFile } from '../protocol/index.ts';
import { DEFAULT_PORT, pageUrl } from './address.ts';
import type { Arguments, Command, FlagTable } from './arguments.ts';
import { readInput, writeOutput } from './files.ts';
import { Exit } from './report.ts';
import { ServedFile } from './served-file.ts';
import { startServer } from './server.ts';
import { refuseShaderFlags, shaderWorkspace } from './shader-workspace.ts';

/** The build puts the page beside the command line's own folder. */
const PAGE_FOLDER = fileURLToPath(new URL(/* @vite-ignore */ '../page/', import.meta.url));

export const SERVER_FLAGS: FlagTable = {
  port: { value: 'N', summary: `The port (default ${DEFAULT_PORT}, or any free one if that is taken)` },
  'no-open': { summary: 'Do not open a browser' },
};

export const command: Command = {
  usage: '[serve] [FILE] [FLAGS]',
  summary: 'Serve the playground on 127.0.0.1',
  flags: SERVER_FLAGS,

  async run(args) {
    await servePage(args, args.file === undefined ? undefined : new ServedFile(await fileToServe(args)));
    return Exit.success;
  },
};

/** Starts the server, says where it is, and opens a browser there. */
export async function servePage(args: Arguments, file: ServedFile | undefined): Promise<Server> {
  if (!existsSync(PAGE_FOLDER)) throw new OptionError("the page is not built: run 'npm run build'");
  const server = await listen(args.integer('port', 0, 65535), file);
  const url = pageUrl((server.address() as AddressInfo).port) + (file ? '#open' : '');
  await writeOutput(`Reconverge is at ${url}\n`);
  // A machine without a desktop has no browser to open, and the address above is enough.
  if (!args.isSet('no-open') && process.stdout.isTTY) await open(url).catch(() => undefined);
  return server;
}

/**
 * A shader goes as one document, with its includes in it, so the server never looks for a file on a browser's behalf.
 */
async function fileToServe(args: Arguments): Promise<OpenedFile> {
  const file = await readInput(args.file);
  const text = file.bytes.length <= MAX_SOURCE_BYTES ? decodeText(file.bytes) : undefined;
  // A container, a link or a document may hold a shader's words, but is no source.
  const mayBeSource = text !== undefined && !text.includes('\0') && findLink(text) === null && !isDocumentFile(text);
  const fields = mayBeSource ? await shaderWorkspace(file.name, text, args) : refuseShaderFlags(args);
  if (!fields) return file;
  const document = encodeDocumentFile({ name: null, workspace: createWorkspace(fields), dump: null });
  return { name: file.name, bytes: new Uint8Array(await document.arrayBuffer()) };
}

async function listen(port: number | undefined, file: ServedFile | undefined): Promise<Server> {
  try {
    return await startServer(PAGE_FOLDER, port ?? DEFAULT_PORT, file);
  } catch (error) {
    if (port === undefined) return startServer(PAGE_FOLDER, 0, file);
    throw new OptionError(`cannot serve on port ${port}: ${(error as Error).message}`);
  }
}
