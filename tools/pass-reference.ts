import { format, resolveConfig } from 'prettier';
import type { Pass } from '../src/compiler/pass/pass.ts';
import { O2_PIPELINE } from '../src/engine/pipelines/o2.ts';
import { PASSES } from '../src/engine/registry.ts';

export const PASS_REFERENCE_PATH = 'docs/passes.md';

const code = (text: string): string => `\`${text}\``;

function section(pass: Pass): string {
  const facts = [
    ['Also spelt', pass.aliases?.map(code)],
    ['Parameters', pass.parameters?.map(code)],
    ['Needs', pass.requires],
    ['Establishes', pass.establishes],
    ['Flags', pass.flags?.map(({ name, summary }) => `${code(`-${name}`)} (${summary})`)],
  ] as const;
  const list = facts.flatMap(([label, items]) => (items?.length ? [`- ${label}: ${items.join(', ')}`] : []));
  return [`### ${code(pass.name)}`, `${pass.summary}.`, pass.explanation, list.join('\n')].join('\n\n');
}

/** The text of docs/passes.md, from the registry. */
export async function passReference(): Promise<string> {
  const irPasses = PASSES.filter(({ unit }) => unit !== 'machine').toSorted((a, b) =>
    a.name.localeCompare(b.name, 'en'),
  );
  const markdown = [
    '# Passes',
    `${code('npm run docs')} writes this page from the pass registry.`,
    `## ${code('default<O2>')}`,
    O2_PIPELINE.split(',').map(code).join(', '),
    '## Passes on IR',
    ...irPasses.map(section),
    '## Passes on machine code',
    "These run only in their backend's order.",
    ...PASSES.filter(({ unit }) => unit === 'machine').map(section),
  ];
  return format(markdown.join('\n\n'), { ...(await resolveConfig(PASS_REFERENCE_PATH)), parser: 'markdown' });
}
