/**
 * Everything that a link or a document restores. Stored copies outlive the code that wrote them: a field may be added
 * with a default, but changing what one means takes a new format version.
 */
import * as v from 'valibot';
import {
  ALGORITHMS,
  hasSameFiles,
  NUMBER_FORMATS,
  PIPELINE_MODES,
  TREE_KINDS,
  type SketchLanguage,
  type Source,
} from '../protocol/index.ts';
import { pictureFields, pinnedOrigin } from './picture.ts';

export const VIEW_NAMES = ['Diff', 'CFG', 'Assembly', 'Run', 'Picture', 'Cost'] as const;
export type ViewName = (typeof VIEW_NAMES)[number];

export const OVERLAY_NAMES = [
  'none',
  'dominators',
  'post-dominators',
  'frontier',
  'loops',
  'divergence',
  'liveness',
] as const;
export type OverlayName = (typeof OVERLAY_NAMES)[number];

export const RUN_PAGES = ['Wave', 'Buffers', 'Launch'] as const;

const count = v.pipe(v.number(), v.integer(), v.minValue(0));

/** A step by name rather than by index, so that it is still found after the pipeline changes. */
export const stepKey = v.object({ name: v.string(), occurrence: count });
export type StepKey = v.InferOutput<typeof stepKey>;

const view = v.picklist(VIEW_NAMES);

const coordinate = v.pipe(v.number(), v.finite());

/** The point of the graph that is in the middle of the pane, so that it stays there in a pane of another size. */
const cameraPlace = v.object({ x: coordinate, y: coordinate, scale: v.pipe(coordinate, v.gtValue(0)) });

const camera = v.nullish(
  v.object({
    function: v.string(),
    place: v.union([v.literal('whole'), cameraPlace]),
    /** The id of what was selected or running then, which the camera therefore need not go to. */
    followed: v.nullish(count, null),
  }),
  null,
);

/** What a shader's source has besides its main file's text. `Source` says what each means. */
const shaderFields = {
  sourceName: v.nullish(v.string(), null),
  files: v.optional(v.array(v.object({ path: v.string(), text: v.string() })), []),
  entry: v.nullish(v.string(), null),
  profile: v.nullish(v.string(), null),
  defines: v.optional(v.string(), ''),
  flags: v.optional(v.string(), ''),
};

/** What the user made or set. A change to one of these is an edit, which puts the document in My work. */
const workFields = {
  source: v.string(),
  ...shaderFields,
  /** Set when `source` holds selected steps of the pass dump of this name. */
  excerptOf: v.nullish(v.string(), null),
  target: v.nullish(v.string(), null),
  waveSize: v.nullish(v.picklist([32, 64]), null),
  pipeline: v.optional(v.string(), ''),
  /** What version 0.1.0 stored has none. */
  pipelineMode: v.optional(v.picklist(PIPELINE_MODES), 'v1'),
  /** Passes that the pipeline editor lists but that do not run, each with its place in that list. */
  switchedOff: v.optional(v.array(v.object({ pass: v.string(), index: count })), []),
  launch: v.nullish(v.string(), null),
  /** What was typed in the launch editor and is not in use yet. */
  unappliedLaunch: v.nullish(v.string(), null),
  /** A result to compare with: its assembly, and its figures by name. */
  pinned: v.nullish(
    v.object({
      label: v.string(),
      text: v.string(),
      figures: v.record(v.string(), v.number()),
      processor: v.optional(v.object({ cpu: v.string(), waveSize: v.picklist([32, 64]) })),
      origin: v.optional(pinnedOrigin),
    }),
    null,
  ),
  notes: v.optional(v.array(v.object({ step: stepKey, text: v.string() })), []),
  /**
   * A lesson that does not come with the page, as its file's text. It is being read if `lesson` is set, or else
   * written.
   */
  ownLesson: v.nullish(v.string(), null),
};

