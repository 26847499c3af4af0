/** The graph as files. Names and code are only ever text in them. */
import type { Change, Drawing, DrawnLine } from '../../../protocol/index.ts';
import { CHANGE_SIGNS } from '../../code/CodeLine.tsx';

const SVG_NAMESPACE = 'http://www.w3.org/2000/svg';
const XML_NAMESPACE = 'http://www.w3.org/XML/1998/namespace';
/** The text of a dump can hold control characters, and shortening a line can cut a surrogate pair. */
const NOT_XML = /[^\P{Cc}\t\n]|[\p{Cs}\ufffe\uffff]/gu;
const MARGIN = 12;
const PNG_SCALE = 2;
/** Browsers refuse larger canvases. */
const MAX_PNG_SIDE = 8192;

/** What the page's style sheets give the shapes. A file has to carry these itself. */
const STYLE_PROPERTIES = ['display', 'opacity', 'stroke-width', 'stroke-dasharray', 'font-size', 'font-weight'];
const PAINT_PROPERTIES = ['fill', 'stroke'];
/** From the middle of a line of text down to its baseline, in ems. */
const BASELINE_DROP = 0.35;

/** Keeps to SVG 1.1, since converters know neither CSS's newer colours, nor `white-space`, nor `dominant-baseline`. */
export function standaloneSvg(scene: SVGGElement): string {
  for (const animation of scene.getAnimations({ subtree: true })) animation.finish();
  const copy = scene.cloneNode(true) as SVGGElement;
  const copies = copy.querySelectorAll('*');
  const plainColour = colourConverter();
  scene.querySelectorAll('*').forEach((original, index) => {
    const [style, element] = [getComputedStyle(original), copies[index]];
    if (original instanceof SVGTitleElement) return;
    for (const property of STYLE_PROPERTIES) element.setAttribute(property, style.getPropertyValue(property));
    for (const property of PAINT_PROPERTIES)
      element.setAttribute(property, plainColour(style.getPropertyValue(property)));
    if (style.transform !== 'none') element.setAttribute('transform', style.transform);
    if (original instanceof SVGTextElement) {
      element.setAttributeNS(XML_NAMESPACE, 'xml:space', 'preserve');
      if (style.dominantBaseline === 'central') element.setAttribute('dy', `${BASELINE_DROP}em`);
    }
    element.removeAttribute('style');
  });

  const bounds = scene.getBBox();
  const [x, y] = [Math.floor(bounds.x) - MARGIN, Math.floor(bounds.y) - MARGIN];
  const [width, height] = [Math.ceil(bounds.width) + 2 * MARGIN, Math.ceil(bounds.height) + 2 * MARGIN];
  const svg = svgElement('svg', {
    width,
    height,
    viewBox: `${x} ${y} ${width} ${height}`,
    'font-family': "'JetBrains Mono', Menlo, Consolas, monospace",
    'text-rendering': 'geometricPrecision',
  });
  const fill = plainColour(getComputedStyle(document.body).backgroundColor);
  svg.append(svgElement('rect', { x, y, width, height, fill }), copy);
  return new XMLSerializer().serializeToString(svg).replace(NOT_XML, '\ufffd');
}

function svgElement(name: string, attributes: Record<string, string | number>): Element {
  const element = document.createElementNS(SVG_NAMESPACE, name);
  for (const [attribute, value] of Object.entries(attributes)) element.setAttribute(attribute, String(value));
  return element;
}

/** Gives any colour as `rgb(…)`, by painting a pixel with it. The graph's colours are opaque or clear. */
function colourConverter(): (colour: string) => string {
  const pixel = new OffscreenCanvas(1, 1).getContext('2d', {
    willReadFrequently: true,
  }) as OffscreenCanvasRenderingContext2D;
  const known = new Map([['none', 'none']]);
  return (colour) => {
    if (!known.has(colour)) {
      pixel.clearRect(0, 0, 1, 1);
      pixel.fillStyle = colour;
      pixel.fillRect(0, 0, 1, 1);
      const [red, green, blue, alpha] = pixel.getImageData(0, 0, 1, 1).data;
      known.set(colour, alpha === 0 ? 'none' : `rgb(${red}, ${green}, ${blue})`);
    }
    return known.get(colour) ?? colour;
  };
}

export function svgBlob(svg: string): Blob {
  return new Blob([svg], { type: 'image/svg+xml' });
}

export async function pngOf(svg: string): Promise<Blob> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const scale = Math.min(PNG_SCALE, MAX_PNG_SIDE / Math.max(image.width, image.height));
  const canvas = new OffscreenCanvas(Math.ceil(image.width * scale), Math.ceil(image.height * scale));
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

const DOT_COLOURS: Record<Change, string> = {
  same: 'black',
  added: 'darkgreen',
  removed: 'red',
  changed: 'darkorange',
  moved: 'black',
};

const DOT_STYLES = { back: 'dashed', retreating: 'dotted' };

export function dotOf({ blocks }: Drawing): string {
  const escape = (text: string): string => text.replace(/["\\]/g, '\\$&').replaceAll('&', '&amp;');
  const spell = (line: DrawnLine): string => `${CHANGE_SIGNS[line.change] || ' '} ${line.wholeText ?? line.text}`;
  const nodes = blocks.map(({ name, lines, change }, index) => {
    const label = [`${name}:`, ...lines.map(spell)].map((line) => `${escape(line)}\\l`).join('');
    return `  b${index} [label="${label}", color=${DOT_COLOURS[change]}];`;
  });
  const edges = blocks.flatMap((block, from) =>
    block.edges.map(({ to, label, closes, change }) => {
      const style = closes ? `, style=${DOT_STYLES[closes]}, constraint=false` : '';
      return `  b${from} -> b${to} [label="${escape(label)}", color=${DOT_COLOURS[change]}${style}];`;
    }),
  );
  return ['digraph cfg {', '  node [shape=box, fontname=monospace];', ...nodes, ...edges, '}', ''].join('\n');
}
