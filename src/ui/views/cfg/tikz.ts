/**
 * A graph as a LaTeX document with one TikZ picture, laid out as on screen. Names and code are only ever text in it.
 */
import { BLOCK_METRICS, type Change, type Drawing, type DrawnBlock, type Point } from '../../../protocol/index.ts';
import { CHANGE_SIGNS } from '../../code/CodeLine.tsx';
import { escapeTex, fallbacksFor } from './tex-text.ts';

const { characterWidth, lineHeight, headerHeight, padding } = BLOCK_METRICS;
/** In points. A character of TeX's typewriter face is 0.525 of its size wide. */
const FONT_SIZE = 10;
const POINTS_PER_PIXEL = (0.525 * FONT_SIZE) / characterWidth;
/** TeX has no length of 16,384 points. */
const MAX_POINTS = 16_000;

const STYLES = String.raw`  block/.style={draw, rounded corners=2pt},
  words/.style={anchor=west, inner sep=0pt},
  flow/.style={->, >=stealth, rounded corners=2pt},
  back/.style={dashed},
  retreating/.style={dash dot},
  divergent/.style={violet, thick},
  added/.style={green!50!black},
  changed/.style={orange!75!black},
  removed/.style={red!75!black, densely dotted},`;

export function tikzOf({ blocks, width, height }: Drawing): string {
  const scale = Math.min(1, MAX_POINTS / POINTS_PER_PIXEL / Math.max(width, height));
  const [unit, size] = [POINTS_PER_PIXEL, FONT_SIZE].map((length) => rounded(length * scale, 4));
  const body = [...blocks.flatMap(blockLines), ...blocks.flatMap(edgeLines)].map((line) => `  ${line}`);
  return [
    String.raw`\documentclass[tikz, border=4pt]{standalone}`,
    ...fallbacksFor(body.join('')),
    String.raw`\begin{document}`,
    String.raw`\begin{tikzpicture}[`,
    String.raw`  x=${unit}pt, y=-${unit}pt, font=\ttfamily\fontsize{${size}}{${size}}\selectfont,`,
    STYLES,
    ']',
    ...body,
    String.raw`\end{tikzpicture}`,
    String.raw`\end{document}`,
    '',
  ].join('\n');
}

function rounded(number: number, digits = 1): number {
  return Number(number.toFixed(digits));
}

function point({ x, y }: Point): string {
  return `(${rounded(x)}, ${rounded(y)})`;
}

function options(...styles: (string | false | undefined)[]): string {
  return `[${styles.filter(Boolean).join(', ')}]`;
}

function styleOf(change: Change): string | false {
  return change !== 'same' && change !== 'moved' && change;
}

function words(at: Point, text: string, style: string | false): string {
  return `\\node${options('words', style)} at ${point(at)} {\\strut ${escapeTex(text)}};`;
}

function blockLines({ box, name, change, lines }: DrawnBlock): string[] {
  const { x, y, width, height } = box;
  const style = styleOf(change);
  const rule = `\\draw${options(style)} ${point({ x, y: y + headerHeight })} -- ++(${width}, 0);`;
  return [
    `\\draw${options('block', style)} ${point(box)} rectangle ++(${width}, ${height});`,
    words({ x: x + padding, y: y + headerHeight / 2 }, `${CHANGE_SIGNS[change]} ${name}`.trim(), style),
    ...(lines.length > 0 ? [rule] : []),
    ...lines.map((line, index) => {
      const middle = y + headerHeight + padding / 2 + (index + 0.5) * lineHeight;
      return words({ x: x + 2, y: middle }, `${CHANGE_SIGNS[line.change] || ' '} ${line.text}`, styleOf(line.change));
    }),
  ];
}

function edgeLines({ edges, routes, divergent }: DrawnBlock): string[] {
  return edges.flatMap(({ label, change, closes }, index) => {
    const route = routes[index].map(point).filter((corner, at, all) => corner !== all[at - 1]);
    const style = styleOf(change);
    const path = `\\draw${options('flow', closes, divergent && change !== 'removed' && 'divergent', style)} ${route.join(' -- ')};`;
    const [{ x, y }] = routes[index];
    return label ? [path, words({ x: x + 4, y: y + 9 }, label, style)] : [path];
  });
}
