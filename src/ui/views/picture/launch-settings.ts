/** Sets constants and textures by name in the document's launch, and leaves the rest of its text as it is. */
import { applyEdits, modify, parse } from 'jsonc-parser';
import type { StraySetting } from '../../../protocol/index.ts';

type Section = StraySetting['section'];
export type Settings = Partial<Record<Section, Readonly<Record<string, unknown>>>>;

const MADE_UP = '{\n  "madeUp": true\n}\n';

export function settingsOf(launch: string | null): Settings {
  return (parse(launch ?? MADE_UP) as Settings | null | undefined) ?? {};
}

/** An undefined value takes the setting out. Null is the launch that sets nothing. */
export function withSetting(launch: string | null, section: Section, name: string, value: unknown): string | null {
  const text = launch ?? MADE_UP;
  const entries = settingsOf(text)[section] ?? {};
  const isThere = Object.hasOwn(entries, name);
  if (value === undefined) {
    if (!isThere) return launch;
    const path = Object.keys(entries).length === 1 ? [section] : [section, name];
    const rest = applyEdits(text, modify(text, path, undefined, {}));
    return JSON.stringify(settingsOf(rest)) === JSON.stringify(settingsOf(null)) ? null : rest;
  }
  // The library's formatter would spread the neighbouring buffer over a line for each number, so only the new key gets
  // one.
  const edits = modify(text, [section, name], value, {});
  const indent = Object.hasOwn(settingsOf(text), section) ? '\n    ' : '\n  ';
  return applyEdits(
    text,
    edits.map((edit) => ({ ...edit, content: edit.content.replace(/^,/, `,${indent}`) })),
  );
}
