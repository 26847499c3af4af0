// Has a build write the licences of the packages that it bundles.

import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { createViteLicensePlugin, type LicenseMeta } from 'rollup-license-plugin';
import type { UserConfig } from 'vite';

export const NOTICES_FILE = 'third-party-notices.txt';

/**
 * What the page ships though the bundler never sees it as script: the fonts, the service worker that Workbox builds,
 * and the packages that Monaco and dagre have inside them.
 */
export const PAGE_EXTRAS = [
  '@fontsource-variable/inter',
  '@fontsource-variable/jetbrains-mono',
  'workbox-core',
  'workbox-precaching',
  'workbox-routing',
  'workbox-strategies',
  'dompurify',
  '@dagrejs/graphlib',
];

/** Where a package credits code that it has copied in. */
const FURTHER_NOTICES = new Map([['monaco-editor', 'node_modules/monaco-editor/ThirdPartyNotices.txt']]);

export function notices(extras: readonly string[] = []): UserConfig {
  const plugin = createViteLicensePlugin({
    outputFilename: false,
    includePackages: () => extras.map((name) => resolve('node_modules', name)),
    additionalFiles: { [NOTICES_FILE]: formatNotices },
  });
  // Workers are bundled apart, and first. They add their packages to the one list, and write nothing themselves.
  return { plugins: [plugin], worker: { plugins: () => [{ ...plugin, generateBundle: undefined }] } };
}

function formatNotices(packages: LicenseMeta[]): string {
  const sections = [...new Set(packages.map(section))].sort();
  const heading = 'Reconverge is under the MIT licence. This build also holds the following packages.\n';
  // The byte-order mark tells a browser the encoding, which static hosts do not.
  return ['\uFEFF' + heading, ...sections].join(`\n${'='.repeat(80)}\n`);
}

function section({ name, version, license, licenseText, author }: LicenseMeta): string {
  const further = FURTHER_NOTICES.get(name);
  const holder = (typeof author === 'object' ? author.name : author) ?? 'its authors';
  const texts = [
    licenseText ?? `By ${holder}. The package names its licence and holds no copy of it.`,
    further && readFileSync(further, 'utf8'),
  ];
  return `${[`${name} ${version} (${license})`, ...texts].join('\n\n').trimEnd()}\n`;
}
