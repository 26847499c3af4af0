import { describe, expect, it } from 'vitest';
import { paste } from '../../testing/product/pastes.ts';
import { openSession } from '../../testing/product/session.ts';

const logText = (name: string) => new TextDecoder().decode(paste(name).bytes);
const eachLine = (change: (line: string) => string) => (text: string) => text.split('\n').map(change).join('\n');
const POWERSHELL_RECORD = `At line:1 char:1
+ opt -O2 -print-changed a.ll 2> dump.txt
+ ~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
    + CategoryInfo          : NotSpecified: (*** IR Dump At Start ***:String) [], RemoteException
    + FullyQualifiedErrorId : NativeCommandError
 
`;

const SOILS: [string, (text: string) => string, RegExp | undefined][] = [
  ['doubled carriage returns', (text) => text.replaceAll('\n', '\r\r\n'), undefined],
  ['coloured lines', eachLine((line) => `\x1b[31;1m${line}\x1b[0m`), undefined],
  ['a Markdown fence', (text) => `My log:\n\`\`\`\n${text}\`\`\`\nAny idea?\n`, undefined],
  ['no-break spaces', (text) => text.replaceAll(' ', '\u00a0'), /no-break/],
  ['indentation', eachLine((line) => `    ${line}`), /margin/],
  ['quotation', eachLine((line) => (line ? `> ${line}` : '>')), /margin/],
  ['plus signs', eachLine((line) => `+${line}`), /margin/],
  ['times', eachLine((line) => `2025-03-04T10:11:12.${line.length % 10}Z ${line}`), /margin/],
  ['padding', eachLine((line) => `${line}   `), /ends of lines/],
  ["PowerShell's record", (text) => `opt : ${text.replace('\n', `\n${POWERSHELL_RECORD}`)}`, /PowerShell/],
];

describe.each(['opt22-after-all.txt', 'opt22-changed-diff.txt', 'opt22-bisect.txt'])('%s', (name) => {
  it.each(SOILS)('has the same steps with %s', async (_, soil, note) => {
    const [clean, soiled] = await Promise.all([openSession(logText(name)), openSession(soil(logText(name)))]);
    expect(soiled.steps).toEqual(clean.steps);
    const notes = soiled.summary.diagnostics.slice(clean.summary.diagnostics.length).map(({ message }) => message);
    expect(notes).toEqual(note ? [expect.stringMatching(note)] : []);
  });
});

it('reads tabs as indentation', async () => {
  const text = logText('opt22-changed.txt');
  expect((await openSession(text.replace(/^ {2}/gm, '\t'))).steps).toEqual((await openSession(text)).steps);
});
