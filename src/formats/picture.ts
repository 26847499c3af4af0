/** The workspace's fields for the Picture view. */
import * as v from 'valibot';
import { MAX_PICTURE_SIDE, PIPELINE_MODES } from '../protocol/index.ts';

export const PICTURE_OVERLAYS = ['none', 'instructions', 'activity', 'ran', 'value', 'step', 'pinned'] as const;
export type PictureOverlay = (typeof PICTURE_OVERLAYS)[number];

export const PICTURE_CHANNELS = ['rgb', 'rgba', 'r', 'g', 'b', 'a'] as const;
export type PictureChannels = (typeof PICTURE_CHANNELS)[number];

const count = v.pipe(v.number(), v.integer(), v.minValue(0));
const side = v.pipe(count, v.minValue(1), v.maxValue(MAX_PICTURE_SIDE));

export const pictureFields = {
  /** For a launch that gives none. */
  pictureSize: v.optional(v.tuple([side, side]), [256, 256]),
  /** Null takes the first. */
  pictureOutput: v.nullish(v.string(), null),
  pictureChannels: v.optional(v.picklist(PICTURE_CHANNELS), 'rgb'),
  pictureOverlay: v.optional(v.picklist(PICTURE_OVERLAYS), 'none'),
  /** Null shows the constants and textures if there is room beside the picture. */
  showsInputs: v.nullish(v.boolean(), null),
  /** The pixel whose wave Run follows, and for a written texture the thread that stored it. */
  pixel: v.nullish(v.object({ x: count, y: count, thread: v.optional(count) }), null),
};

/** What a pinned shader was compiled from, so that its picture can be drawn again on other inputs. */
export const pinnedOrigin = v.object({
  source: v.object({
    text: v.string(),
    name: v.nullish(v.string()),
    files: v.optional(v.array(v.object({ path: v.string(), text: v.string() }))),
    entry: v.nullish(v.string()),
    profile: v.nullish(v.string()),
    defines: v.optional(v.string()),
    flags: v.optional(v.string()),
  }),
  target: v.nullable(v.string()),
  waveSize: v.nullable(v.picklist([32, 64])),
  pipeline: v.string(),
  pipelineMode: v.picklist(PIPELINE_MODES),
});
