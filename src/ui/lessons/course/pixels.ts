import type { PageFields } from '../../../formats/lesson.ts';
import julia from '../../examples/shaders/julia.ps.hlsl?raw';
import juliaLaunch from '../../examples/shaders/julia.ps.json?raw';
import planet from '../../examples/shaders/planet.ps.hlsl?raw';
import planetLaunch from '../../examples/shaders/planet.ps.json?raw';

type Show = PageFields['show'];

/** As DXIL, where an instruction is one operation on one number. */
const DRAWN = {
  step: { name: 'dxil-op-lower', occurrence: 0 },
  views: ['Picture', 'CFG'],
  namesOnly: true,
  plainGraph: true,
  pictureSize: [192, 128],
  showsInputs: false,
} satisfies Partial<Show>;

const PLANET: Show = { ...DRAWN, source: planet, sourceName: 'planet.ps.hlsl', launch: planetLaunch };
const JULIA: Show = { ...DRAWN, source: julia, sourceName: 'julia.ps.hlsl', launch: juliaLaunch };

const RINGS = `float4 main(float4 position : SV_Position)
    : SV_Target {
  float2 p = position.xy / float2(192, 128);
  float d = distance(p, float2(0.5, 0.45));
  float3 colour;
  [branch] if (sin(90 * d) > 0)
    colour = float3(1, 0.6, 0.3) * (1 - d);
  else
    colour = float3(0.2, 0.3, 0.7) * p.y;
  return float4(colour, 1);
}
`;

export const pages: PageFields[] = [
  {
    text: 'A GPU shades a picture in tiles, with one wave for each tile and one lane for each pixel. Point at the picture: the frame is the 8 by 4 pixels of one wave. They all run the same instruction at the same time.',
    show: PLANET,
  },
  {
    text: 'Click `float band = …` in the source, which only the planet runs. Yellow pixels ran it. Purple ones lie outside the planet, but share a wave with a pixel inside, so they sat through the line with their lanes switched off. Waves of pure sky jumped over it.',
    show: { ...PLANET, pictureOverlay: 'ran' },
  },
  {
    text: 'So a branch costs nothing extra where a whole wave agrees. This overlay shows the share of lanes that did useful work, and only the edges are dark. Change wave32 to wave64 above: the tiles grow, and so do the edges.',
    show: { ...PLANET, pictureOverlay: 'activity' },
  },
  {
    text: 'In a loop, a wave goes on until its last lane has left. Each pixel of this Julia set loops until its point escapes, and the overlay counts the instructions of its wave. One slow pixel makes a whole tile bright.',
    show: { ...JULIA, pictureOverlay: 'instructions' },
  },
  {
    text: 'The outside is cheap and the inside is dear, but in both the lanes agree. The waste is along the coast, where a few lanes keep the rest waiting. This wave is one of those: in Run, its lanes drop out one by one. Click other pixels to compare.',
    show: { ...JULIA, pictureOverlay: 'activity', views: ['Picture', 'Run'], pixel: { x: 60, y: 58 } },
  },
  {
    text: 'These rings are so thin that nearly every wave runs both arms. Keep the picture as it is, and get rid of the branch: compute both colours and choose with `?:`. Watch the overlay as you type.',
    show: { ...DRAWN, source: RINGS, sourceName: 'rings.ps.hlsl', pictureOverlay: 'activity' },
    exercise: {
      kind: 'rewrite',
      goals: [
        {
          kind: 'count',
          step: 'dxil-op-lower',
          of: 'divergent branch',
          is: 'at most',
          count: 0,
          hint: 'A `?:` between two values that are both computed needs no branch.',
        },
      ],
      tolerance: 1e-5,
      solution: RINGS.replace(
        /  float3 colour;[^]*p\.y;/,
        `  float3 warm = float3(1, 0.6, 0.3) * (1 - d);
  float3 cold = float3(0.2, 0.3, 0.7) * p.y;
  float3 colour = sin(90 * d) > 0 ? warm : cold;`,
      ),
      afterword:
        'Every lane is active now, but each still computes both colours: what was saved is the branching. A branch pays when its arms are long and whole waves agree, as on the planet.',
    },
  },
];
