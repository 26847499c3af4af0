import { format, resolveConfig } from 'prettier';
import type { Pass } from '../src/compiler/pass/pass.ts';
import { O2_PIPELINE } from '../src/engine/pipelines/o2.ts';
import { PASSES } from '../src/engine/registry.ts';

export const PASS_REFERENCE_PATH = 'docs/passes.md';

const code = (text: string): string => `\`${text}\``;

/** Explanations mark code with backticks and are otherwise plain text, where `<` and `*` stand for themselves. */
function prose(text: string): string {
  return text.replace(/`[^`]*`|[<*]/g, (found) => (found.length > 1 ? found : `\\${found}`));
}

function section(pass: Pass): string {
  const facts = [
    ['Also spelt', pass.aliases?.map(code)],
    ['Parameters', pass.parameters?.map(code)],
    ['Needs', pass.requires],
    ['Establishes', pass.establishes],
  ] as const;
  const list = facts.flatMap(([label, items]) => (items?.length ? [`- ${label}: ${items.join(', ')}`] : []));
  const flags = (pass.flags ?? []).map(
    ({ name, value, summary }) => `- ${code(value ? `-${name}=${value}` : `-${name}`)}: ${prose(summary)}`,
  );
  const paragraphs = [`${prose(pass.summary)}.`, prose(pass.explanation), [...list, ...flags].join('\n')];
  return [`### ${code(pass.name)}`, ...paragraphs].join('\n\n');
}

/** The text of docs/passes.md, from the registry. */
export async function passReference(): Promise<string> {
  const irPasses = PASSES.filter(({ unit }) => unit !== 'machine').toSorted((a, b) =>
    a.name.localeCompare(b.name, 'en'),
  );
  const markdown = [
    '# Passes',
    `${code('npm run docs')} writes this page from the pass registry.`,
    'Name passes in [a pipeline](command-line.md#opt), with parameters in angle brackets, as in `simplifycfg<switch-range-to-icmp>`. ' +
      'What a pass needs of the control flow is checked before it runs, and the message names a pass that establishes it.',
    `## ${code('default<O2>')}`,
    O2_PIPELINE.split(',').map(code).join(', '),
    '## Passes on IR',
    'These are in alphabetical order.',
    ...irPasses.map(section),
    '## Passes on machine code',
    "These run only in their backend's order.",
    ...PASSES.filter(({ unit }) => unit === 'machine').map(section),
  ];
  return format(markdown.join('\n\n'), { ...(await resolveConfig(PASS_REFERENCE_PATH)), parser: 'markdown' });
}
