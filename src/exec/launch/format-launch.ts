/** Writes launch files. */
import type { Launch } from './launch.ts';

/** JSON on one line that, unlike `JSON.stringify`, keeps the sign of zero. */
export function formatJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(formatJson).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return Object.is(value, -0) ? '-0.0' : JSON.stringify(value);
  const entries = Object.entries(value).filter(([, field]) => field !== undefined);
  return `{${entries.map(([key, field]) => `${JSON.stringify(key)}: ${formatJson(field)}`).join(', ')}}`;
}

/** The text of a launch file, with each argument on a line of its own. */
export function formatLaunch({ args, resources, inputs = {}, ...settings }: Launch): string {
  const entry = ([key, value]: [string, unknown]): string => `${JSON.stringify(key)}: ${formatJson(value)}`;
  const nested = (lines: string[]): string => `\n    ${lines.join(',\n    ')}\n  `;
  const lines = Object.entries(settings)
    .filter(([key, value]) => key !== 'shader' && value !== undefined)
    .filter(([key]) => !settings.draw || !key.startsWith('workgroup'))
    .map(entry);
  if (args.length > 0) lines.push(`"args": [${nested(args.map(formatJson))}]`);
  for (const [key, buffers] of Object.entries({ resources, inputs })) {
    const entries = Object.entries(buffers).map(entry);
    if (entries.length > 0) lines.push(`"${key}": {${nested(entries)}}`);
  }
  return `{\n  ${lines.join(',\n  ')}\n}\n`;
}
