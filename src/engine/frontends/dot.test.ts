import { describe, expect, it } from 'vitest';
import { uniformity } from '../../compiler/analysis/uniformity.ts';
import { dotFrontend } from './dot.ts';

const read = (text: string) => dotFrontend.read({ text });
const messages = (text: string) => read(text).diagnostics.map(({ span, message }) => `${span?.line}: ${message}`);

function shapeOf(text: string) {
  const fn = read(text).module!.definitions()[0];
  const spelled = [...fn.blocks].map((block) => {
    const mark = uniformity(fn).isDivergent(block.terminator) ? '!' : '';
    return `${block.name}${mark}:${block
      .successors()
      .map(({ name }) => name)
      .join()}`;
  });
  return spelled.join(' ');
}

describe('DOT', () => {
  it.each([
    ['digraph { a -> b, c; {b c} -> d -> subgraph s { e; f } }', 'a:b,c b:d c:d d:e,f e: f:'],
    ['\ufeffstrict DiGraph G {\r\n# x\r\n a:s -> b /* y */ -> 1; a -> b // z\r\n}\r\n', 'a:b b:1 1:'],
    ['digraph { a [divergent]; a -> {b c}; b -> c [divergent=true]; b -> d }', 'a!:b,c b!:c,d c: d:'],
    ['digraph { a -> b [label=F]; a -> c [label="T"] }', 'a:c,b b: c:'],
    ['digraph { a -> b; c -> b [dir=back]; { edge [style=invis]; a -> c }; a -> d }', 'a:b,d b:c c: d:'],
    ['digraph { x [shape=box]; b -> x; a -> b }', 'a:b x: b:x'],
    ['digraph { p [label="top"]; q [label="i = 1"]; r [label=<<b>B</b><br/>x>]; p -> q -> r }', 'top:q q:B B:'],
    ['digraph { node [label="same"]; p -> "q" + "r" }', 'p:qr qr:'],
  ])('reads %j', (text, shape) => {
    expect(shapeOf(text)).toBe(shape);
  });

  it.each([
    [String.raw`{2:\l|  br i1 %1\l|{<s0>T|<s1>F}}`, String.raw`{\"a\|b\":\l|  ret void\l}`],
    [String.raw`{%2:\l  br i1 %1\l|{<s0>T|<s1>F}}`, String.raw`{\"a\|\l...b\":     \l  ret void\l}`],
    [String.raw`{%2|{<s0>T|<s1>F}}`, String.raw`{a\|b}`],
  ])("names LLVM's blocks from %s", (first, second) => {
    const text = `digraph "CFG for 'f' function" {
      label="CFG for 'f' function";
      Node0x1c4abe10 [shape=record,label="${first}"];
      Node0x1c4abe10:s0 -> Node0x1c4abed0;
      Node0x1c4abe10:s1 -> Node0x1c4abed0;
      Node0x1c4abed0 [shape=record,label="${second}"];
    }`;
    expect(shapeOf(text)).toBe('2:a|b,a|b a|b:');
  });

  it.each([
    ['graph {\n a -- b }', "2: control flow has a direction: write '->'"],
    ['digraph {\n a -> b\n b -> ;\n}', "3: ';' is out of place in DOT"],
    ['digraph {\n a -> b\n', "2: the graph ends before its closing '}'"],
    ['digraph { a }\ndigraph { b }', '2: nothing may follow the graph; open one graph at a time'],
    ['digraph { }', '1: this graph has no blocks'],
  ])('refuses %j', (text, message) => {
    expect(messages(text)).toEqual([message]);
  });
});
