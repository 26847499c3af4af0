/** The graph as files. Names and code are only ever text in them. */
import type { Change, Drawing } from '../../../protocol/index.ts';

const SVG_NAMESPACE = 'http://www.w3.org/2000/svg';
/** The text of a dump can hold control characters, and shortening a line can cut a surrogate pair. */
const NOT_XML = /[^\P{Cc}\t\n]|[\p{Cs}\ufffe\uffff]/gu;
const MARGIN = 12;
const PNG_SCALE = 2;
/** Browsers refuse larger canvases. */
const MAX_PNG_SIDE = 8192;

/** What the page's style sheets give the shapes. A file has to carry these itself. */
const PAINT_PROPERTIES = [
  'display',
  'opacity',
  'fill',
  'stroke',
  'stroke-width',
  'stroke-dasharray',
  'font-size',
  'font-weight',
  'dominant-baseline',
];

export function standaloneSvg(scene: SVGGElement): string {
  for (const animation of scene.getAnimations({ subtree: true })) animation.finish();
  const copy = scene.cloneNode(true) as SVGGElement;
  const copies = copy.querySelectorAll('*');
  scene.querySelectorAll('*').forEach((original, index) => {
    const style = getComputedStyle(original);
    for (const property of PAINT_PROPERTIES) copies[index].setAttribute(property, style.getPropertyValue(property));
    if (style.transform !== 'none') copies[index].setAttribute('transform', style.transform);
    copies[index].removeAttribute('style');
  });

  const bounds = scene.getBBox();
  const [width, height] = [Math.ceil(bounds.width) + 2 * MARGIN, Math.ceil(bounds.height) + 2 * MARGIN];
  const svg = document.createElementNS(SVG_NAMESPACE, 'svg');
  const attributes = {
    width,
    height,
    viewBox: `${bounds.x - MARGIN} ${bounds.y - MARGIN} ${width} ${height}`,
    'font-family': "'JetBrains Mono', Menlo, Consolas, monospace",
    style: `background: ${getComputedStyle(document.body).backgroundColor}`,
  };
  for (const [name, value] of Object.entries(attributes)) svg.setAttribute(name, String(value));
  svg.append(copy);
  return new XMLSerializer().serializeToString(svg).replace(NOT_XML, '\ufffd');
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
};

export function dotOf({ blocks }: Drawing): string {
  const escape = (text: string): string => text.replace(/["\\]/g, '\\$&').replaceAll('&', '&amp;');
  const nodes = blocks.map(({ name, lines, change }, index) => {
    const label = [`${name}:`, ...lines.map((line) => `  ${line.text}`)].map((line) => `${escape(line)}\\l`).join('');
    return `  b${index} [label="${label}", color=${DOT_COLOURS[change]}];`;
  });
  const edges = blocks.flatMap((block, from) =>
    block.edges.map(({ to, label, back, change }) => {
      const style = back ? ', style=dashed, constraint=false' : '';
      return `  b${from} -> b${to} [label="${escape(label)}", color=${DOT_COLOURS[change]}${style}];`;
    }),
  );
  return ['digraph cfg {', '  node [shape=box, fontname=monospace];', ...nodes, ...edges, '}', ''].join('\n');
}
