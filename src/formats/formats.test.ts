import { deflateSync, inflateSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { IN_INPUT_ONLY, MAX_SOURCE_BYTES } from '../protocol/index.ts';
import { decodeDocumentFile, encodeDocumentFile } from './document-file.ts';
import { decodeDraft } from './draft.ts';
import frozenDraft from './fixtures/draft-v1.txt?raw';
import frozenDumpLink from './fixtures/link-v1-dump.txt?raw';
import frozenFullLink from './fixtures/link-v1-full.txt?raw';
import frozenLink from './fixtures/link-v1.txt?raw';
import frozenStorage from './fixtures/storage-v1.txt?raw';
import { decodeLink, encodeLink, findLink } from './link.ts';
import { createWorkspace } from './workspace.ts';

// What the fixtures hold. They stand for links and drafts already out there, so never regenerate them.
const frozen = createWorkspace({
  source: '; größe\ndefine void @f() {\n  ret void\n}\n',
  target: 'gfx1030',
  waveSize: 64,
  pipeline: 'mem2reg,dce',
  pipelineMode: 'v1',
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

  test.each([frozenFullLink, frozenDumpLink])('every field of a released link keeps its value', async (text) => {
    const written = JSON.parse(inflateSync(Buffer.from(text.split('/')[2], 'base64url')).toString());
    expect(Object.keys(written.workspace)).toHaveLength(32);
    expect((await decodeLink(text.trim())).workspace).toMatchObject(written.workspace);
  });

  test('the marks of a released link hold only for the input', async () => {
    const { anchors } = (await decodeLink(frozenFullLink.trim())).workspace;
    expect(anchors).toEqual({ 4: IN_INPUT_ONLY, 9: IN_INPUT_ONLY, 11: IN_INPUT_ONLY });
  });

  test('a pasted link is found whatever its address, and a source that quotes one is no link', async () => {
    const wrapped = link.replace(/.{70}/g, '$&\r\n  ');
    const pastes = [
      link,
      `http://127.0.0.1:4780/${link}\n`,
      `<https://example.org/a/?embed${wrapped}>`,
      `localhost:80/${link}`,
    ];
    for (const text of pastes) expect((await decodeLink(findLink(text)!)).workspace).toEqual(frozen);
    expect(findLink(`; from https://example.org/${link}\n${frozen.source}`)).toBeNull();
    expect(findLink('https://example.org/')).toBeNull();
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
    const fits = await decodeLink(linkOf({ app: '1', workspace: sized(MAX_SOURCE_BYTES - 4000) }));
    expect(fits.workspace.source.length).toBe(MAX_SOURCE_BYTES - 4000);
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

  test('every field of a released draft keeps its value', () => {
    const text = JSON.parse(frozenStorage).localStorage['reconverge.draft'];
    expect(decodeDraft(text)).toMatchObject(JSON.parse(text).workspace);
  });

  test('a damaged draft is refused', () => {
    expect(() => decodeDraft('{"format":1,')).toThrow('damaged');
    expect(() => decodeDraft(JSON.stringify({ format: 2, workspace: frozen }))).toThrow('damaged');
  });
});

describe('document files', () => {
  const files = [new File(['größe\n'], '1.ll'), new File([new Uint8Array([0, 255])], '2.ll')];
  const file = encodeDocumentFile({ name: 'Größe', workspace: frozen, dump: { name: 'steps', files, excerpt: false } });

  test('hold the workspace and the bytes of a dump', async () => {
    const read = await decodeDocumentFile(file);
    expect(read).toMatchObject({
      name: 'Größe',
      workspace: frozen,
      dump: { files: [{ name: '1.ll' }, { name: '2.ll' }] },
    });
    expect(await read?.dump?.files[0].text()).toBe('größe\n');
    expect(new Uint8Array(await read!.dump!.files[1].arrayBuffer())).toEqual(new Uint8Array([0, 255]));
  });

  test('say when they are cut short or newer, and other files are left alone', async () => {
    for (const end of [40, file.size - 1]) await expect(decodeDocumentFile(file.slice(0, end))).rejects.toThrow('cut');
    await expect(decodeDocumentFile(new Blob(['Reconverge document 2 2\n{}']))).rejects.toThrow('format 2');
    expect(await decodeDocumentFile(new Blob([frozen.source]))).toBeNull();
  });
});

test('a link of version 0.1.0 that stored its target keeps the wave size that it showed', async () => {
  const workspace = { source: 'attributes #0 = { "target-features"="+wavefrontsize64" }', target: 'gfx1030' };
  const links = await Promise.all(['0.1.0', '0.2.0'].map((app) => decodeLink(linkOf({ app, workspace }))));
  expect(links.map((each) => each.workspace.waveSize)).toEqual([32, null]);
});
