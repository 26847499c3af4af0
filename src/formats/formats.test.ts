import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { MAX_SOURCE_BYTES } from '../protocol/index.ts';
import { decodeDraft } from './draft.ts';
import frozenDraft from './fixtures/draft-v1.txt?raw';
import frozenLink from './fixtures/link-v1.txt?raw';
import { decodeLink, encodeLink } from './link.ts';
import { createWorkspace } from './workspace.ts';

// What the fixtures hold. They stand for links and drafts already out there, so never regenerate them.
const frozen = createWorkspace({
  source: '; größe\ndefine void @f() {\n  ret void\n}\n',
  target: 'gfx1030',
  waveSize: 64,
  pipeline: 'mem2reg,dce',
  step: { name: 'dce', occurrence: 0 },
  function: 'f',
  views: ['Assembly', 'CFG'],
  inlineDiff: true,
});
const link = frozenLink.trim();

function linkOf(content: unknown) {
  const payload = deflateSync(JSON.stringify(content)).toString('base64url');
  return `#v1/${payload.length}/${payload}`;
}

describe('links', () => {
  test('format 1 stays readable', async () => {
    expect((await decodeLink(link)).workspace).toEqual(frozen);
  });

  test('any source survives the round trip', async () => {
    const roundTrip = fc.asyncProperty(fc.string({ unit: 'binary' }), async (source) => {
      const workspace = createWorkspace({ source });
      expect(await decodeLink(await encodeLink(workspace))).toEqual({ workspace, otherVersion: null });
    });
    await fc.assert(roundTrip, { seed: 1, numRuns: 30 });
  });

  test('a link cut anywhere says that it is cut', async () => {
    for (let length = '#v1'.length; length < link.length; length++) {
      await expect(decodeLink(link.slice(0, length))).rejects.toThrow('cut short');
    }
  });

  test('an altered link says that it is corrupt', async () => {
    await expect(decodeLink(`${link.slice(0, 40)}____${link.slice(44)}`)).rejects.toThrow('corrupt');
    await expect(decodeLink(linkOf({ app: '1', workspace: { source: 7 } }))).rejects.toThrow('corrupt');
  });

  test('punctuation after a link is ignored', async () => {
    expect((await decodeLink(`${link}).`)).workspace).toEqual(frozen);
  });

  test('other versions are named', async () => {
    await expect(decodeLink('#v2/4/AAAA')).rejects.toThrow('format v2');
    expect((await decodeLink(linkOf({ app: '9.0.0', workspace: frozen }))).otherVersion).toBe('9.0.0');
  });

  test('the size limit holds on both sides', async () => {
    const sized = (bytes: number) => createWorkspace({ source: 'x'.repeat(bytes) });
    const fits = await decodeLink(linkOf({ app: '1', workspace: sized(MAX_SOURCE_BYTES - 1000) }));
    expect(fits.workspace.source.length).toBe(MAX_SOURCE_BYTES - 1000);
    await expect(decodeLink(linkOf({ app: '1', workspace: sized(MAX_SOURCE_BYTES) }))).rejects.toThrow('32 MB');
    await expect(encodeLink(sized(MAX_SOURCE_BYTES))).rejects.toThrow('32 MB');
  });

  test('inflating stops at the limit, and never reaches the damage beyond it', async () => {
    const payload = deflateSync(Buffer.alloc(4 * MAX_SOURCE_BYTES))
      .subarray(0, -100)
      .toString('base64url');
    await expect(decodeLink(`#v1/${payload.length}/${payload}`)).rejects.toThrow('32 MB');
  });
});

describe('drafts', () => {
  test('format 1 stays readable', () => {
    expect(decodeDraft(frozenDraft)).toEqual(frozen);
  });

  test('a damaged draft is refused', () => {
    expect(() => decodeDraft('{"format":1,')).toThrow('damaged');
    expect(() => decodeDraft(JSON.stringify({ format: 2, workspace: frozen }))).toThrow('damaged');
  });
});
