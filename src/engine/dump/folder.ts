// A folder of `.ll` files, one a step. IGC names them `OCL_asm<hash>_0012_Unify_after_<Pass>.ll`, and also writes a
// few unnumbered files at the ends of its stages.

import { bannerSections, countBanners, type Section } from './sections.ts';

export interface TextFile {
  readonly name: string;
  readonly text: string;
}

/** IGC's unnumbered files, in order, each with the numbered files that it follows. */
const IGC_STAGES: readonly (readonly [stage: string, follows: RegExp | undefined])[] = [
  ['beforeUnification', undefined],
  ['afterUnification', /_Unify_/i],
  ['optimized', /_(Unify|OPT\w*?)_(before|after)_/i],
  ['codegen', /_(before|after)_/],
];
const IGC_SHADER = /^.*?_asm[0-9a-f]+/;
const PASS_IN_NAME = /_(before|after)_(.+)$/;

/** IGC's `.visa.ll` files map IR to another language and need not be IR. */
export function isStepFile(name: string): boolean {
  return name.endsWith('.ll') && !name.endsWith('.visa.ll');
}

export function* folderSections(files: readonly TextFile[]): Generator<Section, void> {
  let isFirst = true;
  for (const { name, text } of inStepOrder(files)) {
    const [, when, pass = stemOf(name).replace(IGC_SHADER, '').replace(/^_/, '')] =
      PASS_IN_NAME.exec(stemOf(name)) ?? [];
    if (countBanners(text.slice(0, 1024), 1) > 0) yield* bannerSections(text);
    else
      yield {
        role: when === 'before' ? 'before' : isFirst && !when ? 'start' : 'after',
        pass,
        body: text,
        isFile: true,
      };
    isFirst = false;
  }
}

function stemOf(path: string): string {
  return path.replace(/^.*[\\/]/, '').replace(/\.ll$/, '');
}

/** Numbers in names count by value. A folder that holds several shaders gives one after another. */
function inStepOrder(files: readonly TextFile[]): TextFile[] {
  const { compare } = new Intl.Collator('en', { numeric: true });
  // LLVM's -ir-dump-directory gives a pass's two files one number.
  const key = ({ name }: TextFile): string => name.replace(/-before\.ll$/, '-');
  const byShader = new Map<string | undefined, TextFile[]>();
  for (const file of files.toSorted((a, b) => compare(key(a), key(b)))) {
    const shader = IGC_SHADER.exec(stemOf(file.name))?.[0];
    if (!byShader.has(shader)) byShader.set(shader, []);
    byShader.get(shader)?.push(file);
  }
  return [...byShader.values()].flatMap(withStagesPlaced);
}

function withStagesPlaced(files: readonly TextFile[]): TextFile[] {
  const isStage = (file: TextFile, stage: string): boolean =>
    file.name.endsWith(`_${stage}.ll`) && !PASS_IN_NAME.test(file.name);
  const ordered = files.filter((file) => !IGC_STAGES.some(([stage]) => isStage(file, stage)));
  let earliest = 0;
  for (const [stage, follows] of IGC_STAGES) {
    for (const file of files.filter((candidate) => isStage(candidate, stage))) {
      const position = Math.max(earliest, ordered.findLastIndex(({ name }) => follows?.test(name)) + 1);
      ordered.splice(position, 0, file);
      earliest = position + 1;
    }
  }
  return ordered;
}
