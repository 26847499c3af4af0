/**
 * Permalinks: `#v1/`, the payload's length, `/`, and the payload, which is JSON, deflated and in base64url.
 * The length tells a link that was cut short from one that was altered, which zlib's checksum catches.
 */
import { fromBase64url, toBase64url } from '@exodus/bytes/base64.js';
import * as v from 'valibot';
import manifest from '../../package.json' with { type: 'json' };
import { MAX_SOURCE_BYTES } from '../protocol/index.ts';
import { withAnchors, withWaveSizeShown } from './first-release.ts';
import { FormatError, workspaceSchema, type Workspace } from './workspace.ts';

const FORMAT = 1;
const SLICE_BYTES = 4096;
const CUT = 'This link is cut short: its end is missing. Ask for it again, sent as a file if it is long.';
const CORRUPT = 'This link is corrupt: some of its characters were changed on the way.';
const TOO_LARGE = `A link can hold at most ${MAX_SOURCE_BYTES / 2 ** 20} MB of source.`;

/** Chromium refuses a longer address. */
export const MAX_ADDRESS_LENGTH = 2 * 1024 * 1024;

export class LinkTooLarge extends FormatError {}

const contentSchema = v.object({ app: v.string(), workspace: workspaceSchema });

export interface Link {
  readonly workspace: Workspace;
  /** The version of Reconverge that made the link, when that is not this one. */
  readonly otherVersion: string | null;
}

export function isLink(fragment: string): boolean {
  return /^#v\d/.test(fragment);
}

/** The fragment of a text that is one link, to any address. Mail programs put brackets around a link, and wrap it. */
export function findLink(text: string): string | null {
  const start = /^\s*[<("']?(?:[a-z][\w+.-]*:[^\s#]*|[\w.-]+(?::\d+)?\/[^\s#]*)?(?=#v\d+\/\d)/i.exec(text);
  return start && text.slice(start[0].length).replace(/\s+/g, '');
}

/** Returns the fragment, with its `#`. */
export async function encodeLink(workspace: Workspace): Promise<string> {
  const json = new Blob([JSON.stringify({ app: manifest.version, workspace })]);
  if (json.size > MAX_SOURCE_BYTES) throw new LinkTooLarge(TOO_LARGE);
  const deflated = await new Response(json.stream().pipeThrough(new CompressionStream('deflate'))).arrayBuffer();
  const payload = toBase64url(new Uint8Array(deflated));
  return `#v${FORMAT}/${payload.length}/${payload}`;
}

/** Throws a `FormatError` that says what is wrong with the link. */
export async function decodeLink(fragment: string): Promise<Link> {
  const [format, length, payload = ''] = fragment.slice('#v'.length).split('/');
  if (!/^\d{1,9}$/.test(format)) throw new FormatError(CORRUPT);
  if (format !== String(FORMAT)) {
    throw new FormatError(`This link is in format v${format}; this Reconverge reads format v${FORMAT}.`);
  }
  if (payload === '' || payload.length < Number(length)) throw new FormatError(CUT);
  try {
    // Chat programs often take the punctuation after a link for part of it.
    const json = await inflate(fromBase64url(payload.slice(0, Number(length))));
    const { app, workspace } = v.parse(contentSchema, JSON.parse(json));
    return {
      workspace: app === '0.1.0' ? withAnchors(withWaveSizeShown(workspace)) : workspace,
      otherVersion: app === manifest.version ? null : app,
    };
  } catch (error) {
    throw error instanceof FormatError ? error : new FormatError(CORRUPT, { cause: error });
  }
}

/** Stops at the limit, since a few kilobytes can inflate to gigabytes. */
async function inflate(deflated: Uint8Array<ArrayBuffer>): Promise<string> {
  const reader = inSlices(deflated).pipeThrough(new DecompressionStream('deflate')).getReader();
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    if (size > MAX_SOURCE_BYTES) {
      await reader.cancel();
      throw new FormatError(TOO_LARGE);
    }
    chunks.push(next.value);
  }
  return new Blob(chunks).text();
}

/** A browser inflates all of a chunk before it hands any of it on, so only small chunks let the limit bite in time. */
function inSlices(bytes: Uint8Array<ArrayBuffer>): ReadableStream<Uint8Array<ArrayBuffer>> {
  return new ReadableStream({
    start(controller) {
      for (let at = 0; at < bytes.length; at += SLICE_BYTES) controller.enqueue(bytes.subarray(at, at + SLICE_BYTES));
      controller.close();
    },
  });
}
