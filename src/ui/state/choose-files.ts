/** Getting files from the user, by a dialog or a drop. */
import { counted } from '../controls/words.ts';
import { addFiles, includeAwaiting } from './files.ts';
import { openLaunch } from './launch.ts';
import { notifyProblem } from './notices.ts';
import { openFiles } from './open.ts';

/** Browsers know no type for the formats of graphics tools. */
const IMAGE_NAME = /\.(?:png|jpe?g|webp|gif|bmp|avif|tga|dds|ktx2?|exr|hdr|tiff?)$/i;

export function pickFiles(
  kind: 'files' | 'folder',
  open: (files: readonly File[], name: string) => Promise<void> = openPicked,
): void {
  pick({ multiple: true, webkitdirectory: kind === 'folder' }, (files) => {
    const folder = files.at(0)?.webkitRelativePath.split('/')[0];
    const inFolder = (file: File): File => named(file, file.webkitRelativePath.slice(`${folder}/`.length));
    void (folder ? open(files.map(inFolder), folder) : open(files, nameOf(files)));
  });
}

/** Adds to the document on show. `missing` is the name in the `#include` that they are picked for. */
export function pickIncludes(missing?: string): void {
  pick({ multiple: true }, (files) => void addFiles(files, missing));
}

export function pickLaunch(): void {
  pick({ accept: '.json' }, ([file]) => void openLaunch(file));
}

export function pickImage(use: (file: File) => void): void {
  pick({ accept: 'image/*' }, ([file]) => use(file));
}

function pick(
  options: Partial<Pick<HTMLInputElement, 'accept' | 'multiple' | 'webkitdirectory'>>,
  use: (files: File[]) => void,
): void {
  const input = Object.assign(document.createElement('input'), { type: 'file' }, options);
  input.addEventListener('change', () => use(Array.from(input.files ?? [])));
  input.click();
}

/**
 * An image goes into a texture, which `texture` may name, and files that the document on show is missing go into it.
 * Anything else opens a document of its own.
 */
export async function openDropped(transfer: DataTransfer, texture?: string): Promise<void> {
  // The browser empties the transfer at the first await.
  const files = Array.from(transfer.files);
  const entries = Array.from(transfer.items, (item) => item.webkitGetAsEntry() ?? []).flat();
  if (areImages(files)) return openImages(files, texture);
  if (!entries.some(({ isDirectory }) => isDirectory)) {
    return files.length > 0 && files.every(includeAwaiting) ? addFiles(files) : openFiles(files, nameOf(files));
  }
  const [root, name] =
    entries.length === 1 ? [entries[0].fullPath, entries[0].name] : ['', counted(entries.length, 'item')];
  const found = await filesUnder(entries, root).catch(() => null);
  return found ? openFiles(found, name) : notifyProblem(`Could not read ${name}.`);
}

function openPicked(files: readonly File[], name: string): Promise<void> {
  return areImages(files) ? openImages(files) : openFiles(files, name);
}

function areImages(files: readonly File[]): boolean {
  return files.length > 0 && files.every(({ type, name }) => type.startsWith('image/') || IMAGE_NAME.test(name));
}

async function openImages(files: readonly File[], texture?: string): Promise<void> {
  await (await import('../views/picture/images.ts')).putImages(files, texture);
}

function nameOf(files: readonly File[]): string {
  return files.length === 1 ? files[0].name : counted(files.length, 'file');
}

/** A file in a folder goes by its path there. */
function named(file: File, path: string): File {
  return new File([file], path);
}

/** Hidden folders, such as `.git`, are left out. */
async function filesUnder(entries: readonly FileSystemEntry[], root: string): Promise<File[]> {
  const found = entries.map(async (entry): Promise<File | File[]> => {
    if (entry.isDirectory) {
      const inside = await entriesOf(entry as FileSystemDirectoryEntry);
      return filesUnder(
        inside.filter(({ isDirectory, name }) => !isDirectory || !name.startsWith('.')),
        root,
      );
    }
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return named(file, entry.fullPath.slice(`${root}/`.length));
  });
  return (await Promise.all(found)).flat();
}

/** A reader hands out a folder's entries in batches, and then an empty one. */
async function entriesOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const entries: FileSystemEntry[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return entries;
    entries.push(...batch);
  }
}