/** Where the user is looking. */
const viewFields = {
  /** Null picks the first step that changed something. */
  step: v.nullish(stepKey, null),
  /** The step that the views compare with; null for the one before. */
  base: v.nullish(stepKey, null),
  /** Null leaves the choice to the engine. */
  function: v.nullish(v.string(), null),
  wholeModule: v.optional(v.boolean(), false),
  /** The id of the selected instruction or block. */
  selection: v.nullish(count, null),
  /** Whether it was picked in the source, and so stands for all that its line there holds. */
  selectsLine: v.optional(v.boolean(), false),
  /** By the id of each selection, breakpoint and folded loop: how the engine finds it again when ids shift. */
  anchors: v.optional(v.record(v.string(), v.string()), {}),
  /** `page` is the page's id, and `caption` what My work calls it. */
  lesson: v.nullish(v.object({ id: v.string(), page: count, caption: v.optional(v.string()) }), null),
  /** The answer to a question: the names of blocks, or one word or number. */
  picks: v.optional(v.array(v.string()), []),
  /** The id of the page that the lesson's author is at. */
  writtenPage: v.nullish(count, null),

  views: v.optional(v.tuple([view, view]), ['CFG', 'Diff']),
  arrangement: v.optional(v.picklist(['stacked', 'side-by-side']), 'stacked'),
  maximised: v.nullish(v.picklist([0, 1]), null),
  sourceHidden: v.optional(v.boolean(), false),
  /** The path of the file in the editor; null for the main one. */
  shownFile: v.nullish(v.string(), null),
  /** The paths of the files that have a tab, where there are too many for all to have one. */
  fileTabs: v.optional(v.array(v.string()), []),
  /** Null wraps the editor's lines unless they are DXC's, which are mostly long. */
  wrapsSource: v.nullish(v.boolean(), null),
  inlineDiff: v.optional(v.boolean(), false),
  largeType: v.optional(v.boolean(), false),
  namesOnly: v.optional(v.boolean(), false),
  /** Draws the CFG without what the step added, changed and removed. */
  plainGraph: v.optional(v.boolean(), false),
  overlay: v.optional(v.picklist(OVERLAY_NAMES), 'none'),
  /** The ids of their headers. */
  foldedLoops: v.optional(v.array(count), []),
  /** Where the user put the camera over this function's graph. Null leaves that to the page. */
  camera,
  /** What is drawn beside the CFG. */
  tree: v.nullish(v.picklist(TREE_KINDS), null),
  treeCamera: camera,

  /** What is being stepped through at this step, in place of the views, and how far. */
  stepThrough: v.nullish(v.object({ algorithm: v.picklist(ALGORITHMS), moment: count }), null),

  showsLiveValues: v.optional(v.boolean(), false),
  /** Whether Assembly shows a shader's DXIL in place of its GCN code. */
  showsDxil: v.optional(v.boolean(), false),
  /** Whether Assembly shows its differences from the pinned result. */
  showsPinnedDiff: v.optional(v.boolean(), false),
  /** Whether Cost follows the wave that Run shows. */
  costOfRun: v.optional(v.boolean(), false),

  runPage: v.nullish(v.picklist(RUN_PAGES), 'Wave'),
  numberFormat: v.optional(v.picklist(NUMBER_FORMATS), 'auto'),
  wave: v.optional(count, 0),
  wavePosition: v.optional(count, 0),
  /** The ids of their instructions. */
  breakpoints: v.optional(v.array(count), []),

  ...pictureFields,
};

export const workspaceSchema = v.object({ ...workFields, ...viewFields });

export type Workspace = v.InferOutput<typeof workspaceSchema>;
export type WorkspaceFields = v.InferInput<typeof workspaceSchema>;

/** Fills in the defaults for new work, and drops anything that is not part of a workspace. */
export function createWorkspace(fields: WorkspaceFields): Workspace {
  return v.parse(workspaceSchema, { pipelineMode: 'automatic', ...fields });
}

/** A shader's author comes for its registers. */
export const SHADER_VIEWS = { views: ['Assembly', 'Diff'], showsLiveValues: true } satisfies Partial<WorkspaceFields>;

/** One that draws shows its picture too. */
export const PICTURE_VIEWS = { views: ['Picture', 'Assembly'] } satisfies Partial<WorkspaceFields>;

export const INPUT_STEP: StepKey = { name: 'input', occurrence: 0 };

/** A sketch opens as it was written. The code in a bare graph's blocks is ours, so it is not shown. */
export function sketchViews(language: SketchLanguage): Partial<Workspace> {
  return { views: ['CFG', 'Diff'], step: INPUT_STEP, base: null, namesOnly: language !== 'three-address' };
}

/** For work that goes on from IR alone. */
export const NO_SHADER_FIELDS = v.parse(v.object(shaderFields), {});

export function sourceOf({ source, sourceName, files, entry, profile, defines, flags }: Workspace): Source {
  return { text: source, name: sourceName, files, entry, profile, defines, flags };
}

/** Of all its files together. */
export function sourceLength({ source, files }: Workspace): number {
  return files.reduce((length, { text }) => length + text.length, source.length);
}

/** Of the selection, the breakpoints and the folded loops. */
export function markedIds({ selection, breakpoints, foldedLoops }: Workspace): number[] {
  return [...new Set([selection ?? [], breakpoints, foldedLoops].flat())];
}

const WORK_NAMES = Object.keys(workFields) as (keyof typeof workFields)[];

export function hasSameWork(a: Workspace, b: Workspace): boolean {
  return WORK_NAMES.every((name) => {
    if (name === 'files') return hasSameFiles(a.files, b.files);
    return a[name] === b[name] || (name !== 'source' && isSameJson(a[name], b[name]));
  });
}

function isSameJson(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

export function workOf(workspace: Workspace): Partial<Workspace> {
  return v.parse(v.object(workFields), workspace);
}

export function viewOf(workspace: Workspace): Partial<Workspace> {
  return v.parse(v.object(viewFields), workspace);
}

/** Stored data that cannot be read. The message is a sentence for the user. */
export class FormatError extends Error {
  override readonly name = 'FormatError';
}
